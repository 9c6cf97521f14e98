"""Training snapshots, and predicting with them."""

from typing import IO

import click

from ratefive.commands.running import as_job, this_site, with_options
from ratefive.services.jobs.options import parse_numbers
from ratefive.services.training.options import ENGINES, OPTIONS, SVDPP, spark_master


@click.command()
@with_options(OPTIONS)
@click.option(
    "--engine",
    type=click.Choice(ENGINES, case_sensitive=False),
    default=SVDPP,
    help="What learns the factors: our own SVD++ (the default), or Spark's ALS.",
)
@click.option("--master", metavar="URL", help="Spark's master. Default: this machine.")
def train(engine: str, master: str | None, **texts: str | None) -> None:
    """Train, score and publish a snapshot. Running servers pick it up."""
    options = parse_numbers(OPTIONS, texts)
    master = spark_master(engine, master, options)
    with as_job("train") as job:
        from ratefive.services.training import trainer

        job.succeed(trainer.train(job.site, options, job.report, master).outcome)


@click.command()
@click.argument("number", type=int)
def use(number: int) -> None:
    """Put a snapshot of this data set in service: an earlier one, or one that was held back."""
    from ratefive.services.training import snapshots

    snapshots.put_in_service(this_site(), number)
    click.echo(f"Snapshot {number} is in service.", err=True)


@click.command()
@click.argument("pairs", type=click.File("rb"))
def predict(pairs: IO[bytes]) -> None:
    """Add a predicted rating to each row of a userId,movieId table."""
    from ratefive.services.recommending import predicting

    result = predicting.predict(this_site(), pairs.read())
    click.echo(result.table, nl=False)
    click.echo(
        f"Predicted {result.row_count:,} rows: {result.unknown_people:,} with an unknown person, "
        f"{result.unknown_films:,} with an unknown film.",
        err=True,
    )

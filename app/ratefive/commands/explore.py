"""Making what the Explore pages show, and comparing ways to cluster."""

import click

from ratefive.commands.running import as_job
from ratefive.commands.terminal import figure, print_table


@click.command()
def explore() -> None:
    """Make the map, shelves, pairs and charts of the Explore pages. `serve` does this itself."""
    with as_job("explore") as job:
        from ratefive.services.exploring import jobs

        explored = jobs.explore(job.site, job.report)
        job.succeed(f"The Explore pages show snapshot {explored.snapshot}.")


@click.command()
def cluster() -> None:
    """Compare ways to cluster the catalogue into shelves."""
    with as_job("cluster") as job:
        from ratefive.services.exploring import jobs

        result = jobs.cluster(job.site, job.report)
        job.succeed(f"Clustered {len(result.titles):,} of {result.film_count:,} titles.")
    print_table(
        ("Method", "Clusters", "Silhouette", "Balance", "Unplaced", "Seconds"),
        (
            (
                each.method,
                str(each.clusters),
                figure(each.silhouette, 3),
                figure(each.balance, 2),
                f"{each.unplaced:.0%}",
                figure(each.seconds, 2),
            )
            for each in result.study.clusterings
        ),
    )
    for name, reason in result.study.left_out.items():
        click.echo(f"{name} is left out: {reason}")

"""Making what the Explore pages show, and comparing ways to cluster."""

import click

from ratefive.commands.running import run_job
from ratefive.commands.terminal import figure, print_table
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site


@click.command()
def explore() -> None:
    """Make the map, shelves, pairs and charts of the Explore pages. `serve` does this itself."""

    def work(site: Site, report: Report) -> str:
        from ratefive.services.exploring import jobs

        return f"The Explore pages show snapshot {jobs.explore(site, report).snapshot}."

    run_job("explore", work)


@click.command()
def cluster() -> None:
    """Compare ways to cluster the catalogue into shelves."""
    results = []

    def work(site: Site, report: Report) -> str:
        from ratefive.services.exploring import jobs

        results.append(result := jobs.cluster(site, report))
        return f"Clustered {len(result.titles):,} of {result.film_count:,} titles."

    run_job("cluster", work)
    (result,) = results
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

"""Comparing methods, and tuning them."""

import json
from dataclasses import asdict

import click

from ratefive.commands.running import as_job, with_options
from ratefive.commands.terminal import figure, print_table
from ratefive.domain.errors import BadInputError
from ratefive.services.comparing.options import (
    COMPARE_OPTIONS,
    METHOD_TITLES,
    SERVED,
    TUNABLE,
    TUNE_OPTIONS,
)
from ratefive.services.comparing.reports import ComparisonReport, Run, TuningReport
from ratefive.services.jobs.options import parse_numbers

# As many as fit a terminal. JSON and CSV have them all.
SHOWN = {"rmse": "RMSE", "mae": "MAE", "f_beta": "F", "auc": "AUC", "top_precision": "Top ten"}


@click.command()
@with_options(COMPARE_OPTIONS)
@click.option(
    "--method",
    "only",
    type=click.Choice(list(METHOD_TITLES), case_sensitive=False),
    metavar="NAME",
    multiple=True,
    help="Score only this method, and store nothing. Can be repeated.",
)
@click.option(
    "--person",
    "people",
    metavar="ID",
    multiple=True,
    help="In a large data set, be sure to list this person's top tens. Can be repeated.",
)
@click.option("--json", "form", flag_value="json", help="Print every score as JSON.")
@click.option("--csv", "form", flag_value="csv", help="Print every score as CSV.")
def compare(
    only: tuple[str, ...], people: tuple[str, ...], form: str | None, **texts: str | None
) -> None:
    """Score every method on the same split of the data set."""
    options = parse_numbers(COMPARE_OPTIONS, texts)
    with as_job("compare") as job:
        from ratefive.services.comparing import running

        result = running.compare(job.site, options, job.report, only, people)
        best = result.ranking[0]
        job.succeed(
            f"{_worked_on(result.run)} {best.name} has the lowest RMSE: {best.scores.rmse:.3f}."
        )
    if form == "json":
        click.echo(json.dumps(_as_json(result), indent=2))
    elif form == "csv":
        click.echo(result.as_csv(), nl=False)
    else:
        _show_comparison(result)


@click.command()
@click.argument("method", type=click.Choice(TUNABLE, case_sensitive=False), default=SERVED)
@with_options(TUNE_OPTIONS)
@click.option("--keep", is_flag=True, help="Use the winner for `served` in later retrains.")
@click.option("--json", "as_json", is_flag=True, help="Print the candidates as JSON.")
def tune(method: str, keep: bool, as_json: bool, **texts: str | None) -> None:
    """Search a method's settings, by cross-validation. The default method is `served`."""
    if keep and method != SERVED:
        raise BadInputError("Only the settings of `served` can be kept; leave `--keep` out.")
    options = parse_numbers(TUNE_OPTIONS, texts)
    with as_job("tune") as job:
        from ratefive.services.comparing import reports, running

        result = running.tune(job.site, method, options, job.report)
        if keep:
            reports.keep_winner(job.site)
        kept = " Retrains will use the best." if keep else ""
        job.succeed(f"{_worked_on(result.run)} {result.outcome}{kept}")
    if as_json:
        candidates = [asdict(each) for each in result.ranking]
        click.echo(json.dumps({"model": method, "candidates": candidates}, indent=2))
    else:
        _show_tuning(result)


def _worked_on(run: Run) -> str:
    share = "a sample of " * run.is_sample
    return f"Scored on {share}{run.rating_count:,} ratings by {run.person_count:,} people."


def _as_json(result: ComparisonReport) -> dict[str, object]:
    run, left_out = result.run, result.comparison.left_out
    return {
        "data_set": run.data_set_name,
        "ratings": run.rating_count,
        "is_sample": run.is_sample,
        "folds": run.folds,
        "models": result.rows(),
        "left_out": [{"model": name, "reason": reason} for name, reason in left_out.items()],
    }


def _show_comparison(result: ComparisonReport) -> None:
    print_table(
        ("Method", *SHOWN.values(), "Fit, s"),
        (
            (
                method.name,
                *(figure(getattr(method.scores, name), 3) for name in SHOWN),
                figure(method.scores.fit_seconds, 1),
            )
            for method in result.ranking
        ),
    )
    for method in (each for each in result.ranking if each.note):
        click.echo(f"{method.name}: {method.note}")
    for name, reason in result.comparison.left_out.items():
        click.echo(f"{name} is left out: {reason}")


def _show_tuning(result: TuningReport) -> None:
    print_table(
        ("RMSE", *result.candidates[0].settings, "Seconds", ""),
        (
            (
                figure(each.rmse, 4),
                *map(str, each.settings.values()),
                figure(each.seconds, 1),
                "in use" if each is result.candidates[0] else "",
            )
            for each in result.ranking
        ),
    )

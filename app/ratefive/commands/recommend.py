"""Picks for a personal file, in the terminal."""

import json
import shlex
import time
from collections import Counter
from contextlib import suppress
from pathlib import PurePath
from typing import IO, TYPE_CHECKING

import click
from rich.console import Console
from rich.table import Table

from ratefive.commands.running import this_site
from ratefive.commands.site import prepare
from ratefive.domain.errors import BadInputError, BusyError
from ratefive.domain.personal import MOST_EXPORT_BYTES, AmbiguousFileError, Hints, PersonalFile
from ratefive.services.site import Site

if TYPE_CHECKING:
    from ratefive.services.recommending.from_file import Recommendation

SECONDS_BETWEEN_LOOKS = 0.5
MOST_ROWS_SHOWN = 10


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every row.")
@click.option("--titles", metavar="NAME", help="The column of titles, or `lines` for a bare list.")
@click.option("--person", metavar="NAME", help="Whose rows to read, or `all`.")
@click.option("--sheet", metavar="NAME", help="Which sheet of a workbook to read.")
@click.option(
    "--status",
    metavar="[WORD=]MEANING",
    multiple=True,
    help="What a status means: seen, watchlist or skip. Without WORD, any that we don't know.",
)
@click.option("--scale", metavar="TOP", help="What a plain table's ratings are out of.")
@click.option("--column", metavar="NAME", help="Which of a plain table's columns has your ratings.")
@click.option("--zero", type=click.Choice(["lowest", "unrated"]), help="A plain table's 0.")
@click.option("--kind", type=click.Choice(["seen", "watchlist"]), help="What a bare list holds.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="For 01/02/2024.")
def recommend(
    file: IO[bytes], as_json: bool, status: tuple[str, ...], **choices: str | None
) -> None:
    """Pick five films for your ratings from another site, storing none of them.

    FILE is an export from Letterboxd, IMDb, Trakt, Netflix or the like, or is any table or list
    of titles. You are told if it needs one of the options.
    """
    from ratefive.services.recommending import from_file

    hints = {name: choice for name, choice in choices.items() if choice}
    for word, _, meaning in (each.lower().rpartition("=") for each in status):
        hints[f"status:{word}" if word else "status"] = meaning
    site = this_site()
    personal = _read(site, file, hints)
    _get_ready(site)
    result = from_file.recommend(site, personal)
    if not any(stars for _, stars in result.matched):
        click.echo("The file has no ratings of films that we know, so these suit anyone.", err=True)
    if as_json:
        click.echo(json.dumps(_as_json(site, result)))
    else:
        _show(result, personal.source)


def _read(site: Site, file: IO[bytes], hints: Hints) -> PersonalFile:
    from ratefive.services.recommending import from_file

    name = PurePath(getattr(file, "name", "The file")).name
    try:
        return from_file.read(site, file.read(MOST_EXPORT_BYTES + 1), name, hints)
    except AmbiguousFileError as error:
        question = error.question
        option, _, word = question.name.partition(":")
        values = (f"{word}={choice}" if word else choice for choice in question.choices)
        options = " or ".join(f"`--{option} {shlex.quote(value)}`" for value in values)
        raise BadInputError(f"{question.text} Add {options}.") from None


def _get_ready(site: Site) -> None:
    """Prepare the folder, or wait for the process that is doing so."""
    from ratefive.services.jobs.readiness import is_ready

    has_said_so = False
    while not is_ready(site):
        with suppress(BusyError):
            click.get_current_context().invoke(prepare)
            return
        if not has_said_so:
            click.echo("Waiting for the job that is running.", err=True)
            has_said_so = True
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _as_json(site: Site, result: "Recommendation") -> dict[str, object]:
    from ratefive.web.api.schemas import FilmOut, PickOut

    return {
        "matched": [
            {"film": FilmOut.of(site, film).model_dump(), "stars": stars}
            for film, stars in result.matched
        ],
        "unmatched": [
            {"row": row.position, "title": row.title, "reason": row.reason}
            for row in result.unmatched
        ],
        "picks": [PickOut.of(site, pick).model_dump() for pick in result.picks],
    }


def _show(result: "Recommendation", source: str) -> None:
    from ratefive.domain.imports import Outcome

    console = Console(markup=False, emoji=False, highlight=False)  # titles are only text
    console.print(f"From {source}: {len(result.matched):,} matched.")
    summed_up = (Outcome.TOO_NEW, Outcome.NOT_IN_CATALOGUE, Outcome.NOT_A_FILM)
    counts = Counter(row.reason for row in result.unmatched)
    if left_out := [f"{counts[reason]:,} {reason}" for reason in summed_up if counts[reason]]:
        console.print(f"Left out: {', '.join(left_out)}.")
    to_mend = [row for row in result.unmatched if row.reason not in summed_up]
    for row in to_mend[:MOST_ROWS_SHOWN]:
        console.print(f"Row {row.position}, {row.title or 'untitled'}: {row.reason}")
    if more := to_mend[MOST_ROWS_SHOWN:]:
        console.print(f"And {len(more):,} more, which `--json` lists.")
    table = Table("Pick", "Year", "Your stars, probably", "Why")
    for pick in result.picks:
        year = str(pick.film.year or "")
        table.add_row(pick.film.title, year, f"{pick.predicted_stars:.1f}", str(pick.reason))
    console.print(table)

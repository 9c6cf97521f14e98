"""The file that `ratefive predict` reads, and the one that it writes."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass

from ratefive.formats.cells import as_spreadsheet_text, parse_id
from ratefive.formats.tables import read_rows


@dataclass(frozen=True)
class Pair:
    """A person and a film, each spelled as the data set's `source_id`."""

    user_id: str
    movie_id: str


def read_pairs(data: bytes, file_name: str = "The pairs file") -> list[Pair]:
    return [
        Pair(row.required("userId", parse_id), row.required("movieId", parse_id))
        for row in read_rows(data, file_name, ("userId", "movieId"))
    ]


def write_predictions(pairs: Iterable[Pair], ratings: Iterable[float]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("userId", "movieId", "rating"))
    writer.writerows(
        (as_spreadsheet_text(pair.user_id), as_spreadsheet_text(pair.movie_id), f"{rating:.4f}")
        for pair, rating in zip(pairs, ratings, strict=True)
    )
    return text.getvalue()

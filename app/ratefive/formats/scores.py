"""A table of methods and their scores, as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence


def write_scores(rows: Sequence[Mapping[str, object]]) -> str:
    """The first row names the columns. All of its texts are our own."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: round(v, 4) if isinstance(v, float) else v for k, v in row.items()})
    return text.getvalue()

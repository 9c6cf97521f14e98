"""An Excel workbook's sheet as CSV, so that it is read like any other table."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import islice

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import MOST_BYTES, Hints, Question
from ratefive.formats.bundles import BundledFile

_MOST_TAGS = 1_000_000  # about 250,000 cells. openpyxl's time and memory go by these, not by bytes
_EXCEL_S_ROWS = 1_048_576  # a damaged sheet can claim any number
_COLUMNS_READ = 100
_LONGEST_CELL = 1_000  # one long text can be shared by every cell


def sheet_as_csv(
    data: bytes, members: Sequence[BundledFile], file_name: str, hints: Hints
) -> tuple[bytes, str]:
    """With what to call it: of several sheets, the name may say "Watchlist"."""
    import openpyxl  # slow to import, and seldom needed

    too_large = BadInputError(f"{file_name} is too large a workbook; save its sheet as CSV.")
    unpacked = sum(each.size for each in members)
    if unpacked > MOST_BYTES or sum(each.read().count(b"<") for each in members) > _MOST_TAGS:
        raise too_large
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {each.title: each for each in book.worksheets if each.sheet_state == "visible"}
        name = next(iter(sheets))
        if len(sheets) > 1:
            choices = {title: f"The sheet “{title}”" for title in sheets}
            name = Question("sheet", "Which sheet has your titles?", choices).answer(hints)
        sheets[name].reset_dimensions()  # some programs misstate them
        table = _as_csv(sheets[name].iter_rows(max_col=_COLUMNS_READ, values_only=True))
    except BadInputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged workbook
        raise BadInputError(f"{file_name} can't be opened; save it as CSV.") from None
    if len(table) > MOST_BYTES:
        raise too_large
    return table.rstrip(), name if len(sheets) > 1 else file_name


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    width = 0  # so far: the cells beyond it are only padding
    for row in islice(rows, _EXCEL_S_ROWS):
        while row[width:].count(None) < len(row) - width:
            width += 1
        cells = ["" if cell is None else str(cell)[:_LONGEST_CELL] for cell in row[:width]]
        writer.writerow(cells if any(cells) else ())
        if text.tell() > MOST_BYTES:
            break
    return text.getvalue().encode()

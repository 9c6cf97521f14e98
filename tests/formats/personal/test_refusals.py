import struct
import zipfile

import pytest

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import MOST_BYTES, MOST_ROWS, MOST_UNPACKED_BYTES
from tests.support.reading import read, zipped

TABLE = "Title,Rating\nPier,4\n"


def understated(archive):
    """The same zip file, but claiming that its one member has ten bytes."""
    size_at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:size_at] + struct.pack("<I", 10) + archive[size_at + 4 :]


REFUSALS = {
    "larger than 20 MB": lambda: b"x" * (MOST_BYTES + 1),
    "more than 100,000 rows": lambda: TABLE + "Pier,4\n" * MOST_ROWS,
    "100,000 rows": lambda: "[" + "[]," * 5_000_000 + "[]]",
    "more than 100 MB": lambda: zipped({"a.csv": bytes(MOST_UNPACKED_BYTES + 1)}),
    "is damaged": lambda: understated(zipped({"a.csv": TABLE * 1000})),
    "cut off; download": lambda: zipped({"a.csv": TABLE})[:-30],
    "packed in an unusual way": lambda: zipped({"a.csv": TABLE}, zipfile.ZIP_BZIP2),
    "can't be opened; save it as CSV": lambda: zipped({"xl/workbook.xml": "<workbook/>"}),
    "too large a workbook": lambda: zipped({"xl/workbook.xml": "<c/>" * 1_000_001}),
    "holds no CSV": lambda: zipped({"content.xml": "<office/>"}),
    "more than 1,000 columns": lambda: "Title,Rating" + ",x" * 60_000 + "\nPier,4" * 4_000,
    "more than 250,000 rows": lambda: f'{{"format": "ratefive", "entries": {[0] * 250_001}}}',
    "names a column of titles": lambda: "<html>\n<p>Sign in</p>\n</html>\n",
    "left open": lambda: TABLE + 'a","b\n' * 20_000,
    "is empty": lambda: "",
    "lists no titles": lambda: "Title,Rating\n",
    "no header line": lambda: "Pier,4\n",
    "two columns are called": lambda: "Title,Rating,rating\nPier,4,5\n",
    "not valid JSON": lambda: "[" * 100_000,
    "not from Trakt": lambda: '{"a": 1}',
    "another version": lambda: '{"format": "ratefive", "version": 2, "entries": []}',
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_file_that_can_t_be_used_is_refused_with_the_cause(cause):
    with pytest.raises(BadInputError, match=cause):
        read(REFUSALS[cause]())

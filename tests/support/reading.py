"""Small personal files, read."""

import io
import zipfile

from ratefive.formats.personal import read_personal_file


def read(content, name="films i know.csv", **hints):
    data = content.encode() if isinstance(content, str) else content
    return read_personal_file(data, name, hints)


def said(file):
    """Each title's stars, or else its kind."""
    return {row.label: row.stars or row.kind.value for row in file.rows}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()

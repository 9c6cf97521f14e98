"""Small personal files, read."""

import io
import zipfile

import pytest

from ratefive.domain.personal import AmbiguousFileError
from ratefive.formats.personal import read_personal_file


def read(content, name="films i know.csv", noun="film", **hints):
    data = content.encode() if isinstance(content, str) else content
    return read_personal_file(data, name, hints, noun)


def asked(content, **hints):
    with pytest.raises(AmbiguousFileError) as doubt:
        read(content, **hints)
    return doubt.value.question


def said(file):
    """Each title's stars, or else its kind."""
    return {row.label: row.stars or row.kind.value for row in file.rows}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()

"""The admin's form for own tables, files and all, kept until a load succeeds.

Many mistakes, such as a wrong column name, show only when the job reads the files.
"""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ratefive.services.datasets import uploads
from ratefive.services.datasets.table_options import OPTIONS
from ratefive.services.site import Site
from ratefive.store.files import replace_text

TABLES = ("ratings", "items")


@dataclass(frozen=True)
class Draft:
    texts: dict[str, str]  # by option
    files: dict[str, Path]  # by table


def read(site: Site) -> Draft:
    texts = _folder(site) / "texts.json"
    files = {table: file for table in TABLES for file in _folder(site).glob(f"{table}/*")}
    return Draft(json.loads(texts.read_bytes()) if texts.exists() else {}, files)


def keep_texts(site: Site, texts: Mapping[str, str]) -> None:
    _folder(site).mkdir(exist_ok=True)
    typed = {each.name: texts[each.name] for each in OPTIONS if each.name in texts}
    replace_text(_folder(site) / "texts.json", json.dumps(typed))


def keep_file(site: Site, table: str, name: str, stream: IO[bytes]) -> None:
    with uploads.saved(site, {name: stream}) as whole:
        shutil.rmtree(_folder(site) / table, ignore_errors=True)
        _folder(site).mkdir(exist_ok=True)
        whole.rename(_folder(site) / table)


def clear(site: Site) -> None:
    shutil.rmtree(_folder(site), ignore_errors=True)


def _folder(site: Site) -> Path:
    return site.settings.home / "table-draft"

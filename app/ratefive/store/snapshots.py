"""Snapshots on disk: numbered folders of plain arrays and JSON, published by rename."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ratefive.store.files import replace_text, sync

Arrays = Mapping[str, NDArray[Any]]

RECORD = "record.json"  # how the snapshot came about; outlives pruning, as history
MODEL = "model"
VALUES = "values.json"
CHECKSUMS = "checksums.json"


class DamagedSnapshotError(Exception):
    """A file of the snapshot is missing, or isn't what was written."""


@dataclass(frozen=True)
class SnapshotFolder:
    path: Path

    def numbers(self) -> list[int]:
        """Newest first."""
        return sorted((int(each.name) for each in self.path.glob("[0-9]" * 6)), reverse=True)

    def add(self, record: Mapping[str, Any], arrays: Arrays, values: Mapping[str, Any]) -> int:
        """Only the job that holds the lock may call this."""
        draft = self.path / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        model = draft / MODEL
        model.mkdir(parents=True)
        for name, array in arrays.items():
            np.save(model / f"{name}.npy", array, allow_pickle=False)
        replace_text(model / VALUES, json.dumps(values))
        checksums = {file.name: _checksum(file) for file in model.iterdir()}
        replace_text(model / CHECKSUMS, json.dumps(checksums))
        replace_text(draft / RECORD, json.dumps(record, indent=2))
        for path in (*model.iterdir(), model, draft):
            sync(path)
        number = max(self.numbers(), default=0) + 1
        draft.rename(self._folder(number))
        sync(self.path)
        return number

    def record(self, number: int) -> dict[str, Any]:
        try:
            return dict(json.loads((self._folder(number) / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise DamagedSnapshotError(number) from error

    def read_model(self, number: int) -> tuple[Arrays, dict[str, Any]]:
        """The arrays are memory-mapped, so all workers share one copy."""
        model = self._folder(number) / MODEL
        try:
            checksums = dict(json.loads((model / CHECKSUMS).read_bytes()))
            files = [file for file in model.iterdir() if file.suffix == ".npy"]
            if checksums != {file.name: _checksum(file) for file in (*files, model / VALUES)}:
                raise DamagedSnapshotError(number)
            arrays = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in files}
            return arrays, json.loads((model / VALUES).read_bytes())
        except (OSError, ValueError, TypeError) as error:
            raise DamagedSnapshotError(number) from error

    def model_stamp(self, number: int) -> int | None:
        """Changes when the model is written anew. None when there is no model."""
        try:
            return (self._folder(number) / MODEL).stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def drop_model(self, number: int) -> None:
        shutil.rmtree(self._folder(number) / MODEL, ignore_errors=True)

    def in_service(self) -> int | None:
        try:
            return int((self.path / "in-service").read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put_in_service(self, number: int) -> None:
        replace_text(self.path / "in-service", f"{number}\n")
        sync(self.path)

    def _folder(self, number: int) -> Path:
        return self.path / f"{number:06}"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

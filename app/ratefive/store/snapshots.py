"""Snapshots on disk: numbered folders of plain arrays and JSON, published by rename."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ratefive.domain.errors import StorageError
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
        try:
            _write(draft, record, arrays, values)
        except OSError as error:
            shutil.rmtree(draft, ignore_errors=True)  # visitors' ratings need the room
            cause = error.strerror or "it was cut short"  # NumPy's errors name no cause
            raise StorageError(
                f"The snapshot can't be written ({cause}); see that its disk has room."
            ) from error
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
        except (FileNotFoundError, NotADirectoryError):
            return None

    def files_stamp(self, number: int) -> int | None:
        """Slower, but also changes when a file is overwritten, as its mapped array does."""
        try:
            with os.scandir(self._folder(number) / MODEL) as files:
                return sum(file.stat().st_mtime_ns for file in files)
        except (FileNotFoundError, NotADirectoryError):
            return None

    def files_in_service(self, scratch: Path) -> dict[str, Path]:
        """What a copy of this folder needs to serve alike, by name. Nothing if it is damaged."""
        if (number := self.in_service()) is None:
            return {}
        try:
            self.record(number)
            arrays, _ = self.read_model(number)
        except DamagedSnapshotError:
            return {}
        folder = self._folder(number)
        names = (VALUES, CHECKSUMS, *(f"{name}.npy" for name in arrays))
        files = (folder / RECORD, *(folder / MODEL / name for name in names))
        SnapshotFolder(scratch).put_in_service(number)  # our own note may change meanwhile
        named = {str(file.relative_to(self.path)): file for file in files}
        return named | {"in-service": scratch / "in-service"}

    def drop_model(self, number: int) -> None:
        shutil.rmtree(self._folder(number) / MODEL, ignore_errors=True)

    def remove(self, number: int) -> None:
        shutil.rmtree(self._folder(number), ignore_errors=True)

    def in_service(self) -> int | None:
        return self._number_in("in-service")

    def put_in_service(self, number: int) -> None:
        replace_text(self.path / "in-service", f"{number}\n")
        sync(self.path)

    def successor(self) -> int | None:
        """The snapshot that is about to go in service, or was when its job was killed."""
        return self._number_in("successor")

    def name_successor(self, number: int) -> None:
        replace_text(self.path / "successor", f"{number}\n")
        sync(self.path)

    def promote_successor(self) -> None:
        with suppress(FileNotFoundError):  # another process was quicker
            (self.path / "successor").replace(self.path / "in-service")
        sync(self.path)

    def _number_in(self, name: str) -> int | None:
        try:
            return int((self.path / name).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def _folder(self, number: int) -> Path:
        return self.path / f"{number:06}"


def _write(
    folder: Path, record: Mapping[str, Any], arrays: Arrays, values: Mapping[str, Any]
) -> None:
    model = folder / MODEL
    model.mkdir(parents=True)
    for name, array in arrays.items():
        np.save(model / f"{name}.npy", array, allow_pickle=False)
    replace_text(model / VALUES, json.dumps(values))
    checksums = {file.name: _checksum(file) for file in model.iterdir()}
    replace_text(model / CHECKSUMS, json.dumps(checksums))
    replace_text(folder / RECORD, json.dumps(record, indent=2))
    for path in (*model.iterdir(), model, folder):
        sync(path)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

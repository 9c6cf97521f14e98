"""What the last run of a job left for pages to read: derived data, stored as snapshots are."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from ratefive.services.site import Site
from ratefive.store.snapshots import DamagedSnapshotError, SnapshotFolder
from ratefive_models import persist

T = TypeVar("T")


@dataclass(frozen=True)
class Results(Generic[T]):
    name: str
    kind: type[T]

    def latest(self, site: Site) -> T | None:
        """None also if it is damaged, or of a shape that this version doesn't know."""
        folder = self._folder(site)
        number = max(folder.numbers(), default=0)
        version = number, folder.files_stamp(number)
        return site.memo.get(f"results of {self.name}", version, lambda: self._read(folder, number))

    def keep(self, site: Site, result: T) -> None:
        """Only the job that holds the lock may."""
        folder = self._folder(site)
        folder.add({}, *persist.take_apart(result))
        for earlier in folder.numbers()[1:]:
            folder.remove(earlier)

    def _read(self, folder: SnapshotFolder, number: int) -> T | None:
        try:
            result: T = persist.put_together(self.kind, *folder.read_model(number))
        except (DamagedSnapshotError, KeyError, ValueError):
            return None
        return result

    def _folder(self, site: Site) -> SnapshotFolder:
        return SnapshotFolder(site.settings.home / "results" / self.name)

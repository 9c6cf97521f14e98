"""Runs a commit and the working tree as a user would, so that any two versions can be compared.

Both run in this Python environment, which must therefore hold the dependencies of both.
"""

import argparse
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks import data, synthetic
from tests.support.processes import ADMIN_PASSWORD, RATEFIVE, ROOT, Server, environment, free_port

RELEASE = "82ca5cf"
WORKING_TREE = "working-tree"


@dataclass(frozen=True)
class Version:
    name: str
    source: Path

    def run(self, home: Path, *arguments: object) -> str:
        """What a `ratefive` command prints."""
        print(f"{self.name}: ratefive", *arguments, file=sys.stderr)
        command = [*RATEFIVE, *map(str, arguments)]
        done = subprocess.run(command, env=self._environment(home), capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    @contextmanager
    def serving(self, home: Path) -> Iterator[Server]:
        """`ratefive serve` with its default workers, on loopback and without rate limits."""
        port, log = free_port(), home.with_name(f"{home.name}.log")
        with log.open("w") as output:
            process = psutil.Popen(
                [*RATEFIVE, "serve", "--port", str(port)],
                env=self._environment(home),
                stdout=output,
                stderr=output,
            )
        try:
            server = Server(f"http://127.0.0.1:{port}", process, log)
            server.wait_until_ready()
            yield server
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in process, *process.children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
            process.wait()

    def _environment(self, home: Path) -> dict[str, str]:
        settings = environment(home, rate_limits="off", admin_password=ADMIN_PASSWORD)
        return settings | {"PYTHONPATH": f"{self.source / 'app'}:{self.source / 'models'}"}


def pause_jobs(server: Server) -> None:
    """Stops the jobs that a server starts by itself, such as `explore`, from taking a core."""
    master = psutil.Process(server.process.pid)
    for child in master.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if child.cmdline() != master.cmdline():  # a worker has its master's
                child.suspend()


class Workspace:
    """The two versions, and a folder that keeps whatever is slow to make."""

    def __init__(self, folder: Path, commit: str) -> None:
        self.folder = folder.resolve()
        name = _git("rev-parse", "--short=7", f"{commit}^{{commit}}").decode().strip()
        self.release = Version(name, self.folder / f"{name}-source")
        self.versions = self.release, Version(WORKING_TREE, ROOT)
        if not self.release.source.exists():
            with (
                making(self.release.source) as source,
                tarfile.open(fileobj=io.BytesIO(_git("archive", name))) as archive,
            ):
                archive.extractall(source)

    def data_set(self, name: str) -> Path:
        """The recent ratings, or a synthetic set."""
        if name == "recent":
            return data.archive(name)
        if not (self.folder / name).exists():
            with making(self.folder / name) as folder:
                synthetic.write(synthetic.SHAPES[name], folder)
        return self.folder / name

    def home(self, version: Version, name: str) -> Path:
        """A data folder trained on that data set. The working tree upgrades the release's."""
        home = self.folder / f"{version.name}-{name}"
        if not home.exists():
            with making(home) as new:
                if version is self.release:
                    version.run(new, "load", "--train", self.data_set(name))
                else:
                    shutil.copytree(self.home(self.release, name), new)
        version.run(home, "prepare")
        return home


@contextmanager
def making(target: Path) -> Iterator[Path]:
    """A path that becomes `target` on success, so that nothing half made is ever reused."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        yield Path(scratch, target.name)
        Path(scratch, target.name).rename(target)


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path, help="the folder that keeps data between runs")
    parser.add_argument("--commit", default=RELEASE, help="to measure beside the working tree")
    return parser


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout

"""A stand-in for a Docker engine: the Dockerfile's own steps, carried out in a folder.

The folder plays the image's root, and a copy of the running Python plays its base image.
"""

import json
import re
import shlex
import shutil
import sys
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path

from tests.install.serving import clean_environment, run
from tests.support.processes import ROOT

_IMAGE_PATHS = re.compile(r"(?<![\w/])/(?:opt|src|data)\b")


@dataclass
class Image:
    root: Path
    variables: dict[str, str]
    user: int = 0
    group: int = 0
    command: list[str] = field(default_factory=list)
    health_check: list[str] = field(default_factory=list)
    volumes: list[Path] = field(default_factory=list)

    @property
    def process_options(self) -> dict:
        """What `subprocess` needs to start a process as the container would."""
        identity = {"user": self.user, "group": self.group, "extra_groups": []}
        return {"cwd": self.root, "env": self.variables, "umask": 0o022, **identity}


def build_image(root: Path, context: Path) -> Image:
    _copy_context(context)
    image = Image(root, clean_environment() | _copy_python(root / "usr/local"))
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        if line and not line.startswith("#"):
            instruction, rest = line.split(maxsplit=1)
            _apply(image, instruction, _IMAGE_PATHS.sub(rf"{root}\g<0>", rest), context)
    return image


def _apply(image: Image, instruction: str, rest: str, context: Path) -> None:
    match instruction:
        case "ENV":
            for setting in shlex.split(rest.replace("$PATH", image.variables["PATH"])):
                name, value = setting.split("=", 1)
                image.variables[name] = value
        case "RUN":
            run("/bin/sh", "-c", rest, **image.process_options)
        case "COPY":
            source, target = rest.split()
            Path(target).mkdir(exist_ok=True)
            run("cp", "-R", source, target, cwd=context)
        case "USER":
            image.user, image.group = map(int, rest.split(":"))
        case "VOLUME":
            image.volumes.append(Path(rest))
        case "HEALTHCHECK":
            image.health_check = json.loads(rest.partition(" CMD ")[2])
        case "CMD":
            image.command = json.loads(rest)
        case _:
            assert instruction in {"FROM", "EXPOSE"}, f"The stand-in doesn't know {instruction}."


def _copy_context(context: Path) -> None:
    """Copy what .dockerignore lets through: it shuts out everything, then names exceptions."""
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    run("cp", "-R", *(rule[1:] for rule in rules if rule.startswith("!")), context, cwd=ROOT)
    for cache in list(context.rglob("__pycache__")):
        shutil.rmtree(cache)


def _copy_python(prefix: Path) -> dict[str, str]:
    """The running Python may lie in root's home, which the image's user can't enter."""
    library = Path(sysconfig.get_path("stdlib"))
    unneeded = shutil.ignore_patterns("site-packages", "test", "config-*", "*.opt-?.pyc")
    shutil.copytree(library, prefix / "lib" / library.name, ignore=unneeded)
    for shared in library.parent.glob("libpython*.so*"):
        shutil.copy(shared, prefix / "lib")
    (prefix / "bin").mkdir()
    shutil.copy(Path(sys.executable).resolve(), prefix / "bin/python")
    return {"PATH": f"{prefix}/bin:/usr/bin:/bin", "LD_LIBRARY_PATH": f"{prefix}/lib"}

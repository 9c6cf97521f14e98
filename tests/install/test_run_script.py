"""run.py, on a tiny stand-in project so that the real dependencies needn't be installed again."""

import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.install.serving import clean_environment
from tests.support.processes import ROOT

PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "ratefive"
version = "1"
scripts = { ratefive = "ratefive:main" }
"""


def python(*arguments, cwd=None) -> subprocess.CompletedProcess:
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=clean_environment())


@pytest.mark.install
def test_it_installs_only_when_something_changed_and_hands_over_to_the_command(tmp_path):
    project = tmp_path / "my project"
    project.mkdir()
    script = shutil.copy(ROOT / "run.py", project)
    (project / "pyproject.toml").write_text(PROJECT)
    (project / "ratefive.py").write_text("import sys\ndef main(): print(sys.argv[1:]); return 3")
    (project / "requirements.txt").write_text("")

    first = python(script, "load", "my films.zip", cwd=tmp_path)
    assert (first.stdout, first.returncode) == ("['load', 'my films.zip']\n", 3)
    assert "Installing" in first.stderr
    assert python(script, "serve").stderr == ""

    (project / "requirements.txt").write_text("not a requirement")
    for _attempt in range(2):
        assert "Installing from requirements.txt failed" in python(script, "serve").stderr

    (project / "requirements.txt").write_text("")
    moved = project.rename(tmp_path / "moved")
    assert python(moved / "run.py", "serve").stdout == "['serve']\n"


def test_an_old_python_is_told_which_it_needs():
    pretend = "import runpy, sys; sys.version_info = (3, 10); runpy.run_path('run.py')"
    result = python("-c", pretend, cwd=ROOT)
    assert result.returncode == 1
    assert result.stderr.startswith("Rate Five needs Python 3.11 or later")


@pytest.mark.parametrize(
    ("system", "machine", "libc", "bits", "cause"),
    [
        ("darwin", "x86_64", "", 64, "Intel Macs"),
        ("linux", "armv7l", "glibc", 32, "64-bit"),
        ("linux", "aarch64", "glibc", 32, "64-bit"),
        ("linux", "x86_64", "", 64, "Alpine"),
        ("linux", "aarch64", "glibc", 64, None),
        ("darwin", "arm64", "", 64, None),
    ],
)
def test_a_system_without_llvmlite_is_told_so(monkeypatch, system, machine, libc, bits, cause):
    likely_cause = runpy.run_path(str(ROOT / "run.py"))["likely_cause"]
    with monkeypatch.context() as pretend:
        pretend.setattr("sys.platform", system)
        pretend.setattr("sys.maxsize", 2 ** (bits - 1) - 1)
        pretend.setattr("platform.machine", lambda: machine)
        pretend.setattr("platform.libc_ver", lambda: (libc, ""))
        said = likely_cause()
    assert cause in said if cause else "llvmlite" not in said


def test_every_dependency_is_pinned_within_its_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for name, wanted in {
        "requirements.txt": project["project"]["dependencies"],
        "requirements-dev.txt": project["dependency-groups"]["dev"],
        "requirements-spark.txt": project["project"]["optional-dependencies"]["spark"],
    }.items():
        text = (ROOT / name).read_text()
        pins = dict(re.findall(r"^([\w-]+)==(\S+)", text, re.MULTILINE))
        for requirement in map(Requirement, wanted):
            pin = pins.get(canonicalize_name(requirement.name))
            assert pin, f"{name} lacks {requirement.name}: run `python3 run.py pin`."
            assert pin in requirement.specifier

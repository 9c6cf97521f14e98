"""`pip install` from a wheel and from git, with the newest dependencies that pyproject allows."""

import sys
from pathlib import Path

import pytest

from tests.install.serving import assert_site_works, clean_environment, run, serving
from tests.support.processes import ROOT

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def environment(tmp_path_factory) -> Path:
    """Shared so that the dependencies are installed once. Each test removes the project again."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder


def from_wheel(folder: Path) -> str:
    # By way of the source archive, so that this is checked too.
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return str(next(folder.glob("*.whl")))


def from_git(_folder: Path) -> str:
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_the_installed_package_serves_picks_outside_the_checkout(source, environment, tmp_path):
    pip = environment / "bin/pip"
    run(pip, "install", "--no-compile", "--only-binary=:all:", source(tmp_path), cwd=tmp_path)
    variables = clean_environment() | {"RATEFIVE_HOME": str(tmp_path / "home")}
    try:
        with serving([environment / "bin/ratefive", "serve"], cwd=tmp_path, env=variables) as port:
            assert_site_works(port)
    finally:
        run(pip, "uninstall", "--yes", "ratefive")

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from ratefive.settings import help_by_variable
from tests.install.image import Image, build_image
from tests.install.serving import assert_site_works, clean_environment, run, serving
from tests.support.processes import ROOT, free_port

pytestmark = pytest.mark.install

NOT_FROM_THE_SHELL = {"RATEFIVE_HOME", "RATEFIVE_DATABASE_URL", "RATEFIVE_RATE_LIMITS"}


@pytest.fixture
def image(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("Changing to the image's user needs root: run this test with sudo.")
    with tempfile.TemporaryDirectory() as root:  # not in tmp_path, which only its owner can enter
        Path(root).chmod(0o755)
        yield build_image(Path(root), context=tmp_path)


def is_healthy(image: Image, port: int) -> bool:
    check = [part.replace("8000", str(port)) for part in image.health_check]
    return subprocess.run(check, capture_output=True, **image.process_options).returncode == 0


def test_the_image_serves_picks_as_a_user_who_can_write_only_to_the_volume(image):
    writable = run("find", image.root, "-writable", "-prune", **image.process_options)
    assert [Path(path) for path in writable.splitlines()] == image.volumes
    assert not is_healthy(image, free_port())

    with serving(image.command, **image.process_options) as port:
        assert is_healthy(image, port)
        assert_site_works(port)

    assert list(image.volumes[0].rglob("*.nbi")), "numba's cache should outlast the container"


def compose_command(file: str) -> tuple[str, ...]:
    program = shutil.which("docker-compose")
    if not program:
        pytest.skip("This needs docker-compose: micromamba install -c conda-forge docker-compose")
    return (program, "--file", file, "--env-file", os.devnull, "config", "--format", "json")


def compose_services(file: str, **variables: str) -> dict:
    config = run(*compose_command(file), cwd=ROOT, env=clean_environment() | variables)
    return json.loads(config)["services"]


def compose_service(**variables: str) -> dict:
    return compose_services("compose.yaml", **variables)["ratefive"]


def test_compose_keeps_the_data_and_restarts_the_site():
    service = compose_service()
    assert [(each["type"], each["target"]) for each in service["volumes"]] == [("volume", "/data")]
    assert [port["target"] for port in service["ports"]] == [8000]
    assert service["restart"] == "unless-stopped"


@pytest.mark.parametrize("name", sorted(help_by_variable().keys() - NOT_FROM_THE_SHELL))
def test_compose_passes_a_setting_on_only_when_it_is_set(name):
    assert compose_service(**{name: "from the shell"})["environment"][name] == "from the shell"
    assert compose_service()["environment"].get(name) is None


def test_compose_starts_the_site_once_its_private_postgresql_is_healthy():
    services = compose_services("compose.postgres.yaml", POSTGRES_PASSWORD="p@ss/word")
    site, database = services["ratefive"], services["postgres"]
    assert site["environment"]["RATEFIVE_DATABASE_URL"].endswith("@postgres/ratefive")
    assert site["environment"]["PGPASSWORD"] == "p@ss/word"
    assert database["environment"]["POSTGRES_PASSWORD"] == "p@ss/word"
    assert site["volumes"] == compose_service()["volumes"]
    assert site["depends_on"]["postgres"]["condition"] == "service_healthy"
    assert "pg_isready" in database["healthcheck"]["test"]
    assert "ports" not in database


def test_compose_has_no_default_password_for_postgresql():
    command = compose_command("compose.postgres.yaml")
    unset = clean_environment() | {"POSTGRES_PASSWORD": ""}
    refused = subprocess.run(command, cwd=ROOT, env=unset, capture_output=True, text=True)
    assert refused.returncode != 0
    assert "POSTGRES_PASSWORD" in refused.stderr

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.install.image import Image, build_image
from tests.install.serving import assert_site_works, clean_environment, run, serving
from tests.support.processes import ROOT, free_port

pytestmark = pytest.mark.install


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


def compose_service(**variables: str) -> dict:
    program = shutil.which("docker-compose")
    if not program:
        pytest.skip("This needs docker-compose: micromamba install -c conda-forge docker-compose")
    command = (program, "--env-file", os.devnull, "config", "--format", "json")
    config = run(*command, cwd=ROOT, env=clean_environment() | variables)
    return json.loads(config)["services"]["ratefive"]


def test_compose_keeps_the_data_and_restarts_the_site():
    service = compose_service()
    assert [(each["type"], each["target"]) for each in service["volumes"]] == [("volume", "/data")]
    assert [port["target"] for port in service["ports"]] == [8000]
    assert service["restart"] == "unless-stopped"


def test_compose_passes_the_admin_password_on_only_when_it_is_set():
    name = "RATEFIVE_ADMIN_PASSWORD"
    assert compose_service(**{name: "from the shell"})["environment"][name] == "from the shell"
    assert compose_service()["environment"].get(name) is None

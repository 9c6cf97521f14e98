import json
import subprocess
import sys
from pathlib import Path

from tests.support.accounts import make_api_token, sign_up
from tests.support.processes import serving


def test_schemathesis_gets_no_server_error_from_the_api(camps_home, client, tmp_path):
    options = {
        "header": f"Authorization: Bearer {make_api_token(sign_up(client, 'Ann'))}",
        "checks": "not_a_server_error,content_type_conformance,response_schema_conformance",
        "phases": "coverage,fuzzing",
        "max-examples": 25,
        "seed": 5,
        "generation-database": "none",
        "suppress-health-check": "all",
    }
    with serving(camps_home, workers=1, rate_limits="off") as server:
        paths = json.loads(server.get("/openapi.json")[1])["paths"]
        command = [Path(sys.executable).with_name("schemathesis"), "run"]
        command += [f"{server.url}/openapi.json", *(f"--{k}={v}" for k, v in options.items())]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stdout
    log = server.log.read_text()
    assert log.count(" /api/v1/") > 50 * len(paths)
    assert "POST /api/v1/picks 200" in log
    assert "POST /api/v1/me/ratings 200" in log
    assert "Traceback" not in log

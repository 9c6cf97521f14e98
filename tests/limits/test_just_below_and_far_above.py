"""Each stated limit, against a real server whose memory and processor time are capped."""

import io
import resource
import shutil
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

import pytest
from requests import Request

from ratefive.domain.personal import MOST_BYTES, MOST_ROWS, MOST_UNPACKED_BYTES
from tests.support.processes import RATEFIVE, environment, serving
from tests.support.visiting import Visitor

CAPS = {resource.RLIMIT_DATA: 1_000_000_000, resource.RLIMIT_CPU: 300}
HEADER = b"IMDb ID,Year,Rating,Review\n"


def cap(process_id):
    for what, most in CAPS.items():
        resource.prlimit(process_id, what, (most, most))


def workers_of(server):
    process_id = server.process.pid
    return Path(f"/proc/{process_id}/task/{process_id}/children").read_text().split()


@pytest.fixture(scope="module")
def server(starter_original, tmp_path_factory):
    home = shutil.copytree(starter_original, tmp_path_factory.mktemp("capped") / "home")
    with serving(home, workers=1) as running:
        for worker in workers_of(running):
            cap(int(worker))
        yield running


@pytest.fixture
def visitor(server):
    workers, logged = workers_of(server), len(server.log.read_text())
    with Visitor(server.url) as visitor:
        yield visitor
    assert workers_of(server) == workers != []
    assert "Traceback" not in server.log.read_text()[logged:]


def table(rows, size=0):
    review = b"x" * max((size - len(HEADER)) // rows - 22, 0)
    lines = (b"tt%d,1999,4.5,%b\n" % (90_000_000 + n, review) for n in range(rows))
    return HEADER + b"".join(lines)


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("ratings.csv", data)
    return packed.getvalue()


def bomb(claimed_size=4_000_000_000):
    """A zip that unpacks to 4 GB: one packed megabyte, repeated. Its checksum is not worked out."""
    packer = zlib.compressobj(wbits=-15)
    megabyte = packer.compress(b"0" * 1_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    body, name = megabyte * 4000 + packer.flush(), b"ratings.csv"
    entry = struct.pack("<5H3L2H", 20, 0, 8, 0, 33, 0, len(body), claimed_size, len(name), 0)
    content = b"PK\x03\x04" + entry + name + body
    listing = b"PK\x01\x02\x14\x00" + entry + bytes(14) + name
    end = struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, len(listing), len(content), 0)
    return content + listing + end


def ratings(count):
    return [{"film_id": 1 + n % 9000, "stars": 1 + n % 5} for n in range(count)]


def test_a_file_with_the_most_rows_and_nearly_the_most_bytes_is_imported(visitor):
    data = table(MOST_ROWS, MOST_BYTES)
    assert 0.97 * MOST_BYTES < len(data) <= MOST_BYTES
    assert visitor.upload(data).status_code == 303
    assert "100,000" in visitor.get("/import").text


def test_a_zip_that_unpacks_to_nearly_the_most_is_imported(visitor):
    data = table(2000, MOST_UNPACKED_BYTES)
    assert 0.99 * MOST_UNPACKED_BYTES < len(data) <= MOST_UNPACKED_BYTES
    assert visitor.upload(zipped(data), "export.zip").status_code == 303


FAR_ABOVE = {
    "a zip of 4 GB": (bomb, "unpacks to more than 100 MB"),
    "a zip that lies about its 4 GB": (lambda: bomb(claimed_size=1000), "is damaged"),
    "one row too many": (lambda: table(MOST_ROWS + 1), "more than 100,000 rows"),
    "millions of rows": (lambda: zipped(HEADER + b"Up,,4\n" * 15_000_000), "than 100,000 rows"),
    "millions of values": (lambda: zipped(b"[" + b"{}," * 30_000_000 + b"{}]"), "100,000 rows"),
    "millions of columns": (lambda: zipped(HEADER + b"," * 95_000_000), "200,000 cells"),
    "one endless line": (lambda: zipped(b"Title" * 19_000_000), "no header line"),
}


@pytest.mark.parametrize("name", FAR_ABOVE)
def test_a_file_past_a_limit_is_refused_with_the_cause(visitor, name):
    build, cause = FAR_ABOVE[name]
    answer = visitor.upload(build(), "mine")
    assert answer.status_code == 422
    assert cause in answer.text


@pytest.mark.parametrize(("path", "cause"), [("/import", "20 MB"), ("/api/v1/picks", "more than")])
def test_gigabytes_are_refused_before_they_are_sent(visitor, path, cause):
    kind = "application/json" if "api" in path else "multipart/form-data; boundary=x"
    announced = visitor.prepare_request(Request("POST", visitor.url + path, {"Content-Type": kind}))
    announced.headers["Content-Length"] = "5000000000"
    answer = visitor.send(announced, timeout=120)
    assert answer.status_code == 413
    assert cause in answer.text


def test_a_body_of_no_stated_length_is_refused_past_the_limit(visitor):
    chunks = iter([b'{"ratings": []}', b" " * 8_001_000])
    answer = visitor.post(
        "/api/v1/picks", data=chunks, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 413


def test_the_most_ratings_get_the_most_picks(visitor):
    body = {"ratings": ratings(20_000), "count": 100}
    assert len(visitor.post("/api/v1/picks", json=body).json()["picks"]) == 100


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("picks", lambda: {"ratings": ratings(20_001)}, "20000"),
        ("picks", lambda: {"ratings": ratings(200_000)}, "20000"),
        ("picks", lambda: {"ratings": [], "seen": [{}] * 1_900_000}, "20000"),
        ("picks", lambda: {"ratings": [], "passed_over": [""] * 1_900_000}, "values"),
        ("picks", lambda: {"ratings": [], **dict.fromkeys(map(str, range(600_000)), 0)}, "values"),
        ("picks", lambda: {"ratings": [], "count": 101}, "100"),
        ("picks", lambda: {"ratings": [], "count": 10**30}, "100"),
        ("group-picks", lambda: {"people": [{"ratings": ratings(19_000)}] * 12}, "20000"),
        ("picks", lambda: {"ratings": [], "passed_over": [""] * 190_000}, "passed_over"),
    ],
)
def test_a_request_past_a_limit_is_refused_with_the_cause(visitor, path, body, cause):
    answer = visitor.post(f"/api/v1/{path}", json=body())
    assert answer.status_code == 422
    assert cause in answer.json()["message"]


@pytest.mark.parametrize("path", ["/search", "/search/suggestions", "/ratings", "/api/v1/films"])
def test_a_search_text_has_at_most_200_characters(visitor, path):
    texts = ("the a " * 33 + "up", "映" * 200, "🎬" * 200, "a" * 201, "a" * 3000, "a" * 20_000)
    statuses = [visitor.get(path, params={"q": text}).status_code for text in texts]
    assert statuses == [200, 200, 200, 422, 422, 414]


def test_the_command_line_refuses_a_zip_of_4_gb_and_a_file_of_4_gb(camps_home, tmp_path):
    (tmp_path / "bomb.zip").write_bytes(bomb())
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(4_000_000_000)
    for name, cause in (("bomb.zip", "more than 100 MB"), ("huge.csv", "larger than 20 MB")):
        refusal = subprocess.run(
            [*RATEFIVE, "recommend", tmp_path / name],
            env=environment(camps_home),
            preexec_fn=lambda: cap(0),
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert refusal.returncode == 1
        assert cause in refusal.stderr


def test_one_address_gets_1500_requests_a_minute(camps_home):
    with serving(camps_home, workers=1) as server, Visitor(server.url) as visitor:
        statuses = [visitor.get("/api/v1/films/0/similar").status_code for _ in range(1600)]
    assert statuses == [404] * 1500 + [429] * 100

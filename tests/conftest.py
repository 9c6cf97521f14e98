import os
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from flask import Flask
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from ratefive.services.accounts import passwords
from ratefive.services.comparing import running
from ratefive.services.exploring import jobs
from ratefive.services.jobs.preparing import prepare
from ratefive.services.site import open_site
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support import data_sets, prepared
from tests.support.processes import ADMIN_PASSWORD
from tests.support.town import write_town

pytest_plugins = ["tests.postgres.fixtures", "tests.suites", "tests.support.household"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


@pytest.fixture(scope="session", autouse=True)
def _templates_compiled_once(tmp_path_factory):
    """Compiling them for each new app would be most of the time that a page's test takes."""
    cache = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    create = Flask.create_jinja_environment

    def create_with_cache(app):
        environment = create(app)
        environment.bytecode_cache = cache
        return environment

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "create_jinja_environment", create_with_cache)
        yield


@pytest.fixture(scope="session")
def test_data():
    """The folder of real data sets and exports, which may not be passed on."""
    if not (folder := os.environ.get("RATEFIVE_TEST_DATA")):
        pytest.skip("Set RATEFIVE_TEST_DATA to real data; see docs/how-it-works/benchmarks.md.")
    return Path(folder)


@pytest.fixture(scope="session")
def prepared_once(tmp_path_factory):
    """Gives a data folder that `fill(site)` made, in this run or in one of the same code."""
    version = prepared.fingerprint()

    def folder(name, fill):
        def build(home):
            site = open_site(Settings(home=home))
            fill(site)
            jobs.explore(site, data_sets.quietly)  # or every real server would start on it
            site.database.close()

        target = tmp_path_factory.mktemp("prepared") / name
        return prepared.copy_prepared(prepared.CACHE / name / version, build, target)

    return folder


@pytest.fixture(scope="session")
def starter_original(prepared_once):
    """The starter data, loaded and trained. Copy it before use."""
    return prepared_once("starter", lambda site: prepare(site, data_sets.quietly))


@pytest.fixture(scope="session")
def camps_original(prepared_once, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "two-camps"
    links = [(n, 9_000_000 + n, 700_000 + n) for n in range(1, 31)]
    data_sets.write_data_set(folder, data_sets.plain_films(30), data_sets.two_camps(), links)
    return prepared_once("camps", lambda site: data_sets.load_and_train(site, folder))


@pytest.fixture(scope="session")
def town_original(prepared_once, tmp_path_factory):
    """With the results of every job."""

    def fill(site):
        data_sets.load_and_train(site, write_town(tmp_path_factory.mktemp("data") / "town"))
        running.compare(site, {"folds": 1, "seed": 0, "beta": 1}, data_sets.quietly)
        running.tune(site, "served", {"folds": 2, "candidates": 6}, data_sets.quietly)
        jobs.cluster(site, data_sets.quietly)

    return prepared_once("town", fill)


@pytest.fixture
def town_home(town_original, tmp_path):
    return shutil.copytree(town_original, tmp_path / "town-home")


@pytest.fixture
def town_site(site_at, town_home):
    return site_at(town_home)


@pytest.fixture
def town_client(town_site):
    app = create_app(replace(town_site.settings, admin_password=ADMIN_PASSWORD))
    yield app.test_client()
    app.extensions["site"].database.close()


@pytest.fixture
def starter_home(starter_original, tmp_path):
    return shutil.copytree(starter_original, tmp_path / "starter-home")


@pytest.fixture
def camps_home(camps_original, tmp_path):
    """Two camps of opposite taste in films 1-20; nobody has rated films 21-30."""
    return shutil.copytree(camps_original, tmp_path / "camps-home")


@pytest.fixture
def site_at(database_for):
    opened = []

    def open_at(home, **settings):
        settings = {"database_url": database_for(home)} | settings
        opened.append(open_site(Settings(home=home, **settings)))
        return opened[-1]

    yield open_at
    for site in opened:
        site.database.close()


@pytest.fixture
def empty_site(site_at, tmp_path):
    return site_at(tmp_path / "empty-home")


@pytest.fixture
def camps_site(site_at, camps_home):
    return site_at(camps_home)


@pytest.fixture(scope="module")
def starter_site(starter_original, tmp_path_factory):
    """Shared by a file's tests, so each uses a visitor of its own."""
    home = shutil.copytree(starter_original, tmp_path_factory.mktemp("starter") / "home")
    site = open_site(Settings(home=home))
    yield site
    site.database.close()


@pytest.fixture
def camps_app(camps_home, database_for):
    url = database_for(camps_home)
    app = create_app(Settings(home=camps_home, database_url=url, admin_password=ADMIN_PASSWORD))
    yield app
    app.extensions["site"].database.close()


@pytest.fixture
def app_on_a_copy(tmp_path, database_for):
    """Opens a copy of a prepared data folder, without rate limits."""
    opened = []

    def open_app(original):
        home = shutil.copytree(original, tmp_path / "home")
        settings = Settings(home=home, database_url=database_for(home), rate_limits=False)
        opened.append(app := create_app(settings))
        return app

    yield open_app
    for app in opened:
        app.extensions["site"].database.close()


@pytest.fixture
def client(camps_app):
    return camps_app.test_client()


@pytest.fixture
def quick_hashes(monkeypatch):
    """Real scrypt, at a cost that lets a test try dozens of passwords."""
    cheap = partial(passwords.generate_password_hash, method="scrypt:256:8:1")
    monkeypatch.setattr(passwords, "generate_password_hash", cheap)

"""A PostgreSQL server of the tests' own, in a temporary folder and on a loopback port."""

import os
import shutil
import subprocess
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

from ratefive.store.database import Database
from ratefive.store.schema import migrate
from ratefive.store.tables import metadata
from tests.support.processes import free_port

PASSWORD = "never-in-a-log"
OWNER = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}
SETTINGS = """
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
fsync = off  # tests kill processes, not the machine
# Defaults that the product must not depend on:
synchronous_commit = off
wal_writer_delay = 10s
default_transaction_isolation = 'repeatable read'
timezone = 'Pacific/Auckland'
"""


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        self._port = free_port()
        self._numbers = count()
        self._spare = []

    def create(self):
        (self._folder / "password").write_text(PASSWORD)
        locale = ("--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en")
        access = ("--username=ratefive", "--pwfile=password", "--auth=scram-sha-256")
        self._run("initdb", "--no-sync", *locale, *access)
        with (self._folder / "data" / "postgresql.conf").open("a") as file:
            file.write(f"{SETTINGS}port = {self._port}\n")

    def start(self):
        self._run("pg_ctl", "start", "--log=log")

    def stop(self, mode="immediate"):
        """An immediate stop is a crash: whatever wasn't written yet is gone."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def url(self, name):
        return f"postgresql://ratefive:{PASSWORD}@127.0.0.1:{self._port}/{name}"

    def new_database(self, options=""):
        """The URL of a database without tables."""
        name = f"site{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    @contextmanager
    def lending_database(self):
        """The URL of a migrated, empty database. Emptying one is far quicker than making one."""
        url = self._spare.pop() if self._spare else self.new_database("TEMPLATE migrated")
        yield url
        emptying = [f"DELETE FROM {table.name}" for table in reversed(metadata.sorted_tables)]
        restarting = "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
        self.execute("; ".join([*emptying, restarting]), url)
        self._spare.append(url)

    def execute(self, statement, url=None):
        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True, **OWNER)
        assert done.returncode == 0, done.stderr


@contextmanager
def running_postgres():
    """Its database `migrated` has the tables, as a template."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not found:
        pytest.skip("This needs PostgreSQL 15 or later: apt-get install postgresql")
    with TemporaryDirectory() as folder:  # not in tmp_path, which only its owner can enter
        if OWNER:
            shutil.chown(folder, OWNER["user"])
        server = Postgres(Path(found).resolve().parent, Path(folder))
        server.create()
        server.start()
        try:
            server.execute("CREATE DATABASE migrated")
            with closing(Database(Path(folder), server.url("migrated"))) as template:
                migrate(template)
            yield server
        finally:
            server.stop()

"""Runs the product in a real process, which is sent SIGKILL just before its nth step.

A step is anything that could change the data folder: a statement that writes, a commit, or making,
renaming or removing a file. So each kill lands mid-work, and on the same spot in every run.
"""

import multiprocessing
import os
import shutil
import signal
import sys

from sqlalchemy import Engine, event

from ratefive.cli import main
from ratefive.services.imports.importing import import_file
from ratefive.services.site import open_site
from ratefive.settings import Settings
from ratefive.store import schema

# Forking from a process that has done the imports saves seconds a kill.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        "pytest",
        "ratefive.cli",
        "ratefive.services.imports.importing",
        "ratefive.services.jobs.preparing",
    ]
)
_WRITES = ("INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "VACUUM")
_FILE_EVENTS = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")


def command(*arguments):
    main([*map(str, arguments)], standalone_mode=False)


def importing(data):
    import_file(open_site(Settings.from_environment()), "ann", data, "ratings.csv", {})


def migrating(migrations):
    schema.MIGRATIONS = migrations
    open_site(Settings.from_environment())


def run(home, work, *arguments, killed_before=None):
    """Returns the number of steps taken."""
    steps = _PROCESSES.RawValue("i", 0)
    process = _PROCESSES.Process(target=_work, args=(home, steps, killed_before, work, arguments))
    process.start()
    process.join()
    assert process.exitcode == (0 if killed_before is None else -signal.SIGKILL)
    return steps.value


def killed_copies(home, work, *arguments, moments, from_end=(1, 2, 3)):
    """Copies of `home`, each left by a kill: at the last few steps, and evenly over the rest."""
    total = run(_copy(home, "undisturbed"), work, *arguments)
    spread = {1 + n * (total - 1) // (moments - 1) for n in range(moments)}
    for step in sorted(spread | {total - n for n in from_end if n < total}):
        copy = _copy(home, f"killed-{step}")
        assert run(copy, work, *arguments, killed_before=step) == step
        yield copy


def _copy(home, name):
    return shutil.copytree(home, home.with_name(f"{home.name}-{name}"))


def _work(home, steps, killed_before, work, arguments):
    for name in [name for name in os.environ if name.startswith("RATEFIVE_")]:
        del os.environ[name]
    os.environ["RATEFIVE_HOME"] = str(home)

    def step(*_):
        steps.value += 1
        if steps.value == killed_before:
            os.kill(os.getpid(), signal.SIGKILL)

    def on_statement(_connection, _cursor, statement, *_):
        if statement.lstrip().startswith(_WRITES):
            step()

    def on_audit(name, details):
        if name in _FILE_EVENTS or (name == "open" and details[2] & os.O_CREAT):
            path = str(details[0])
            # How often a job notes its progress depends on the clock.
            is_progress = "job." in path or "sync." in path or path.endswith(".lock")
            if path.startswith(f"{home}/") and not is_progress:
                step()

    event.listen(Engine, "before_cursor_execute", on_statement)
    event.listen(Engine, "commit", step)
    sys.addaudithook(on_audit)
    work(*arguments)
    step()  # the moment after the last change

"""Which tests `python3 run.py test` runs, and which wait for `--all`."""

import pytest

# A test is slow if it uses a fixture of one of these names, or if its file imports one.
# The marks `slow` and `quick` make exceptions.
COSTLY = {
    # Other processes
    "browser",
    "killed_copies",
    "postgres",
    "postgres_for",
    "ratefive",
    "serving",
    "spark",
    "subprocess",
    "wait_for",
    # Real data, other than the starter that is already trained
    "starter",
    "test_data",
}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def is_slow(test):
    if test.get_closest_marker("quick"):
        return False
    parameters = test.callspec.params if hasattr(test, "callspec") else {}
    return (
        any(map(test.get_closest_marker, ("slow", "install")))
        or parameters.get("database_for") == "postgresql"
        or not COSTLY.isdisjoint([*test.fixturenames, *vars(test.module)])
    )


def names_files(config):
    return config.args_source == pytest.Config.ArgsSource.ARGS


def pytest_collection_modifyitems(config, items):
    options = config.option
    names_tests = names_files(config) or options.keyword or options.markexpr or options.lf
    if not options.all and not names_tests:
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [test for test in items if not is_slow(test)]


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """One file is run by one worker, so more would only delay it."""
    cores = yield
    return 0 if names_files(config) and len(config.args) == 1 and ".py" in config.args[0] else cores

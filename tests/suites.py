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

# These are far from the main job, and together would take the quick tests past two minutes.
SIDE_AREAS = (
    "tests/comparing/",
    "tests/enriching/",
    "tests/exploring/",
    "tests/library/",
    "tests/models/test_several_cores.py",
    "tests/models/test_surprise_compat.py",
    "tests/outside/",
    "tests/services/test_download.py",
    "tests/services/test_load_own_tables.py",
    "tests/services/test_matching.py",
    "tests/services/test_unmatched_rows.py",
    "tests/services/test_voting.py",
    "tests/syncing/",
    "tests/web/test_age_limit.py",
    "tests/web/test_api_tokens.py",
    "tests/web/test_correcting_an_import.py",
    "tests/web/test_finding_people_plots_and_moods.py",
    "tests/web/test_movie_night_pages.py",
    "tests/web/test_own_ratings_in_the_api.py",
    "tests/web/test_profile.py",
    "tests/weekly/test_how_was_it.py",
    "tests/weekly/test_the_feed.py",
)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def is_slow(test):
    if test.get_closest_marker("quick"):
        return False
    parameters = test.callspec.params if hasattr(test, "callspec") else {}
    return (
        any(map(test.get_closest_marker, ("slow", "install")))
        or test.nodeid.startswith(SIDE_AREAS)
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

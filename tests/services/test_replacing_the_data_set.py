"""The data set and its snapshot change together, or not at all."""

import pytest

from ratefive import starter
from ratefive.domain.errors import BadInputError
from ratefive.services.catalogue import films
from ratefive.services.datasets import loading
from ratefive.services.datasets.loading import load
from ratefive.services.datasets.overview import overview
from ratefive.services.datasets.releases import STARTER
from ratefive.services.datasets.replacing import load_and_train
from ratefive.services.datasets.table_form import parse_pair
from ratefive.services.enriching.publishing import serving_snapshot
from ratefive.services.jobs import runner
from ratefive.services.training import kept_settings, snapshots
from ratefive.services.training.training_data import gather
from tests.support.data_sets import plain_films, quietly, two_camps, write_data_set
from tests.support.faults import contents
from tests.support.processes import ratefive


@pytest.fixture
def newer(tmp_path):
    return write_data_set(tmp_path / "newer", plain_films(25), [*two_camps(), (21, 25, 3)])


@pytest.fixture
def books(tmp_path):
    def write(title, summary):
        others = "".join(f"{n},Volume {n},\n" for n in range(2, 10))
        (tmp_path / "books.csv").write_text(f"id,title,about\n1,{title},{summary}\n{others}")
        ratings = "".join(f"{n % 7},{1 + n % 9},{1 + n % 5}\n" for n in range(50))
        (tmp_path / "scores.csv").write_text(f"user_id,item_id,rating\n{ratings}")
        texts = {"noun": "book", "scale": "1-5", "summary_column": "about"}
        return tmp_path / "scores.csv", parse_pair(tmp_path / "books.csv", texts)

    return write


def serving(site):
    serving = serving_snapshot(site)
    return overview(site).data_set.name, serving and serving.number


def stopping_at(stop, error):
    def report(stage, share):
        if stage == stop:
            raise error

    return report


@pytest.mark.parametrize(
    ("stage", "error"),
    [("Learning from everyone", MemoryError), ("Publishing", runner.CancelledError)],
)
def test_a_cancel_or_a_failure_changes_neither(camps_site, newer, stage, error):
    with pytest.raises(error), runner.running(camps_site, "load"):
        load_and_train(camps_site, newer, stopping_at(stage, error))
    assert serving(camps_site) == ("two-camps", 1)
    assert runner.finished_steps(camps_site) == ""

    load_and_train(camps_site, newer, quietly)
    assert serving(camps_site) == ("newer", 2)


def test_training_sees_new_titles_and_summaries_before_visitors_do(empty_site, books):
    ratings, pair = books("The Salt Road", "Old words.")
    load(empty_site, ratings, quietly, pair)
    before = contents(empty_site.settings.home)

    ratings, pair = books("The Salt Roads", "New words.")
    with loading.stage(empty_site, ratings, quietly, pair) as staged:
        first = gather(empty_site, quietly, staged=staged).data.films[0]
    assert (first.title, first.summary) == ("The Salt Roads", "New words.")
    after = contents(empty_site.settings.home)
    assert all(after[table] == before[table] for table in ("movies", "facts", "ratings"))

    load(empty_site, ratings, quietly, pair)
    book = films.film(empty_site, 1)
    assert (book.title, book.facts.summary) == ("The Salt Roads", "New words.")


def test_tuned_settings_stay_with_their_own_data_set(camps_site, newer):
    kept_settings.keep(camps_site, overview(camps_site).data_set.fingerprint, {"factors": 3})
    load_and_train(camps_site, newer, quietly)
    assert snapshots.in_service(camps_site).record.settings["factors"] != 3


def test_a_snapshot_of_a_replaced_data_set_is_refused(camps_site, newer):
    load_and_train(camps_site, newer, quietly)
    with pytest.raises(BadInputError, match=r"learned from two-camps.*load that data set again"):
        snapshots.put_in_service(camps_site, 1)
    assert serving(camps_site) == ("newer", 2)


def test_loading_the_starter_again_brings_its_snapshots_back(camps_site, newer, monkeypatch):
    monkeypatch.setattr(starter, "RATINGS_ARCHIVE", newer)
    load_and_train(camps_site, STARTER, quietly)
    load_and_train(camps_site, newer, quietly)
    load(camps_site, STARTER, quietly)
    snapshots.put_in_service(camps_site, 2)
    assert serving(camps_site) == (starter.NAME, 2)


def test_without_train_the_old_snapshot_serves_only_while_it_can(camps_site, newer, books):
    home = camps_site.settings.home
    assert "Next, run `ratefive train`" in ratefive(home, "load", newer).stderr
    assert snapshots.in_service(camps_site).number == 1

    ratings, pair = books("The Salt Road", "")
    ratefive(home, "load", ratings, "--items", pair.items, "--noun", "book", "--scale", "1-5")
    assert serving(camps_site) == ("books", 2)

"""What services rely on, whichever database lies beneath."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ratefive.domain.errors import StorageError
from ratefive.domain.films import Facts, Source
from ratefive.store import data_sets, films, nights, roster, site_values, visitors
from ratefive.store.site_values import Name

COUNTER = Name.ADMIN_SIGN_OUTS


def test_writers_take_turns(empty_site):
    def count_up(_):
        with empty_site.database.writing() as connection:
            seen = site_values.get(connection, COUNTER) or 0
            time.sleep(0.005)
            site_values.put(connection, COUNTER, seen + 1)
        return seen

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(count_up, range(20))) == list(range(20))


def test_a_reader_keeps_one_view_and_holds_no_writer_up(empty_site):
    with empty_site.database.reading() as reader:
        assert site_values.get(reader, COUNTER) is None
        with empty_site.database.writing() as writer:
            site_values.put(writer, COUNTER, 1)
        assert site_values.get(reader, COUNTER) is None
    with empty_site.database.reading() as reader:
        assert site_values.get(reader, COUNTER) == 1


def test_ratings_come_back_as_they_were_stored(empty_site):
    stored = np.array(
        [(0, 2, 0.5, 0), (0, 2**31 - 1, -9.95, -1), (7, 1, 100, 2**40)], data_sets.RATING_ROW
    )
    with empty_site.database.writing() as connection:
        data_sets.add_ratings(connection, 1, stored[::-1])
        data_sets.add_ratings(connection, 2, stored[:1])

    def read(people):
        with empty_site.database.reading() as connection:
            return np.concatenate(list(data_sets.read_ratings(connection, 1, people))).tolist()

    assert read(range(8)) == stored.tolist()
    assert read([7]) == stored[2:].tolist()
    assert read([3]) == []


@pytest.mark.parametrize(
    ("given", "kept"),
    [("a\0b", "a\ufffdb"), ("a\ud83db", "a\ufffdb"), ("\\u0000 %s 🎬", "\\u0000 %s 🎬")],
    ids=["NUL", "half a pair", "escapes"],
)
def test_any_text_can_be_stored_and_looked_for(camps_site, given, kept):
    with camps_site.database.writing() as connection:
        nights.add_seat(connection, nights.add_night(connection, given, "host"), "host", given)
        films.put_facts(
            connection, Source.DATA_SET, {1: Facts(summary=given, other_titles=(given,))}
        )
    with camps_site.database.reading() as connection:
        assert nights.find(connection, given).host.name == kept
        assert visitors.find(connection, given) is None
        assert roster.count(connection, given) == 0
        assert films.titles_in_facts(connection)[1] == [kept]
        assert films.with_summary(connection) == {1}


def test_only_a_write_that_may_be_lost_goes_unsynced(empty_site):
    database = empty_site.database
    setting = "PRAGMA synchronous" if database.is_local else "SHOW synchronous_commit"
    levels = []

    def write(connection):
        levels.append(connection.exec_driver_sql(setting).scalar())
        site_values.put(connection, COUNTER, len(levels))

    def fail(_connection):
        raise StorageError("The disk is full.")

    database.try_writing(write)
    with database.reading() as connection:
        assert site_values.get(connection, COUNTER) == 1
    database.try_writing(fail)
    with database.writing() as connection:
        write(connection)
        database.try_writing(write)  # it doesn't wait for its turn
    assert levels == ([1, 2] if database.is_local else ["off", "on"])

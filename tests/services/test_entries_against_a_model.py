"""The rules for what a visitor says, as a small model to which the product is held."""

from dataclasses import dataclass, replace
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.services.imports import exporting, importing
from ratefive.services.ratings import entries
from ratefive.services.ratings.merging import merge
from tests.support.data_sets import NAMES, film_id
from tests.support.personal_files import bring, letterboxd

RATED, SEEN, WATCHLIST, DISMISSED = Kind.RATED, Kind.SEEN, Kind.WATCHLIST, Kind.DISMISSED
FILMS = (1, 2)
FILE_NAMES = {RATED: "ratings.csv", SEEN: "watched.csv", WATCHLIST: "watchlist.csv"}


@dataclass(frozen=True)
class Event:
    step: int
    film: int
    kind: Kind
    stars: float | None = None
    file: int | None = None  # its import, unless it was said on a page
    removes: tuple["Event", ...] = ()  # all of its kind that the person had said


def standing(log):
    """Each kind keeps its own last word. An old file never beats a click, nor undoes a removal."""
    removed = {each for event in log for each in event.removes}
    refused = {(each.film, each.kind, each.stars) for each in removed if each.file}
    last = {}
    for event in log:
        key, is_refused = (event.film, event.kind), (event.film, event.kind, event.stars) in refused
        if event.removes or event in removed or (event.file and is_refused):
            continue
        before = last.get(key)
        if not (event.file and before) or (before.file and before.stars != event.stars):
            last[key] = event
    return last


def shown(log):
    """Stars imply seen. A wish shows unless something else came after it, or it is from a file."""
    last = standing(log)

    def is_shown(event):
        def others(*kinds):
            return [last[event.film, kind] for kind in kinds if (event.film, kind) in last]

        if event.kind is Kind.UNSEEN:
            return not others(RATED, SEEN, WATCHLIST, DISMISSED)
        if event.kind is SEEN:
            return not others(RATED)
        rivals = {WATCHLIST: (RATED, SEEN, DISMISSED), DISMISSED: (RATED, WATCHLIST), RATED: ()}
        return all(
            (not event.file and event.step > other.step) or (other.file and other.kind is WATCHLIST)
            for other in others(*rivals[event.kind])
        )

    return {(e.film, e.kind, e.stars) for e in last.values() if is_shown(e)}


numbers = count(1)
people, films, stars = map(st.sampled_from, ([0, 0, 1], FILMS, [2.0, 4.0]))


class Household(RuleBasedStateMachine):
    """A member, and a guest who signs in as that member now and then."""

    def __init__(self, site):
        super().__init__()
        self.site, self.ids = site, {n: film_id(site, n) for n in FILMS}
        self.keys = [f"visitor {next(numbers)}" for _ in range(2)]
        self.logs = [[], []]
        self.undoable = []  # clicks since anything else happened, with what each found

    def on_site(self, visitor):
        answers = entries.answers(self.site, visitor)
        return {
            (film, kind, answers[self.ids[film]].stars if kind is RATED else None)
            for film in FILMS
            for kind in Kind
            if self.ids[film] in answers and answers[self.ids[film]].says(kind)
        }

    def in_full(self, visitor):
        rows = exporting.everything(self.site, visitor, with_hidden=True)
        return {replace(row, position=0) for row in rows}

    def click(self, who, film, kind, give, **details):
        key = self.keys[who]
        before = self.in_full(key), importing.history(self.site, key)
        self.undoable.append((who, give(key, self.ids[film]), before))
        self.logs[who].append(Event(next(numbers), film, kind, **details))

    @rule(who=people, film=films, stars=stars)
    def rate(self, who, film, stars):
        self.click(who, film, RATED, lambda *at: entries.rate(self.site, *at, stars), stars=stars)

    @rule(who=people, film=films, kind=st.sampled_from([SEEN, WATCHLIST, DISMISSED, Kind.UNSEEN]))
    def mark(self, who, film, kind):
        if kind is Kind.UNSEEN and {(film, RATED), (film, SEEN)} & {*standing(self.logs[who])}:
            with pytest.raises(BadInputError):
                entries.mark(self.site, self.keys[who], self.ids[film], kind)
        else:
            self.click(who, film, kind, lambda *at: entries.mark(self.site, *at, kind))

    @rule(who=people, data=st.data())
    def remove(self, who, data):
        if visible := sorted(shown(self.logs[who])):
            film, kind, _ = data.draw(st.sampled_from(visible))
            own = tuple(e for e in self.logs[who] if (e.film, e.kind) == (film, kind))
            self.click(
                who, film, kind, lambda *at: entries.remove(self.site, *at, kind).id, removes=own
            )

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        who, entry_id, before = self.undoable.pop()
        entries.undo(self.site, self.keys[who], entry_id)
        self.logs[who].pop()
        assert (
            self.in_full(self.keys[who]),
            importing.history(self.site, self.keys[who]),
        ) == before

    @rule(
        who=people,
        kind=st.sampled_from(list(FILE_NAMES)),
        rows=st.dictionaries(films, stars, min_size=1),
        date=st.sampled_from(["", "2020-01-01", "2099-01-01"]),
    )
    def import_a_file(self, who, kind, rows, date):
        given = {film: [stars] * (kind is RATED) for film, stars in rows.items()}
        table = letterboxd(*((date, NAMES[n - 1], 1980 + n, *own) for n, own in given.items()))
        imported = importing.import_file(self.site, self.keys[who], table, FILE_NAMES[kind], {})
        if not imported.is_repeat:
            file = imported.record.id
            self.logs[who] += [
                Event(next(numbers), n, kind, *own, file=file) for n, own in given.items()
            ]
            self.undoable = []

    @rule(who=people, data=st.data())
    def undo_an_import(self, who, data):
        if history := importing.history(self.site, self.keys[who]):
            file = history[data.draw(st.integers(0, len(history) - 1))].id
            importing.undo(self.site, self.keys[who], file)
            self.logs[who] = [event for event in self.logs[who] if event.file != file]
            self.undoable = []

    @precondition(lambda self: all(self.logs))
    @rule()
    def sign_in(self):
        with self.site.database.writing() as connection:
            merge(connection, guest=self.keys[1], member=self.keys[0])
        self.keys[1] = f"visitor {next(numbers)}"
        clicked = {key for log in self.logs for key, e in standing(log).items() if not e.file}
        merged = sorted(self.logs[0] + self.logs[1], key=lambda event: event.step)
        assert clicked <= standing(merged).keys()
        self.logs, self.undoable = [merged, []], []

    @precondition(lambda self: shown(self.logs[0]))
    @rule()
    def export_and_import(self):
        key, elsewhere = self.keys[0], f"visitor {next(numbers)}"
        file = exporting.export(self.site, key, exporting.Form.EVERYTHING)
        bring(self.site, elsewhere, file.data, file.name)
        assert (self.on_site(elsewhere), self.in_full(elsewhere)) == (
            self.on_site(key),
            self.in_full(key),
        )
        again = bring(self.site, key, file.data, file.name)
        assert self.on_site(key) == shown(self.logs[0])
        importing.undo(self.site, key, again.id)

    @invariant()
    def the_site_agrees(self):
        assert [self.on_site(key) for key in self.keys] == [shown(log) for log in self.logs]


def test_the_site_keeps_to_the_model(site_at, camps_home):
    site = site_at(camps_home, rate_limits=False)
    size = settings(max_examples=40, stateful_step_count=25)
    run_state_machine_as_test(lambda: Household(site), settings=size)

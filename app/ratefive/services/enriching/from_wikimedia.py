"""The jobs that fetch: `enrich` without a file, and `update`, which also loads newer ratings.

The most wanted comes first, and no step needs another to have worked. Each looks at what is
stored, so a second run does only what the first one left.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from ratefive.domain.errors import RateFiveError, explain
from ratefive.services.datasets.replacing import load_and_train
from ratefive.services.enriching import adding, describing, long_tail, preferences
from ratefive.services.enriching.retraining import train_if_outdated
from ratefive.services.enriching.updates import RELEASE, needs_release, require_films
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.imports.rematching import match_again
from ratefive.services.jobs import runner
from ratefive.services.jobs.preparing import prepare
from ratefive.services.jobs.progress import Report, part
from ratefive.services.jobs.readiness import has_data_set
from ratefive.services.site import Site

FILMS_DESCRIBED_FIRST = 200  # twelve requests, so about a minute at the slowest pace


class StepsFailedError(RateFiveError):
    """The job reached its end, but not every step worked."""


class _Steps:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._told: list[str] = []
        self._failures: list[str] = []

    @contextmanager
    def alone(self, name: str) -> Iterator[None]:
        """A failure in the block is told at the end, and the job goes on."""
        try:
            yield
        except runner.CancelledError:
            raise
        except Exception as error:
            if (cause := explain(error)) is None:
                raise
            self._failures.append(f"{name} failed: {cause}")

    def tell(self, sentence: str) -> None:
        if sentence:
            self._told.append(sentence)
            runner.note_finished(self._site, sentence)

    def load_release(self, report: Report) -> None:
        with self.alone(f"Loading {RELEASE.name}"):  # which notes its own end
            self._told.append(load_and_train(self._site, RELEASE.name, report))

    def outcome(self) -> str:
        if self._failures:
            raise StepsFailedError(" ".join(self._failures))
        return " ".join(self._told)


def update(site: Site, report: Report) -> str:
    """Returns what was done, in sentences."""
    steps = _Steps(site)
    if not has_data_set(site):
        steps.load_release(part(report, 0, 0.6))
        if not has_data_set(site):
            prepare(site, part(report, 0, 0.6))
        _fetch(site, steps, part(report, 0.6, 1))
    elif needs_release(site):
        _fetch(site, steps, part(report, 0, 0.4))
        steps.load_release(part(report, 0.4, 1))
    else:
        _fetch(site, steps, report)
    return steps.outcome()


def enrich_from_wikimedia(site: Site, report: Report) -> str:
    """Returns what was done, in sentences."""
    steps = _Steps(site)
    _fetch(site, steps, report)
    return steps.outcome()


def _fetch(site: Site, steps: _Steps, report: Report) -> None:
    def publish(start: float, end: float) -> None:
        with steps.alone("Publishing"):
            if matched := match_again(site, part(report, start, start)):
                steps.tell(f"Imported rows newly matched: {matched:,}.")
            steps.tell(train_if_outdated(site, part(report, start, end)))

    require_films(site)
    wanted: list[int] = []
    with closing(Wikimedia(preferences.with_contact(site), report)) as wikimedia:
        with steps.alone("Adding imported films"):
            wanted += adding.add_imported_films(site, wikimedia, part(wikimedia.report, 0, 0.1))
            steps.tell(f"Imported films added: {len(wanted):,}.")
        if preferences.allows_look_ups(site):
            with steps.alone("Adding films that were searched for"):
                added = adding.add_searched_films(site, wikimedia, part(wikimedia.report, 0.1, 0.2))
                wanted += added
                steps.tell(f"Films added that were searched for: {len(added):,}.")
        if wanted:
            publish(0.2, 0.25)
        with steps.alone("Adding new films"):
            added = adding.add_notable_films(site, wikimedia, part(wikimedia.report, 0.25, 0.7))
            steps.tell(f"New films added: {len(added):,}.")
            if added:
                publish(0.7, 0.75)
        with steps.alone("Describing films"):
            first = describing.waiting(site, set(wanted))[:FILMS_DESCRIBED_FIRST]
            tally = describing.Tally()
            describing.describe(site, wikimedia, first, part(wikimedia.report, 0.75, 0.95), tally)
            steps.tell(str(tally))
            long_tail.set_wanted(site, True)
    publish(0.95, 1)

"""The last comparison and the last search, as pages and commands use them."""

from dataclasses import asdict, dataclass
from datetime import datetime

from ratefive.domain.errors import BadInputError
from ratefive.domain.films import Film
from ratefive.formats.cells import parse_id
from ratefive.formats.scores import write_scores
from ratefive.services.catalogue.films import films_by_id, is_active
from ratefive.services.comparing.options import SERVED
from ratefive.services.jobs.results import Results
from ratefive.services.site import Site
from ratefive.services.training import kept_settings
from ratefive_models.data import LIKED_STARS, Ratings, Rows
from ratefive_models.lab.comparing.results import Candidate, Comparison, MethodResult

__all__ = ["Candidate", "MethodResult"]


@dataclass(frozen=True)
class Run:
    """What a job worked on."""

    made_at: datetime
    data_set_name: str
    fingerprint: str
    rating_count: int
    person_count: int
    is_sample: bool
    folds: int


@dataclass(frozen=True)
class ComparisonReport:
    run: Run
    seed: int
    beta: float
    comparison: Comparison
    film_ids: Rows  # (films,) of the rows in the top tens
    person_ids: list[str]  # the data set's own, of those who have top tens
    hidden: Ratings  # theirs, in the first fold

    @property
    def ranking(self) -> list[MethodResult]:
        return sorted(self.comparison.methods, key=lambda method: method.scores.rmse)

    def method_or_best(self, name: str | None) -> MethodResult:
        return next((each for each in self.ranking if each.name == name), self.ranking[0])

    def rows(self) -> list[dict[str, object]]:
        return [
            {"model": each.name, **asdict(each.scores), "note": each.note} for each in self.ranking
        ]

    def as_csv(self) -> str:
        left_out = self.comparison.left_out.items()
        reasons = [{"model": name, "note": f"Left out. {reason}"} for name, reason in left_out]
        return write_scores([*self.rows(), *reasons])


@dataclass(frozen=True)
class TuningReport:
    run: Run
    method: str
    candidates: list[Candidate]  # the first has the settings that were in use

    @property
    def ranking(self) -> list[Candidate]:
        return sorted(self.candidates, key=lambda each: (each.rmse is None, each.rmse))

    @property
    def outcome(self) -> str:
        present, winner = self.candidates[0], self.ranking[0]
        if winner is present:
            return f"None of the other {len(self.candidates) - 1} beats the settings in use."
        before = "diverge" if present.rmse is None else f"get {present.rmse:.4f}"
        return f"The best settings get an RMSE of {winner.rmse:.4f}; those in use {before}."


@dataclass(frozen=True)
class TopFilm:
    film: Film
    hidden_stars: float | None  # what the person gave it, if that was held out

    @property
    def is_liked(self) -> bool:
        return (self.hidden_stars or 0) >= LIKED_STARS


COMPARISONS = Results("compare", ComparisonReport)
TUNINGS = Results("tune", TuningReport)


def can_keep(site: Site, report: TuningReport) -> bool:
    has_winner = report.method == SERVED and report.ranking[0].rmse is not None
    return has_winner and is_active(site, report.run.fingerprint)


def keep_winner(site: Site) -> None:
    report = TUNINGS.latest(site)
    if not (report and can_keep(site, report)):
        raise BadInputError("There is no winner to keep; tune `served` on this data set first.")
    kept_settings.keep(site, report.run.fingerprint, report.ranking[0].settings)


def top_tens(
    site: Site, report: ComparisonReport, person_id: str
) -> dict[str, list[TopFilm]] | None:
    """By method, in the order of the ranking. None for someone whom the comparison didn't list."""
    if (own_id := as_person_id(person_id)) not in report.person_ids:
        return None
    person = report.person_ids.index(own_id)
    hidden = report.hidden.history(person)
    stars = dict(zip(hidden.films.tolist(), hidden.stars.tolist(), strict=True))
    lists = report.comparison.top_tens[:, person]
    films = films_by_id(site, report.film_ids[lists[lists >= 0]].tolist())
    by_method = {
        method.name: [TopFilm(films[report.film_ids[row]], stars.get(row)) for row in own[own >= 0]]
        for method, own in zip(report.comparison.methods, lists, strict=True)
    }
    return {method.name: by_method[method.name] for method in report.ranking}


def as_person_id(text: str) -> str:
    """Spelt as the data set's ids are stored."""
    try:
        return parse_id(text.strip())
    except ValueError:
        return text

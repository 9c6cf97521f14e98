"""Do the cards ask better questions than the most-rated films in order?

    python -m benchmarks.questions small 1m

Held-out people answer cards until they have given five ratings. They can rate only what they
have rated, and say "haven't seen it" to the rest. Intervals are 95%, paired by person.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import bootstrap

from benchmarks import data, ours, people
from ratefive.web.rate import CARDS
from ratefive_models.data import LOVED_STARS, History, Mask, Rows, no_rows
from ratefive_models.evaluation import holdout
from ratefive_models.evaluation.five_ratings import PICKS, REVEALED
from ratefive_models.pipeline import Recommender

PATIENCE = 100  # cards, after which a person asks for picks with the ratings that they have
COLUMNS = (
    *("Cards", "Needed", "Against most-rated", "Median", "Reach five"),
    *("Loved", "Loved after most-rated", "Ratio"),
)

# The next film to ask about, from the answers so far.
Asker = Callable[[History], int]


@dataclass(frozen=True)
class Result:
    cards: int
    ratings: int
    loved: int


# One person's results with a way of asking, and with the most-rated films.
Pair = tuple[Result, Result]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="+", choices=data.BY_NAME)
    for name in parser.parse_args().names:
        data_set = data.BY_NAME[name]()
        table = [COLUMNS, ["---"] * len(COLUMNS), *report(run(data_set))]
        print(data_set.name, "", *(f"| {' | '.join(row)} |" for row in table), sep="\n", flush=True)


def run(data_set: data.DataSet) -> dict[str, list[Pair]]:
    rng = np.random.default_rng(0)
    pairs = defaultdict(list)
    for fold, held_out in enumerate(people.folds(data_set)):
        tested = people.tested(data_set, fold).get(0)
        if tested is None:
            continue
        print(f"{data_set.name}: fold {fold + 1}, {len(tested)} people", file=sys.stderr)
        recommender = ours.trained(data_set, holdout.without(data_set.ratings, held_out))
        by_fame = np.argsort(-recommender.content.audience, kind="stable")
        for person in tested:
            own = data_set.ratings.history(person)
            usual = interview(in_order(by_fame), own)
            askers = {
                "Ours, always the top card": on_the_page(recommender, places=1),
                "Ours, all twelve in turn": on_the_page(recommender, places=CARDS),
                "Random": in_order(rng.permutation(by_fame)),
            }
            for name, asker in askers.items():
                pairs[name].append(compare(recommender, own, interview(asker, own), usual))
    return pairs


def in_order(films: Rows) -> Asker:
    return lambda answers: int(films[len(_asked(answers))])


def on_the_page(recommender: Recommender, places: int) -> Asker:
    """Goes round the first `places` cards of the rating page, where each answer replaces one."""
    everything = np.ones(len(recommender.content.audience), np.bool_)
    page = no_rows()

    def ask(answers: History) -> int:
        nonlocal page
        if turn := len(_asked(answers)):
            gap = (turn - 1) % places
            (page[gap],) = recommender.cards(answers, 1, everything, np.delete(page, gap))
        else:
            page = recommender.cards(answers, CARDS, everything, page)
        return int(page[turn % places])

    return ask


def interview(ask: Asker, own: History) -> History:
    answers, asked = History(no_rows(), own.stars[:0]), no_rows()
    while len(answers.films) < REVEALED and len(asked) < PATIENCE:
        asked = np.append(asked, np.int32(ask(answers)))
        known = np.isin(own.films, asked)
        answers = History(own.films[known], own.stars[known], unseen=np.setdiff1d(asked, own.films))
    return answers


def compare(recommender: Recommender, own: History, first: History, second: History) -> Pair:
    """Both lists are picked from the films that neither interview asked about."""
    allowed: Mask = np.ones(len(recommender.content.audience), np.bool_)
    allowed[_asked(first)] = allowed[_asked(second)] = False

    def judge(answers: History) -> Result:
        picks = [
            pick.film for pick in recommender.picks(recommender.query(answers), PICKS, allowed)
        ]
        loved = np.isin(picks, own.films[own.stars >= LOVED_STARS]).sum()
        return Result(len(_asked(answers)), len(answers.films), int(loved))

    return judge(first), judge(second)


def report(pairs_by_name: dict[str, list[Pair]]) -> Iterator[list[str]]:
    usual = [theirs for _, theirs in next(iter(pairs_by_name.values()))]
    needed, *rest = _effort(usual)
    yield ["Most-rated, in order", needed, "", *rest, "", "", ""]
    for name, pairs in pairs_by_name.items():
        needed, *rest = _effort([own for own, _ in pairs])
        cards = np.array([[result.cards for result in pair] for pair in pairs]).T
        loved = np.array([[result.loved for result in pair] for pair in pairs]).T
        more_cards = _interval(cards, np.subtract, "+.1f")
        means = (f"{mean:.2f}" for mean in loved.mean(axis=1))
        yield [name, needed, more_cards, *rest, *means, _interval(loved, np.divide, ".3f")]


def _effort(results: list[Result]) -> list[str]:
    cards = [result.cards for result in results]
    finished = np.mean([result.ratings == REVEALED for result in results])
    return [f"{np.mean(cards):.1f}", f"{np.median(cards):g}", f"{finished:.0%}"]


def _interval(figures: np.ndarray, contrast: np.ufunc, style: str) -> str:
    """Contrasts the means of the two rows of `figures`, shape (2, people)."""

    def statistic(first: np.ndarray, second: np.ndarray, axis: int = -1) -> np.ndarray:
        return np.asarray(contrast(first.mean(axis), second.mean(axis)))

    low, high = bootstrap(tuple(figures), statistic, paired=True, rng=0).confidence_interval
    return f"{statistic(*figures):{style}} ({low:{style}} to {high:{style}})"


def _asked(answers: History) -> Rows:
    return np.concatenate((answers.films, answers.unseen))


if __name__ == "__main__":
    main()

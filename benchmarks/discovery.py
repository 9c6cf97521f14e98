"""The discovery test on ml-latest-small, through the product's own training, beside its peers.

    python -m benchmarks.discovery

Every method is fitted without the people that it is tested on, and all see the same draws.
"""

import json
from collections import defaultdict

import numpy as np

from benchmarks import data, ours, peers, people
from benchmarks.five_ratings import ERRORS_IN_95
from benchmarks.sites import table
from ratefive_models.evaluation import discovery, holdout
from ratefive_models.evaluation.five_ratings import REVEALED

DRAWS_EACH = 4


def main() -> None:
    small = data.latest_small()
    years = np.array([film.year or 0 for film in small.films], np.float32)
    outcomes = defaultdict(list)
    for fold, held_out in enumerate(people.folds(small)):
        rest = holdout.without(small.ratings, held_out)
        recommender = ours.trained(small, rest)
        pickers = {
            "Rate Five": discovery.as_served(recommender),
            "With `new_to_me` off": discovery.as_served(recommender, new_to_me=False),
            "The dial at its end": discovery.as_served(recommender, gems=1),
            "Most-liked": discovery.chart(rest.lovers().astype(np.float32)),
        }
        for name, tuned in json.loads(peers.SETTINGS_FILE.read_text())[small.name].items():
            pickers[name] = discovery.by_score(peers.fit_scores(name, rest, tuned[str(REVEALED)]))
        tested = np.repeat(people.tested(small, fold)[0], DRAWS_EACH)
        for trial in discovery.draw_trials(small.ratings, tested, np.random.default_rng(fold)):
            for name, picker in pickers.items():
                outcomes[name].append(discovery.judge(picker, trial, years))
    rows = []
    for name, own in outcomes.items():
        each = discovery.summarise(own)
        found = f"{each.found:.2f} ± {ERRORS_IN_95 * each.found_error:.2f}"
        rows.append((name, len(own), f"{each.seen:.2f}", found, f"{each.duds:.3f}", each.variety))
    print(table(("Method", "Lists", "Seen", "Found", "Duds", "Variety"), *rows))


if __name__ == "__main__":
    main()

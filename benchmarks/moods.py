"""How well labelled and inferred moods agree with MovieLens's users: python -m benchmarks.moods

The method is in docs/how-it-works/moods.md. The tables only judge: nothing may be tuned on them.
"""

import time
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.data import data_folder, starter
from ratefive_models.content.mood_model import infer_moods
from ratefive_models.content.moods import CLEARLY, Moods
from ratefive_models.content.series import find_series
from ratefive_models.content.tfidf import RatingSummary, Terms

# The users' tags that mean each mood.
TAGS = {
    "funny": ("funny", "very funny", "hilarious"),
    "satirical": ("satire", "satirical"),
    "quirky": ("quirky",),
    "light": ("light", "lighthearted", "fun"),
    "cosy": ("heartwarming",),
    "uplifting": ("uplifting", "inspirational", "feel-good", "feel good movie"),
    "magical": ("magic", "magical"),
    "romantic": ("romance", "romantic"),
    "moving": ("moving", "touching", "tearjerker"),
    "melancholic": ("melancholy", "melancholic"),
    "slow": ("slow", "slow paced"),
    "cerebral": ("cerebral", "philosophical"),
    "surreal": ("surreal", "surrealism"),
    "twisty": ("twist ending", "plot twist", "twist", "twists & turns"),
    "tense": ("tense", "suspense", "suspenseful"),
    "scary": ("scary",),
    "dark": ("dark",),
    "gritty": ("gritty",),
    "violent": ("violent", "violence"),
    "exciting": ("exciting",),
    "epic": ("epic",),
    "stylish": ("stylish", "stylized"),
}
MOOD_OF = {tag: mood for mood, tags in TAGS.items() for tag in tags}
FITS, DOES_NOT_FIT = 4, 2  # mean answers, from 1 to 5
FOLDS = 5
ML_32M_FILMS = 87_000


def main() -> None:
    data = starter()
    # The starter's own tags came from MovieLens's users too, and would give the answers away.
    films = [
        replace(film, tags=tuple(tag for tag in film.tags if tag.casefold() not in MOOD_OF))
        for film in data.films
    ]
    summary = RatingSummary.of(data.ratings)
    terms = Terms.of(films, find_series(films, summary.audience))
    labels = Moods.labelled(films)
    started = time.process_time()
    served = infer_moods(films, terms, summary)
    print(f"Inferred for {len(films):,} films in {time.process_time() - started:.1f} s")

    hidden = np.zeros_like(labels.degrees)
    for fold in range(FOLDS):
        others = [replace(f, moods={}) if n % FOLDS == fold else f for n, f in enumerate(films)]
        hidden[:, fold::FOLDS] = infer_moods(others, terms, summary).degrees[:, fold::FOLDS]
    is_labelled = labels.known()
    said, guessed = (own[:, is_labelled] >= CLEARLY for own in (labels.degrees, hidden))
    print(f"With labels hidden, {said[guessed].mean():.0%} of clear moods are in the labels,")
    print(f"and {guessed[said].mean():.0%} of the labels' clear moods are found\n")

    row_of = {film: row for row, film in enumerate(data.film_ids.tolist()) if film}
    survey, tagged = (_read(name, row_of, labels) for name in ("genome-survey", "hetrec-tags"))
    print("| Moods | Survey: AUC | Agrees | Pairs | Tags: AUC | Pairs |\n|-|-|-|-|-|-|")
    for name, degrees, among in (
        ("Labelled", labels.degrees, is_labelled),
        ("Inferred, for the same films with their labels hidden", hidden, is_labelled),
        ("Inferred, for films without labels", served.degrees, ~is_labelled),
    ):
        print(f"| {name} | {_by_survey(survey, degrees, among)} |", end=" ")
        print(f"{_by_tags(tagged, degrees, among)} |")

    rows = np.resize(np.arange(len(films)), ML_32M_FILMS)
    many = [*films, *(replace(films[row], moods={}) for row in rows[len(films) :])]
    grown = RatingSummary(summary.audience[rows], summary.viewers[rows], summary.item_means[rows])
    started = time.process_time()
    infer_moods(many, Terms(terms.facts[rows], terms.text[rows]), grown)
    print(f"\nInferred for {len(many):,} films in {time.process_time() - started:.1f} s")


def _read(name: str, row_of: Mapping[int, int], moods: Moods) -> pd.DataFrame:
    """The lines about a mood of one of our films, with the rows of both."""
    table = pd.read_csv(data_folder() / "moods" / f"{name}.csv.gz")
    table["film"] = table.movieId.map(row_of)
    table["mood"] = table.tag.map({tag: moods.names.index(mood) for tag, mood in MOOD_OF.items()})
    return table.dropna(subset=["film", "mood"]).astype({"film": int, "mood": int})


def _by_survey(survey: pd.DataFrame, degrees: np.ndarray, among: np.ndarray) -> str:
    answered = survey[(survey.score > 0) & among[survey.film]]
    pairs = answered.groupby(["mood", "film"], as_index=False).score.mean()
    pairs = pairs[(pairs.score >= FITS) | (pairs.score <= DOES_NOT_FIT)]
    fits, ours = pairs.score >= FITS, degrees[pairs.mood, pairs.film]
    return f"{roc_auc_score(fits, ours):.2f} | {(fits == (ours > 0)).mean():.0%} | {len(pairs):,}"


def _by_tags(tagged: pd.DataFrame, degrees: np.ndarray, among: np.ndarray) -> str:
    """Of the films with a tag for any mood: a missing tag says little about the others."""
    has = np.zeros(degrees.shape, np.bool_)
    has[tagged.mood, tagged.film] = True
    films = among & has.any(axis=0)
    has, ours = has[:, films], degrees[:, films]
    moods = np.flatnonzero(has.any(axis=1))
    areas = [roc_auc_score(has[mood], ours[mood]) for mood in moods]
    return f"{np.average(areas, weights=has[moods].sum(axis=1)):.2f} | {has.sum():,}"


if __name__ == "__main__":
    main()

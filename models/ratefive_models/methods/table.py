"""Every method, under its public name."""

from functools import partial

from ratefive_models.methods import (
    baselines,
    content,
    crowds,
    factors,
    learners,
    naive_bayes,
    neighbours,
    served,
)
from ratefive_models.methods.interface import Method

METHODS: dict[str, Method] = {
    "mean": baselines.mean,
    "biases": baselines.biases,
    "user-knn": neighbours.user_knn,
    "item-knn": neighbours.item_knn,
    "knn-baseline": neighbours.knn_baseline,
    "mean-filled-svd": factors.mean_filled_svd,
    "funk-svd": factors.funk_svd,
    "svdpp": factors.svdpp,
    "als": factors.als,
    "linear": content.linear,
    "naive-bayes": partial(naive_bayes.for_each_person, variant=naive_bayes.bernoulli),
    "naive-bayes-gaussian": partial(naive_bayes.for_each_person, variant=naive_bayes.gaussian),
    "naive-bayes-categorical": partial(
        naive_bayes.for_each_person, variant=naive_bayes.categorical
    ),
    "tree": learners.tree,
    "mlp": learners.mlp,
    "k-means": crowds.k_means,
    "demographic": crowds.demographic,
    "content": content.tfidf_profile,
    "served": served.served,
}

# The methods whose memory grows with the square of the people, and how many they can take.
MOST_PEOPLE = {"user-knn": 7_000}

"""Every method, under its public name."""

from functools import partial

from ratefive_models.lab.methods import (
    baselines,
    clusters,
    content,
    factors,
    naive_bayes,
    neighbours,
    served,
    supervised,
)
from ratefive_models.lab.methods.interface import Method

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
    "tree": supervised.tree,
    "mlp": supervised.mlp,
    "k-means": clusters.k_means,
    "demographic": clusters.demographic,
    "content": content.tfidf_profile,
    "served": served.served,
}

# The methods whose memory grows with the square of the people, and how many they can take.
MOST_PEOPLE = {"user-knn": 7_000}

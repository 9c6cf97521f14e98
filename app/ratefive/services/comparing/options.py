"""What an admin may choose about a comparison or a search, for the page and the command alike."""

from ratefive.services.jobs.options import Number

SERVED = "served"

METHOD_TITLES = {
    "mean": "Everybody’s mean",
    "biases": "Person’s and title’s bias",
    "user-knn": "Nearest people",
    "item-knn": "Nearest titles",
    "knn-baseline": "Nearest titles, after biases",
    "mean-filled-svd": "SVD with gaps filled by means",
    "funk-svd": "Funk’s SVD",
    "svdpp": "Plain SVD++",
    "als": "Alternating least squares",
    "linear": "Regression on facts",
    "naive-bayes": "Bernoulli naive Bayes",
    "naive-bayes-gaussian": "Gaussian naive Bayes",
    "naive-bayes-categorical": "Categorical naive Bayes",
    "tree": "Decision tree",
    "mlp": "Neural network",
    "k-means": "Clusters of people",
    "demographic": "Age, gender and occupation",
    "content": "TF-IDF profile",
    SERVED: "What the site uses",
}
TUNABLE = (SERVED, "svdpp", "funk-svd", "knn-baseline")

COMPARE_OPTIONS = (
    Number(
        "folds",
        "Folds",
        "1 is one 80/20 split; more cross-validate.",
        "1",
        kind=int,
        within=(1, 10),
    ),
    Number(
        "seed", "Seed", "Another seed gives another split.", "0", kind=int, within=(0, 2**31 - 1)
    ),
    Number(
        "beta", "Beta", "Above 1, the F-score favours recall.", "1", kind=float, within=(0.1, 10)
    ),
)
TUNE_OPTIONS = (
    Number(
        "candidates", "Candidates", "How many settings are tried.", "12", kind=int, within=(2, 200)
    ),
    Number("folds", "Folds", "How often each is fitted and scored.", "3", kind=int, within=(2, 10)),
)

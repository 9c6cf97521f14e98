"""What an admin may choose about a comparison or a search, for the page and the command alike."""

from ratefive.services.modelling.options import Option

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
    Option("folds", "Folds", "1 is one 80/20 split; more cross-validate.", int, 1, 10, default=1),
    Option("seed", "Seed", "Another seed gives another split.", int, 0, 2**31 - 1, default=0),
    Option("beta", "Beta", "Above 1, the F-score favours recall.", float, 0.1, 10, default=1),
)
TUNE_OPTIONS = (
    Option("candidates", "Candidates", "How many settings are tried.", int, 2, 200, default=12),
    Option("folds", "Folds", "How often each is fitted and scored.", int, 2, 10, default=3),
)

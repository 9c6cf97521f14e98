"""A star model from Spark's ALS. Its modules need the `spark` extra."""

import warnings

# PySpark says this on import. No pandas object is ever handed to it.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)

"""Ways in which training can fail. Each message is fit to show to an admin."""


class DivergedError(Exception):
    """Training ran away instead of settling, so it has no model to give."""


class ClusterError(Exception):
    """Spark couldn't start, or couldn't finish its work."""


class UnfitDataError(Exception):
    """The data lacks what a method needs."""

"""The MovieLens releases that load by name."""

from dataclasses import dataclass

from ratefive.domain.errors import BadInputError

STARTER = "starter"  # loads by name too, from the files that come with Rate Five
TERMS = (
    "MovieLens is published by GroupLens at the University of Minnesota, for research and with "
    "credit. Commercial use needs their permission."
)


@dataclass(frozen=True)
class Release:
    name: str
    megabytes: int  # of the download, roughly
    last_year: int
    rating_count: int
    film_count: int
    may_be_passed_on: bool
    sha256: str | None  # None where GroupLens replaces the archive at the same address


_SHA256 = {
    "ml-32m": "e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee",
    "ml-25m": "8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa",
    "ml-20m": "96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3",
    "ml-10m": "813c411ccb6122564edfe752e7f80c4dcc5aa25fa94c93622f6877a7ba252862",
    "ml-1m": "a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
    "ml-100k": "50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
}

RELEASES = {
    name: Release(name, megabytes, last_year, ratings, films, passed_on, _SHA256.get(name))
    for name, megabytes, last_year, ratings, films, passed_on in (
        ("ml-32m", 239, 2023, 32_000_204, 87_585, True),
        ("ml-latest", 335, 2023, 33_832_162, 86_537, True),
        ("ml-25m", 250, 2019, 25_000_095, 62_423, False),
        ("ml-latest-small", 1, 2018, 100_836, 9_742, True),
        ("ml-20m", 190, 2015, 20_000_263, 27_278, False),
        ("ml-10m", 63, 2008, 10_000_054, 10_681, False),
        ("ml-1m", 6, 2000, 1_000_209, 3_883, False),
        ("ml-100k", 5, 1998, 100_000, 1_682, False),
    )
}


def release_named(name: str) -> Release:
    if release := RELEASES.get(name.lower()):
        return release
    names = ", ".join([*RELEASES, STARTER])
    raise BadInputError(f"No file or release is called {name}; try one of {names}.")

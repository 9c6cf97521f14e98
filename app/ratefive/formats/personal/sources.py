"""The sites whose tables we know. A new one is an entry in `_KNOWN`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ratefive.domain.entries import Kind
from ratefive.domain.personal import UnreadableRow
from ratefive.formats.personal.drafts import Draft
from ratefive.formats.tables import Layout

TOPS = (1, 4, 5, 6, 10, 20, 100)


@dataclass(frozen=True)
class SiteFormat:
    """What a site's table doesn't say for itself. "A|B" names two columns, the likelier first."""

    name: str
    header: str = ""  # the columns by which it is known, between commas
    rating: str | None = "Rating"  # None if it has to be found
    tops: tuple[int, ...] = (5,)  # what its ratings may be out of
    zero_is_a_rating: bool | None = False  # None if that may have to be asked
    thumbs: Mapping[float, str] = field(default_factory=dict)  # stars, by "Thumbs Value"
    unrated: Kind | None = None  # what a row without a rating means
    name_tells_kind: bool = False  # the file's name, such as "watched.csv", comes before `unrated`
    status: str = "Status|Watched|Seen|Viewed|Seen it|Watched it"
    ticks: Mapping[str, Kind] = field(default_factory=dict)  # columns of yes or no, for a status
    tmdb_id: str = "TMDB id|TMDB"
    movielens_id: str = "MovieLens id"
    # Each of these three picks out rows by a pattern in a column.
    has_tmdb_id: Mapping[str, str] = field(default_factory=dict)  # all rows, if empty
    not_films: Mapping[str, str] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)
    noun: str | None = "film"
    has_listed_titles: bool = False  # such as "Matrix, The (1999)"
    is_current: bool = False  # its ratings replace those in the zip's other files, of any date


@dataclass(frozen=True)
class DraftList:
    """One table or list."""

    source: SiteFormat
    drafts: Iterable[Draft | UnreadableRow]
    unrated: Kind | None  # what a row without a rating means; None if the file doesn't say


ANY_TABLE = SiteFormat(
    "a table",
    rating=None,
    tops=TOPS,
    zero_is_a_rating=None,
    name_tells_kind=True,
    noun=None,
    has_listed_titles=True,
)
_IMDB = SiteFormat("IMDb", rating="Your Rating|You rated", tops=(10,), unrated=Kind.SEEN)
_MOVIELENS = SiteFormat("MovieLens", movielens_id="movie_id", has_listed_titles=True)
_KNOWN = (
    SiteFormat("Letterboxd", "Name,Letterboxd URI,Watched Date", unrated=Kind.SEEN),
    SiteFormat("Letterboxd", "Name,Letterboxd URI,Rating", unrated=Kind.SEEN, is_current=True),
    SiteFormat("Letterboxd", "Name,Letterboxd URI", name_tells_kind=True),
    SiteFormat("Letterboxd", "Position,Name,Year,URL,Description"),
    replace(_IMDB, header="Const,Position,Created", unrated=Kind.WATCHLIST, name_tells_kind=True),
    replace(_IMDB, header="Const,Your Rating|You rated"),
    replace(_IMDB, header="Title,Title Type,Your Rating|You rated"),
    replace(_MOVIELENS, header="movie_id,imdb_id,average_rating,rating", unrated=Kind.SEEN),
    replace(_MOVIELENS, header="movie_id,imdb_id,average_rating", unrated=Kind.WATCHLIST),
    SiteFormat(
        "Criticker",
        "Score,Film Name,IMDB ID",
        rating="Score",
        tops=(10, 100),  # some people use only the first ten of its hundred
        zero_is_a_rating=True,
        unrated=Kind.SEEN,
        not_films={"URL": "/tv/"},
    ),
    SiteFormat(
        "TMDB", "TMDb ID,Type,Name,Season Number", "Your Rating", (10,), name_tells_kind=True
    ),
    SiteFormat(
        "Simkl",
        "SIMKL_ID,Watchlist",
        tops=(10,),
        status="Watchlist",
        has_tmdb_id={"Type": "movie"},  # an anime's may be the number of a series
    ),
    SiteFormat(
        "Yamtrack",
        "media_id,source,media_type,title",
        rating="score",
        tops=(10,),
        zero_is_a_rating=True,
        tmdb_id="media_id",
        has_tmdb_id={"source": "tmdb"},
        not_films={"media_type": "anime"},  # mostly series, and it gives no year to tell by
    ),
    SiteFormat(
        "Netflix",
        "Title Name,Thumbs Value",
        rating="Star Value",
        thumbs={1: "1.5", 2: "4", 3: "5"},
        unrated=Kind.SEEN,
    ),
    SiteFormat(
        "Netflix",
        "Title,Duration,Supplemental Video Type",
        unrated=Kind.SEEN,
        not_films={"Supplemental Video Type": "."},  # a trailer, a teaser or a recap
        left_out={"Duration": "^0?0:0[0-4]:"},  # it played for under five minutes
    ),
    SiteFormat(
        "iCheckMovies",
        "imdburl,checked,watchlist",
        ticks={"checked": Kind.SEEN, "disliked": Kind.DISMISSED, "watchlist": Kind.WATCHLIST},
    ),
    SiteFormat(
        "Goodreads",
        "Book Id,Title,My Rating",
        rating="My Rating",
        status="Exclusive Shelf",
        noun="book",
        has_listed_titles=True,
    ),
)


def source_of(layout: Layout) -> SiteFormat | None:
    for source in _KNOWN:
        if all(any(map(layout.has, names.split("|"))) for names in source.header.split(",")):
            return source
    return None

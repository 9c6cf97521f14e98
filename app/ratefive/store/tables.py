"""The schema. A change here needs a migration; a test holds the two together."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    UniqueConstraint,
)

from ratefive.store.column_types import Text, UtcDateTime

LARGEST_ID = 2**31 - 1

# Alembic's table copies on SQLite lose constraints that have no name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

site_values = Table(
    "site_values",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

# Films are never deleted, and their ids never change.

movies = Table(
    "movies",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("item_noun", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("year", Integer),
    Column("genres", JSON, nullable=False),
    Column("other_titles", JSON, nullable=False),
    Column("movielens_id", BigInteger),
    Column("imdb_id", Text),
    Column("tmdb_id", BigInteger),
)

# Every outside id that a film has ever had; `movies` holds the ones that it has now.
aliases = Table(
    "aliases",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
    sqlite_with_rowid=False,
)

facts = Table(
    "facts",
    metadata,
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
    Column("source", Text, primary_key=True),
    Column("facts", JSON, nullable=False),
)

answers = Table(
    "answers",
    metadata,
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
    Column("source", Text, primary_key=True),
    Column("answered_at", UtcDateTime, nullable=False),
)

failed_searches = Table(
    "failed_searches",
    metadata,
    Column("text", Text, primary_key=True),
    Column("times", Integer, nullable=False),
    Column("last_day", Date, nullable=False),
)

# Films that are in the catalogue whichever data set of films is active.
additions = Table(
    "additions",
    metadata,
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
)

# A data set, with its listings, users and ratings, is replaced as a whole.

data_sets = Table(
    "data_sets",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("item_noun", Text, nullable=False),
    Column("lowest_rating", Float, nullable=False),
    Column("highest_rating", Float, nullable=False),
    Column("film_count", Integer, nullable=False),
    Column("person_count", Integer, nullable=False),
    Column("rating_count", Integer, nullable=False),
    Column("loaded_at", UtcDateTime, nullable=False),
    Column("is_movielens", Boolean, nullable=False),  # pages credit it
    sqlite_autoincrement=True,  # snapshots name their data set, so an id is never used twice
)

listings = Table(
    "listings",
    metadata,
    Column("data_set_id", ForeignKey("data_sets.id"), primary_key=True),
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
    Column("source_ids", JSON, nullable=False),  # several, where a data set lists a film twice
    Column("audience", Integer, nullable=False),
    Column("star_counts", JSON, nullable=False),  # ten numbers, from half a star to five
    Column("tags", JSON, nullable=False),
)

users = Table(
    "users",
    metadata,
    Column("data_set_id", ForeignKey("data_sets.id"), primary_key=True),
    Column("id", Integer, primary_key=True),  # counted from 0 in each data set
    Column("source_id", Text, nullable=False),
    Column("age", Integer),
    Column("gender", Text),
    Column("occupation", Text),
)

# Written once, in key order, by the load that writes the rows it refers to. Foreign keys would
# only slow that down.
ratings = Table(
    "ratings",
    metadata,
    Column("data_set_id", Integer, primary_key=True),
    Column("user_id", Integer, primary_key=True),
    Column("movie_id", Integer, primary_key=True),
    Column("rating", Float, nullable=False),  # on the data set's own scale
    Column("rated_at", BigInteger, nullable=False),  # Unix seconds, 0 where unknown
    sqlite_with_rowid=False,
)

# What this site's visitors gave. No load touches it.

visitors = Table(
    "visitors",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),  # the secret in their cookie
    Column("created_at", UtcDateTime, nullable=False),
    Column("last_visit_at", UtcDateTime, nullable=False),
    Column("age_limit", Integer),  # the age that their films must suit
    sqlite_autoincrement=True,
)

imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("file_name", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),  # of what the file says, however it was saved
    Column("imported_at", UtcDateTime, nullable=False),
    Column("item_noun", Text, nullable=False),  # a film must not match the book of the same name
    Column("unreadable", JSON, nullable=False),  # the first few such rows
    Column("unreadable_count", Integer, nullable=False),
    sqlite_autoincrement=True,  # a stale Undo button must not hit a newer import
)

# What a file said, matched or not. Deleting a row deletes the entry that it gave.
imported_rows = Table(
    "imported_rows",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("import_id", ForeignKey("imports.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("title", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("stars", Float),
    Column("year", Integer),
    Column("other_title", Text),
    Column("imdb_id", Text),
    Column("tmdb_id", BigInteger),
    Column("movielens_id", BigInteger),
    Column("date", UtcDateTime),
    Column("is_film", Boolean, nullable=False),
    Column("source", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("movie_id", ForeignKey("movies.id")),
    Column("candidates", JSON, nullable=False),  # film ids, for a doubtful row
    Column("settled", Boolean, nullable=False),  # the visitor chose a candidate, or none of them
    Column("ruled_out", JSON, nullable=False),  # films that it is not, as an export names them
    # These two are for a linked account, whose rows are added and changed one by one.
    Column("arrived_at", UtcDateTime),  # if not with its import
    Column("item_id", Text),  # of the copy on the media server that it is about
    sqlite_autoincrement=True,
)

# The private address of a visitor's lists for Radarr.
feeds = Table(
    "feeds",
    metadata,
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), primary_key=True),
    Column("token", Text, nullable=False, unique=True),
)

profiles = Table(
    "profiles",
    metadata,
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), primary_key=True),
    Column("age", Integer),
    Column("gender", Text),
    Column("occupation", Text),
    Column("import_id", ForeignKey("imports.id", ondelete="CASCADE")),  # if it came in a file
)

# A member's key never leaves the server: their cookie holds a session's token instead.
members = Table(
    "members",
    metadata,
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, nullable=False),
    Column("folded_name", Text, nullable=False, unique=True),
    Column("password_hash", Text, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("member_id", ForeignKey("visitors.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("token_hash", Text, nullable=False, unique=True),
)

# The name by which a proxy signs a member in.
proxy_names = Table(
    "proxy_names",
    metadata,
    Column("member_id", ForeignKey("visitors.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
)

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("member_id", ForeignKey("visitors.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("created_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,  # a stale Revoke button must not hit a newer token
)

# All that visitors have said about films. Undo deletes an entry; see precedence.py.
entries = Table(
    "entries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), nullable=False),
    Column("movie_id", ForeignKey("movies.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("stars", Float),
    Column("given_at", UtcDateTime, nullable=False),
    Column("source", Text, nullable=False),
    Column("imported_row_id", ForeignKey("imported_rows.id", ondelete="CASCADE"), index=True),
    Column("removal", JSON(none_as_null=True)),
    Column("counts", Boolean, nullable=False),  # worked out from the film's other entries
    CheckConstraint("(kind = 'rated') = (stars IS NOT NULL)", name="stars_when_rated"),
    Index(None, "visitor_id", "movie_id"),
    sqlite_autoincrement=True,  # a stale Undo button must not hit a newer entry
)

nights = Table(
    "nights",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("token", Text, nullable=False, unique=True),  # the secret in its link
    Column("host_id", ForeignKey("visitors.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("steering", JSON, nullable=False),
    Column("started_at", UtcDateTime, nullable=False),
)

# One for each person at a night. The host always has one.
seats = Table(
    "seats",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("night_id", ForeignKey("nights.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), nullable=False),
    Column("name", Text, nullable=False),
    UniqueConstraint("visitor_id", "night_id"),
    sqlite_autoincrement=True,  # a stale Remove button must not hit a newcomer
)

votes = Table(
    "votes",
    metadata,
    Column("seat_id", ForeignKey("seats.id", ondelete="CASCADE"), primary_key=True),
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
    Column("is_for", Boolean, primary_key=True),  # false for a veto: "Not tonight"
)

winners = Table(
    "winners",
    metadata,
    Column("night_id", ForeignKey("nights.id", ondelete="CASCADE"), primary_key=True),
    Column("movie_id", ForeignKey("movies.id"), nullable=False),
    Column("vote_count", Integer, nullable=False),
    Column("was_tied", Boolean, nullable=False),
)

# The last steered and unsteered picks that a visitor saw on a day.
shown_picks = Table(
    "shown_picks",
    metadata,
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("is_steered", Boolean, primary_key=True),
    Column("movie_ids", JSON, nullable=False),
    Column("made_from", Text, nullable=False),  # a digest of all they had said, or empty
)

# The Atom feed's entries, which must not change once a reader has them.
weekly_fives = Table(
    "weekly_fives",
    metadata,
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), primary_key=True),
    Column("week", Date, primary_key=True),  # its Monday
    Column("made_at", UtcDateTime, nullable=False),
    Column("movie_ids", JSON, nullable=False),
    Column("picks", JSON, nullable=False),  # as they were worded then
)

# Films that a visitor set out to watch, until they say how it was.
viewings = Table(
    "viewings",
    metadata,
    Column("visitor_id", ForeignKey("visitors.id", ondelete="CASCADE"), primary_key=True),
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
    Column("started_at", UtcDateTime, nullable=False),
)

# The household's Jellyfin and Plex. Only the admin supplies an address.
media_servers = Table(
    "media_servers",
    metadata,
    Column("service", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("browser_address", Text),  # for links, if browsers reach it by another
    Column("server_id", Text, nullable=False),
    Column("name", Text, nullable=False),
)

# A member's account at another service.
connections = Table(
    "connections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("member_id", ForeignKey("visitors.id", ondelete="CASCADE"), nullable=False),
    Column("service", Text, nullable=False),
    Column("device_id", Text, nullable=False),  # what the service knows this connection by
    Column("handshake", JSON(none_as_null=True)),  # while the member is yet to approve it
    Column("account_id", Text),
    Column("account_name", Text),
    Column("token", Text),
    Column("owns_server", Boolean),
    Column("import_id", ForeignKey("imports.id", ondelete="SET NULL")),  # holds its rows
    UniqueConstraint("member_id", "service"),
    sqlite_autoincrement=True,  # a sync that outlives its connection must not hit a newer one
)

# The films that a connection's account may see on its media server.
library_items = Table(
    "library_items",
    metadata,
    Column("connection_id", ForeignKey("connections.id", ondelete="CASCADE"), primary_key=True),
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
    Column("item_id", Text, nullable=False),  # the server's own
    Column("poster", Text),  # the server's name for the image, which changes with it
    Column("is_favourite", Boolean, nullable=False),
    Column("min_age", Integer),  # by its certificate there
)

# Films that a media server brought. Each is private unless the catalogue has it otherwise too.
library_films = Table(
    "library_films",
    metadata,
    Column("movie_id", ForeignKey("movies.id"), primary_key=True),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("counter", Text, nullable=False, index=True),
    Column("expires_at", UtcDateTime, nullable=False, index=True),
    sqlite_autoincrement=True,  # giving an attempt back must not hit a newer one
)

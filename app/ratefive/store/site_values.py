"""The few values that describe the site as a whole."""

from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Integer, Text, cast, delete, insert, select

from ratefive.store.tables import site_values


class Name(StrEnum):
    ACTIVE_DATA_SET = "active_data_set"
    FETCHABLE_DATA_SET = "fetchable_data_set"  # the starter's or a release's name, if it is one
    CATALOGUE_REVISION = "catalogue_revision"  # tells workers that their search index is stale
    FILMS_REVISION = "films_revision"  # and that the films which they keep at hand are
    ADMIN_PASSWORD_HASH = "admin_password_hash"
    ADMISSION = "admission"
    ADMIN_SIGN_OUTS = "admin_sign_outs"
    KEPT_SETTINGS = "kept_settings"
    LAST_OUTDATED_SNAPSHOT = "last_outdated_snapshot"  # films or facts have changed since
    LABELS_DIGEST = "labels_digest"  # of the labels that the films have
    HAS_LABELLED_ADDITIONS = "has_labelled_additions"  # the films that come with the starter
    POSTERS = "posters"
    CONTACT = "contact"
    LOOK_UPS = "look_ups"
    WEEKLY_UPDATE = "weekly_update"
    UPDATE_ASKED_FOR = "update_asked_for"
    UPDATE_STARTED_AT = "update_started_at"  # Unix seconds
    LONG_TAIL = "long_tail"  # an update has left films to describe
    PUBLISHING_ASKED = "publishing_asked"
    PUBLISHING_DONE = "publishing_done"
    UPDATE_RESUMPTIONS = "update_resumptions"
    LIBRARY_REVISION = "library_revision"  # tells workers that someone's library has changed
    GUESTS_LIBRARY = "guests_library"  # the id of the connection whose library guests see
    SEERR_ADDRESS = "seerr_address"
    LETTERBOXD = "letterboxd"  # whether members' public feeds may be fetched


# Built once: every request runs it, and building a query takes longer than running it.
_ALL = select(site_values)
ACTIVE_DATA_SET_ID = (
    select(cast(cast(site_values.c.value, Text), Integer))
    .where(site_values.c.name == Name.ACTIVE_DATA_SET)
    .scalar_subquery()
)


def get(connection: Connection, name: Name) -> Any:
    return get_all(connection).get(name)


def get_all(connection: Connection) -> dict[str, Any]:
    return {row.name: row.value for row in connection.execute(_ALL).all()}


def put(connection: Connection, name: Name, value: object) -> None:
    connection.execute(delete(site_values).where(site_values.c.name == name))
    connection.execute(insert(site_values).values(name=name, value=value))


def count_up(connection: Connection, name: Name) -> None:
    put(connection, name, (get(connection, name) or 0) + 1)

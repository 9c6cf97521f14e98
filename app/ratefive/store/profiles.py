"""What visitors say about themselves."""

from sqlalchemy import Connection, delete, insert, select

from ratefive.domain.profiles import NOBODY, Profile
from ratefive.store.tables import profiles
from ratefive.store.visitors import find_or_create, id_of


def of(connection: Connection, key: str) -> Profile:
    query = select(profiles.c.age, profiles.c.gender, profiles.c.occupation)
    row = connection.execute(query.where(profiles.c.visitor_id == id_of(key))).first()
    return Profile(*row) if row else NOBODY


def put(connection: Connection, key: str, profile: Profile, import_id: int | None = None) -> None:
    connection.execute(delete(profiles).where(profiles.c.visitor_id == id_of(key)))
    if profile:
        visitor_id = find_or_create(connection, key)
        connection.execute(
            insert(profiles).values(visitor_id=visitor_id, import_id=import_id, **vars(profile))
        )

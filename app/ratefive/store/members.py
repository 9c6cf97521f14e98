"""Members, and the sessions in which they are signed in."""

from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from ratefive.store.tables import api_tokens, members, proxy_names, sessions, visitors

MOST_SESSIONS = 20  # a lost cookie never signs out, so a member's oldest sessions are ended


@dataclass(frozen=True)
class Member:
    id: int  # as a visitor
    name: str
    key: str = field(repr=False)
    password_hash: str = field(repr=False)  # empty if only a proxy signs them in

    @property
    def has_password(self) -> bool:
        return bool(self.password_hash)


def with_id(connection: Connection, visitor_id: int) -> Member | None:
    return _find(connection, members.c.visitor_id == visitor_id)


def named(connection: Connection, folded_name: str) -> Member | None:
    return _find(connection, members.c.folded_name == folded_name)


def in_session(connection: Connection, token_hash: str) -> Member | None:
    holder = select(sessions.c.member_id).filter_by(token_hash=token_hash).scalar_subquery()
    return _find(connection, members.c.visitor_id == holder)


def with_proxy_name(connection: Connection, proxy_name: str) -> Member | None:
    holder = select(proxy_names.c.member_id).filter_by(name=proxy_name).scalar_subquery()
    return _find(connection, members.c.visitor_id == holder)


def add(
    connection: Connection, visitor_id: int, name: str, folded_name: str, password_hash: str
) -> None:
    connection.execute(
        insert(members).values(
            visitor_id=visitor_id, name=name, folded_name=folded_name, password_hash=password_hash
        )
    )


def set_password(connection: Connection, member_id: int, password_hash: str) -> None:
    """Ends the member's sessions and API tokens, which whoever knew the old one could make."""
    member = update(members).filter_by(visitor_id=member_id)
    connection.execute(member.values(password_hash=password_hash))
    connection.execute(delete(sessions).filter_by(member_id=member_id))
    connection.execute(delete(api_tokens).filter_by(member_id=member_id))


def add_session(connection: Connection, member_id: int, token_hash: str) -> None:
    connection.execute(insert(sessions).values(member_id=member_id, token_hash=token_hash))
    theirs = select(sessions.c.id).filter_by(member_id=member_id).order_by(sessions.c.id.desc())
    connection.execute(delete(sessions).where(sessions.c.id.in_(theirs.offset(MOST_SESSIONS))))


def delete_session(connection: Connection, token_hash: str) -> None:
    connection.execute(delete(sessions).filter_by(token_hash=token_hash))


def _find(connection: Connection, condition: ColumnElement[bool]) -> Member | None:
    query = select(visitors.c.id, members.c.name, visitors.c.key, members.c.password_hash)
    row = connection.execute(query.join_from(members, visitors).where(condition)).one_or_none()
    return Member(*row) if row else None

"""Members' API tokens, of which only the hashes are kept."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, insert, select

from ratefive.store.tables import LARGEST_ID, api_tokens


@dataclass(frozen=True)
class ApiToken:
    id: int
    name: str
    created_at: datetime


def of_member(connection: Connection, member_id: int) -> list[ApiToken]:
    """The newest first."""
    query = select(api_tokens.c.id, api_tokens.c.name, api_tokens.c.created_at)
    theirs = query.filter_by(member_id=member_id).order_by(api_tokens.c.id.desc())
    return [ApiToken(*row) for row in connection.execute(theirs)]


def holder_id(connection: Connection, token_hash: str) -> int | None:
    query = select(api_tokens.c.member_id).filter_by(token_hash=token_hash)
    found: int | None = connection.scalar(query)
    return found


def add(connection: Connection, member_id: int, name: str, token_hash: str) -> None:
    connection.execute(
        insert(api_tokens).values(
            member_id=member_id, name=name, token_hash=token_hash, created_at=datetime.now(UTC)
        )
    )


def remove(connection: Connection, member_id: int, token_id: int) -> None:
    if token_id <= LARGEST_ID:
        connection.execute(delete(api_tokens).filter_by(member_id=member_id, id=token_id))

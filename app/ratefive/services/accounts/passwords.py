"""Members' passwords. Only a salted scrypt hash is kept."""

import hashlib
import secrets
import unicodedata

from werkzeug.security import check_password_hash, generate_password_hash

from ratefive.domain.errors import BadInputError

SHORTEST_PASSWORD = 8
NONE = ""  # in place of a hash: no password is right
UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"  # to be read out or copied by hand


def check_length(password: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise BadInputError(f"The password needs at least {SHORTEST_PASSWORD} characters.")


def hashed(password: str) -> str:
    check_length(password)
    return generate_password_hash(_normal(password))


def is_right(password: str, password_hash: str | None) -> bool:
    """It takes as long without a hash, or the wait would tell which names exist."""
    if not password_hash:
        generate_password_hash(_normal(password))
        return False
    return check_password_hash(password_hash, _normal(password))


def made_up() -> str:
    return "-".join("".join(secrets.choice(UNMISTAKABLE) for _ in range(4)) for _ in range(4))


def _normal(password: str) -> str:
    """Keyboards differ in how they encode "é"."""
    return unicodedata.normalize("NFKC", password)


def token_hash(token: str) -> str:
    """A random token can't be guessed, so unlike a password it needs no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()

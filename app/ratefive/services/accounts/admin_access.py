"""The admin's password. There is no default: until one is set, nobody gets in."""

import hmac

from itsdangerous import TimestampSigner
from werkzeug.security import check_password_hash, generate_password_hash

from ratefive.domain.errors import BadInputError, NotAllowedError
from ratefive.services.accounts.passwords import check_length
from ratefive.services.accounts.throttle import password_attempt
from ratefive.services.site import Site
from ratefive.store import site_values
from ratefive.store.site_values import Name

SECONDS_SIGNED_IN = 12 * 3600


def has_password(site: Site) -> bool:
    return _credential(site) is not None


def set_password(site: Site, password: str) -> None:
    check_length(password)
    hashed = generate_password_hash(password)
    with site.database.writing() as connection:
        site_values.put(connection, Name.ADMIN_PASSWORD_HASH, hashed)


def set_first_password(site: Site, password: str) -> str:
    """Replaces no password, even one that is set at the same moment. Returns as `sign_in` does."""
    check_length(password)
    hashed = generate_password_hash(password)
    with site.database.writing() as connection:
        if site_values.get(connection, Name.ADMIN_PASSWORD_HASH):
            raise NotAllowedError("A password has been set already; sign in.")
        site_values.put(connection, Name.ADMIN_PASSWORD_HASH, hashed)
    return _signer(site, hashed).sign("admin").decode()


def sign_in(site: Site, password: str, client: str) -> str:
    """A token for the admin's cookie. A new password or a sign-out ends it early."""
    credential = _credential(site)
    if credential is None:
        raise BadInputError("No admin password is set; run `ratefive passwd`.")
    with password_attempt(site, "admin", client):
        if site.settings.admin_password:
            is_right = hmac.compare_digest(password.encode(), credential.encode())
        else:
            is_right = check_password_hash(credential, password)
        if not is_right:
            raise BadInputError("That isn’t the admin password.")
    return _signer(site, credential).sign("admin").decode()


def is_valid(site: Site, token: str) -> bool:
    credential = _credential(site)
    if credential is None:
        return False
    return _signer(site, credential).validate(token, max_age=SECONDS_SIGNED_IN)


def sign_out_everywhere(site: Site) -> None:
    with site.database.writing() as connection:
        site_values.count_up(connection, Name.ADMIN_SIGN_OUTS)


def _credential(site: Site) -> str | None:
    if site.settings.admin_password:
        return site.settings.admin_password
    with site.database.reading() as connection:
        stored: str | None = site_values.get(connection, Name.ADMIN_PASSWORD_HASH)
        return stored


def _signer(site: Site, credential: str) -> TimestampSigner:
    with site.database.reading() as connection:
        sign_outs = site_values.get(connection, Name.ADMIN_SIGN_OUTS)
    return TimestampSigner(site.secret_key, salt=f"{sign_outs} {credential}")

"""Every setting, declared once with its help text. Each is an environment variable."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, Self

from platformdirs import user_data_path

from ratefive.domain.errors import BadInputError

PREFIX = "RATEFIVE_"
LONGEST_CONTACT = 200


def _folder(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise ValueError("it must be on or off")
    return text.lower() == "on"


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]", text):
        raise ValueError("it must be a number from 0 to 9")
    return int(text)


def _web_address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise ValueError("it must start with https:// or http://")
    return text


def _header_name(text: str) -> str:
    # gunicorn drops a name with an underscore, which would pass for the one with a hyphen.
    if not re.fullmatch(r"[A-Za-z0-9-]+", text):
        raise ValueError("it must be a name such as Remote-User, of letters, digits and hyphens")
    return text


def _networks(text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    networks = tuple(ip_network(each.strip()) for each in text.split(","))
    if any(each.prefixlen == 0 for each in networks):
        raise ValueError("anyone could then sign in as any member, so name only your proxy")
    return networks


def parse_contact(text: str) -> str:
    """It goes into a header."""
    if len(text) > LONGEST_CONTACT or not re.fullmatch(r"https?://[!-~]+|[!-~]+@[!-~]+", text):
        raise ValueError(
            f"it must be an email or web address, in ASCII, of at most {LONGEST_CONTACT} characters"
        )
    return text


def _about(help_text: str, parse: Callable[[str], Any] = str) -> dict[str, Any]:
    return {"help": help_text, "parse": parse}


@dataclass(frozen=True)
class Settings:
    home: Path = field(
        default_factory=lambda: user_data_path("ratefive", appauthor=False),
        metadata=_about("The folder for all state. Default: your user data folder.", _folder),
    )
    database_url: str | None = field(
        default=None,
        repr=False,
        metadata=_about(
            "A `postgresql://` or `sqlite:///` URL. Default: SQLite, in the data folder."
        ),
    )
    admin_password: str | None = field(
        default=None,
        repr=False,
        metadata=_about("The admin's password. It wins over one set with `ratefive passwd`."),
    )
    rate_limits: bool = field(
        default=True,
        metadata=_about("`off` lifts the limits on requests, for benchmarks.", _switch),
    )
    proxies: int = field(
        default=0,
        metadata=_about("How many proxies stand in front. With 0, no header is trusted.", _count),
    )
    sign_in_header: str | None = field(
        default=None,
        metadata=_about("The header in which a proxy names who is signed in.", _header_name),
    )
    sign_in_from: tuple[IPv4Network | IPv6Network, ...] = field(
        default=(),
        metadata=_about("The addresses or networks that may send it, with commas.", _networks),
    )
    movielens_url: str = field(
        default="https://files.grouplens.org/datasets/movielens",
        metadata=_about("Where MovieLens releases are downloaded from.", _web_address),
    )
    wikidata_url: str = field(
        default="https://query.wikidata.org/sparql",
        metadata=_about("Wikidata's query service.", _web_address),
    )
    wikipedia_url: str = field(
        default="https://en.wikipedia.org/w/api.php",
        metadata=_about("The English Wikipedia's Action API.", _web_address),
    )
    plex_url: str = field(
        default="https://plex.tv",
        metadata=_about("Where Plex accounts sign in.", _web_address),
    )
    letterboxd_url: str = field(
        default="https://letterboxd.com",
        metadata=_about("Where members' Letterboxd feeds are fetched from.", _web_address),
    )
    contact: str | None = field(
        default=None,
        metadata=_about(
            "Your email or web address, for Wikimedia: it speeds `enrich`.", parse_contact
        ),
    )

    def __post_init__(self) -> None:
        if bool(self.sign_in_header) != bool(self.sign_in_from):
            raise BadInputError(
                f"Set both {PREFIX}SIGN_IN_HEADER and {PREFIX}SIGN_IN_FROM, or neither: "
                "the header is trusted only from the addresses that you name."
            )

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        values = {}
        for setting in fields(cls):
            name = PREFIX + setting.name.upper()
            if text := environment.get(name):
                try:
                    values[setting.name] = setting.metadata["parse"](text)
                except ValueError as error:
                    raise BadInputError(f"{name} can't be {text!r}: {error}.") from error
        return cls(**values)

    def child_environment(self) -> dict[str, str]:
        """An environment in which a child process opens this same site."""
        return os.environ | {
            f"{PREFIX}HOME": str(self.home),
            f"{PREFIX}DATABASE_URL": self.database_url or "",
            f"{PREFIX}MOVIELENS_URL": self.movielens_url,
            f"{PREFIX}WIKIDATA_URL": self.wikidata_url,
            f"{PREFIX}WIKIPEDIA_URL": self.wikipedia_url,
            f"{PREFIX}PLEX_URL": self.plex_url,
            f"{PREFIX}LETTERBOXD_URL": self.letterboxd_url,
            f"{PREFIX}CONTACT": self.contact or "",
        }


def help_by_variable() -> dict[str, str]:
    return {PREFIX + each.name.upper(): each.metadata["help"] for each in fields(Settings)}

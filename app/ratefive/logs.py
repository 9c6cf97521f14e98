"""The log, on standard error. It holds no secret, and nobody's text can pass for a line of it."""

import logging
import re
import sys
import traceback
from collections.abc import Iterable
from urllib.parse import unquote

from ratefive.settings import Settings

REQUESTS = "ratefive.requests"  # its lines are made of our own words alone
HIDDEN = "[hidden]"

# Keys, cookies and the secrets in private links are longer than this. Names in code are shorter,
# or all in lower case.
_TOKEN = re.compile(r"(?=[a-z_-]{0,64}[0-9A-Z])[\w-]{28,}", re.ASCII)
_PASSWORD_IN_URL = re.compile(r"://[^:/@\s]*:(\S+)@|[?&]password=([^&\s]+)")
# gunicorn ends these with what the client sent, which may be a private link or a cookie.
_GUNICORN_QUOTING = re.compile(r"Invalid request from [^'\"]*|Error handling request")


class _Discretion(logging.Filter):
    """Rewrites each record. A logging call may name more to hide in `extra={"secrets": ...}`."""

    secrets: tuple[str, ...] = ()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == REQUESTS:
            return True
        text = record.getMessage()
        if harmless := _GUNICORN_QUOTING.match(text):
            text = harmless[0]
        if record.exc_info:
            text += "\n" + "".join(traceback.format_exception(*record.exc_info))
        text = _without([*self.secrets, *getattr(record, "secrets", ())], text)
        record.msg = "\n    ".join(map(_printable, text.splitlines()))
        record.args = record.exc_info = record.exc_text = None
        return True


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self.format(record) + "\n")
        except OSError:  # a full disk or a closed pipe must not fail the request
            self.handleError(record)


_discretion = _Discretion()
_handler = _StandardError()
_handler.addFilter(_discretion)
_handler.setFormatter(  # as gunicorn's own lines
    logging.Formatter(
        "[%(asctime)s] [%(process)d] [%(levelname)s] %(message)s", "%Y-%m-%d %H:%M:%S %z"
    )
)


def install(settings: Settings) -> None:
    in_url = _PASSWORD_IN_URL.findall(settings.database_url or "")
    passwords = ["".join(groups) for groups in in_url]
    _discretion.secrets = (settings.admin_password or "", *passwords, *map(unquote, passwords))
    logging.getLogger().addHandler(_handler)
    logging.getLogger("ratefive").setLevel(logging.INFO)
    for name in ("gunicorn.error", "gunicorn.access"):  # they have handlers of their own
        logging.getLogger(name).addFilter(_discretion)
    sys.excepthook = lambda *failure: logging.critical("A fault of ours:", exc_info=failure)


def _without(secrets: Iterable[str], text: str) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, HIDDEN).replace(repr(secret)[1:-1], HIDDEN)
    return _TOKEN.sub(HIDDEN, _PASSWORD_IN_URL.sub(HIDDEN, text))


def _printable(line: str) -> str:
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in line)

"""Makes every form safe to send twice: a repeat gets the first answer, and does nothing.

A repeat has the same page id, address, fields and files as the last form that the browser sent
with success. So "4 stars, Undo, 4 stars" from one page is three forms, and all are carried out.
"""

import base64
import hashlib
import json
import secrets
from contextlib import ExitStack
from http import HTTPStatus

from cryptography.fernet import Fernet, InvalidToken
from flask import Flask, Response, abort, after_this_request, g, request, session
from flask.sessions import session_json_serializer

from ratefive.services.accounts import admin_access, sent_forms
from ratefive.web.context import site, wants_json
from ratefive.web.middleware import proxies

MOST_PAGES = 50  # as many as a tab's history holds
SECONDS_OF_REPLAY = 600  # of an admin's page; after that a repeat is refused


def install(app: Flask) -> None:
    app.before_request(_answer_repeat)
    app.teardown_request(_let_next_form_in)
    app.add_template_global(page_id)
    app.add_template_global(follows_a_form)


def page_id() -> str:
    if "page_id" not in g:
        g.page_id = secrets.token_urlsafe(16)
        session.setdefault("browser", secrets.token_hex(16))  # it outlasts signing in and out
    return str(g.page_id)


def follows_a_form() -> bool:
    """Whether this page may appear between the two taps of a double tap."""
    return bool(session.pop("redirected", False)) or request.method == "POST"


def _answer_repeat() -> Response | None:
    is_form = request.method == "POST" and request.url_rule and "api" not in request.blueprints
    if not is_form or "browser" not in session:
        return None
    fingerprint = _fingerprint()  # before the lock, which a slow upload must not hold
    # An answer may hold a password or a session's token. Only the same form can decrypt it.
    cipher = Fernet(base64.urlsafe_b64encode(fingerprint))
    digest = hashlib.sha256(fingerprint).hexdigest()
    g.sending = ExitStack()
    sent = g.sending.enter_context(sent_forms.held(site(), session["browser"]))
    is_page = digest in sent.answered_with_pages
    if repeated := _replay(cipher, sent.last_answer, is_page=is_page):
        return repeated
    if is_page:  # a reload, or Back, sends these without a tap
        abort(HTTPStatus.CONFLICT, "This form has been sent already, so nothing was done again.")

    @after_this_request
    def remember(response: Response) -> Response:
        if response.status_code >= HTTPStatus.BAD_REQUEST:
            return response
        if response.location:
            session["redirected"] = True
        elif "admin" in request.blueprints:  # an import's question may be asked again
            sent.answered_with_pages = [digest, *sent.answered_with_pages][:MOST_PAGES]
        sent.last_answer = _record(cipher, response)
        return response

    return None


def _let_next_form_in(_error: BaseException | None) -> None:
    if sending := g.pop("sending", None):
        sending.close()


def _fingerprint() -> bytes:
    fields = list(request.form.items(multi=True))
    page = request.form.get("page_id") or secrets.token_hex()  # without one, nothing is a repeat
    sender = proxies.sent_name(site().settings)  # whoever comes next must not get this answer
    form = [page, sender, request.full_path, wants_json(), fields]
    digest = hashlib.sha256(json.dumps(form).encode())
    for name, file in request.files.items(multi=True):
        digest.update(json.dumps([name, file.filename]).encode())
        while chunk := file.read(1 << 20):
            digest.update(chunk)
        file.seek(0)
    return digest.digest()


def _record(cipher: Fernet, response: Response) -> str:
    answer = [response.get_data(), response.status_code, list(response.headers), dict(session)]
    return cipher.encrypt(session_json_serializer.dumps(answer).encode()).decode()


def _replay(cipher: Fernet, record: str, *, is_page: bool) -> Response | None:
    try:
        body, status, headers, cookie = session_json_serializer.loads(
            cipher.decrypt(record, ttl=SECONDS_OF_REPLAY if is_page else None).decode()
        )
    except InvalidToken:
        return None
    if is_page and not admin_access.is_valid(site(), cookie.get("admin", "")):
        return None  # the answer may show a password
    # A browser drops the first answer when it sends the form again, and the cookie with it.
    session.clear()
    session.update(cookie)
    return Response(body, status, headers)

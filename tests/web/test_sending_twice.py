"""Every form is safe to send twice. Routes and forms are discovered, so new ones are covered."""

import io
import os
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from flask import redirect

from ratefive.services.accounts import sent_forms
from ratefive.services.jobs import runner
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.accounts import (
    PASSWORD,
    cookie_of,
    is_member,
    rated,
    send,
    sign_up,
    with_copied_cookie,
)
from tests.support.crawling import Page, forms_within_reach
from tests.support.forms import post, sign_in_as_admin
from tests.support.pages import film, press_undo, rate
from tests.support.processes import ADMIN_PASSWORD, serving
from tests.support.visiting import Visitor

pytestmark = pytest.mark.usefixtures("quick_hashes")

TABLE = b"Title,Year,Rating\nFilm 7,,4.5\nFilm 8,,3.5\n"


def upload(name="ratings.csv", data=TABLE):
    return io.BytesIO(data), name


def answer(response):
    return response.status_code, response.location, response.text


def secret_in(response):
    return re.search(r'class="secret">([^<]+)', response.text)[1]


def test_every_route_that_takes_a_form_runs_once(camps_app, client):
    ran = []

    def view(**_values):
        ran.append(len(ran))
        return redirect(f"/{len(ran)}", 303)

    fields = Page(sign_in_as_admin(client), "/sign-in").form("/sign-in").fields
    rules = [
        rule
        for rule in camps_app.url_map.iter_rules()
        if "POST" in rule.methods and not rule.rule.startswith("/api/")
    ]
    assert len(rules) > 30
    for number, rule in enumerate(rules, 1):
        camps_app.view_functions[rule.endpoint] = view
        address = re.sub(r"<[^>]+>", "1", rule.rule)
        locations = [client.post(address, data=fields).location for _ in range(2)]
        assert locations == [f"/{number}"] * 2, rule


def a_guest(client):
    sign_up(client.application.test_client(), "Ann")
    rate(client, dict.fromkeys(range(1, 6), 5))
    post(client, "/import", file=upload())
    post(client, "/export/lists/renew")
    night = post(client, "/nights", name="Bo").location
    post(client.application.test_client(), f"{night}/join", name="Cy")
    return "/", night


def a_member_with_an_invitation(client):
    sign_up(client, "Ann")
    return "/", post(client.application.test_client(), "/nights", name="Bo").location


def the_admin(client):
    sign_up(client.application.test_client(), "Ann")
    sign_in_as_admin(client)
    return ("/admin/",)


def typed(endpoint, name):
    if name == "name":
        return "Ann" if endpoint.endswith("sign_in") else "Dee"
    if "password" in name:
        return ADMIN_PASSWORD if endpoint.startswith("admin") else PASSWORD
    return upload(f"{name}.csv")


@pytest.mark.parametrize("person", [a_guest, a_member_with_an_invitation, the_admin])
def test_every_form_within_reach_changes_nothing_the_second_time(camps_home, monkeypatch, person):
    settings = Settings(home=camps_home, admin_password=ADMIN_PASSWORD, rate_limits=False)
    app, started = create_app(settings), []
    monkeypatch.setattr(runner, "start", lambda *job, **_options: started.append(job))
    client = app.test_client()
    forms = forms_within_reach(client, *person(client))
    carried_out = set()
    with (
        closing(sqlite3.connect(camps_home / "ratefive.db")) as database,
        closing(sqlite3.connect(":memory:")) as at_first,
    ):
        database.backup(at_first)
        for endpoint, form in forms.items():
            at_first.backup(database)

            def tap(browser, endpoint=endpoint, form=form):
                response = form.send(browser, **{n: typed(endpoint, n) for n in form.blanks})
                return answer(response), list(database.iterdump()), len(started)

            browser = with_copied_cookie(client)
            first = tap(browser)
            if first[0][0] < 400:
                carried_out.add(endpoint)
                assert tap(browser) == first, f"{endpoint}, with the first answer's cookie"
                assert tap(with_copied_cookie(client)) == first, f"{endpoint}, without it"
    app.extensions["site"].database.close()
    assert len(carried_out) > 10
    assert len(forms) - len(carried_out) < 5, "few forms need more than `typed` knows"


@pytest.mark.parametrize("path", ["/account/sign-up", "/account/password"])
def test_a_browser_that_dropped_the_first_answer_is_signed_in_by_the_second(client, path):
    rate(client, {1: 5})
    if path.endswith("password"):
        sign_up(client, "Ann")
    form = Page(client, "/account").form(path)
    for browser in (with_copied_cookie(client), client):
        form.send(browser, name="Ann", password=PASSWORD, new_password="another password")
    assert is_member(client)
    assert rated(client) == {film(client, 1)}


def test_an_old_page_can_send_another_answer_or_the_same_after_an_undo(client):
    form = Page(client, f"/films/{film(client, 1)}").form("/rate")
    form.send(client, stars=4)
    press_undo(client, client.get("/"))
    assert rated(client) == set()
    for stars in (4, 2, 4):
        form.send(client, stars=stars)
        assert f"{stars} stars" in client.get("/").text
    assert rated(client) == {film(client, 1)}


def test_another_file_under_the_same_name_is_no_repeat(client):
    form = Page(client, "/import").form("/import")
    for number in (1, 2):
        form.send(client, file=upload(data=f"imdbId,Rating10\ntt900000{number},9\n".encode()))
    assert rated(client) == {film(client, 1), film(client, 2)}


def test_going_back_to_an_imports_question_asks_it_again(client):
    form = Page(client, "/import").form("/import")
    for _ in range(2):
        question = form.send(client, file=upload(data=b"Title,Status\nFilm 7,Pondering\n"))
        assert (question.status_code, "Pondering" in question.text) == (200, True)
        rate(client, {1: 5})


def test_a_refused_form_can_be_sent_again(client):
    form = Page(client, "/sign-in").form("/sign-in")
    assert form.send(client, name="Ann", password=PASSWORD).status_code == 422
    sign_up(client.application.test_client(), "Ann")
    assert form.send(client, name="Ann", password=PASSWORD).status_code == 303


def test_the_next_person_cannot_replay_a_sign_in(client):
    sign_up(client.application.test_client(), "Ann")
    form = Page(client, "/sign-in").form("/sign-in")
    form.send(client, name="Ann", password=PASSWORD)
    send(client, "/sign-out")
    assert form.send(client, name="Ann", password=PASSWORD).status_code == 400
    assert not is_member(client)


def test_a_password_is_reset_once_and_never_stored_readably(client, camps_home):
    ann = sign_up(client.application.test_client(), "Ann")
    form = Page(sign_in_as_admin(client), "/admin/visitors/1").form("/password")
    password = secret_in(form.send(client))
    assert secret_in(form.send(client)) == password
    kept = [path.read_text() for path in (camps_home / sent_forms.FOLDER).iterdir()]
    assert len(kept) == 2
    for secret in (password, form.fields["page_id"], cookie_of(ann).value):
        assert secret not in "".join(kept)

    rate(client, {1: 5})
    later = form.send(client)
    assert later.status_code == 409
    assert password not in later.text
    assert send(ann, "/sign-in", name="Ann", password=password).status_code == 303


def test_a_reload_shows_no_password_once_the_admin_has_signed_out(client):
    sign_up(client.application.test_client(), "Ann")
    form = Page(sign_in_as_admin(client), "/admin/visitors/1").form("/password")
    password = secret_in(form.send(client))
    Page(elsewhere := sign_in_as_admin(client.application.test_client()), "/admin/").form(
        "/sign-out"
    ).send(elsewhere)
    assert password not in form.send(client).text


def test_a_form_sent_to_several_workers_at_once_is_carried_out_once(camps_home):
    with serving(camps_home) as server:
        host = Visitor(server.url)
        fields = dict(re.findall(r'"hidden" name="(\w+)" value="(.*?)"', host.get("/nights").text))

        def start_night(_):
            with Visitor(server.url) as tap:
                tap.cookies.update(host.cookies)
                return tap.post("/nights", data=fields | {"name": "Bo"}).headers["Location"]

        with ThreadPoolExecutor(8) as pool:
            assert len(set(pool.map(start_night, range(8)))) == 1


def test_only_the_newest_browsers_of_the_last_day_are_kept(empty_site, monkeypatch):
    folder = empty_site.settings.home / sent_forms.FOLDER
    for hours in (1, 2, 25):
        with sent_forms.held(empty_site, str(hours)):
            pass
        os.utime(folder / str(hours), (0, time.time() - hours * 3600))
    sent_forms.sweep(empty_site)
    assert {path.name for path in folder.iterdir()} == {"1", "2"}
    monkeypatch.setattr(sent_forms, "MOST_BROWSERS", 1)
    sent_forms.sweep(empty_site)
    assert {path.name for path in folder.iterdir()} == {"1"}

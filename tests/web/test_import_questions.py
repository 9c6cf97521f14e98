"""A file waits on the server while its owner is asked about it."""

import html
import os
import re
import stat
import time
from io import BytesIO

import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.personal import MOST_BYTES, PersonalRow
from ratefive.formats.personal.own_export import write_export
from ratefive.services.imports import held_files
from ratefive.services.jobs import schedule
from tests.support.forms import post
from tests.support.pages import film, films_on, words_of

TABLE = b"Profile,What\nAnn,Amber (1981)\nBob,Birch (1982)\n"


@pytest.fixture
def site(camps_app):
    return camps_app.extensions["site"]


def upload(client, data=TABLE):
    return post(client, "/import", file=(BytesIO(data), "watched.csv"))


def answer(client, question, choice):
    carried = re.findall(r'name="(ticket|file_name|hint-[^"]+)" value="([^"]*)">', question.text)
    (field,) = re.findall(rf'type="radio" name="([^"]+)" value="{choice}"', question.text)
    fields = {name: html.unescape(value) for name, value in carried} | {field: choice}
    return post(client, "/import/answer", **fields)


def held(site):
    return list((site.settings.home / "held").iterdir())


@pytest.mark.slow
def test_the_file_stays_on_the_server_until_the_last_answer(client, site):
    question = upload(client, TABLE + b"\n" * 500_000)
    assert len(question.data) < 20_000
    assert [stat.S_IMODE(path.stat().st_mode) for path in held(site)] == [0o600]
    assert answer(client, answer(client, question, "what"), "bob").location == "/picks"
    assert films_on(client.get("/ratings?list=seen"), "row") == [film(client, 2)]
    assert held(site) == []


def test_an_answer_reaches_neither_another_visitor_s_file_nor_a_later_one(client, camps_app):
    question = upload(client)
    assert answer(camps_app.test_client(), question, "what").status_code == 410
    upload(client, TABLE + b"Cy,Cedar (1983)\n")
    assert "choose it again" in words_of(answer(client, question, "what"))


def test_an_unanswered_file_is_deleted_in_time(client, site):
    question = upload(client)
    long_ago = time.time() - 60 * held_files.MINUTES_HELD - 1
    os.utime(*held(site), (long_ago, long_ago))
    assert answer(client, question, "what").status_code == 410
    schedule.run_due(site, {})
    assert held(site) == []


@pytest.mark.parametrize(("limit", "most"), [("MOST_BYTES_HELD", 100), ("MOST_FILES_HELD", 2)])
def test_the_largest_file_makes_way_when_there_is_no_room(site, monkeypatch, limit, most):
    monkeypatch.setattr(held_files, limit, most)
    sizes = {"ann": 10, "bob": 80, "cy": 50}
    tickets = {name: held_files.hold(site, name, bytes(size)) for name, size in sizes.items()}
    assert [name for name in sizes if held_files.fetch(site, name, tickets[name])] == ["ann", "cy"]


def test_our_own_export_may_be_larger_than_any_other_upload(client):
    export = write_export([PersonalRow(1, "Amber", Kind.RATED, 4, 1981)]) + b" " * MOST_BYTES
    assert upload(client, export).location == "/picks"


def test_a_file_goes_with_the_account_and_not_at_a_wrong_password(client, site):
    post(client, "/account/sign-up", name="Ann", password="a long password")
    upload(client)
    post(client, "/account/delete", password="a wrong guess")
    assert len(held(site)) == 1
    post(client, "/account/delete", password="a long password")
    assert held(site) == []

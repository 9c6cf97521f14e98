from contextlib import suppress

import pytest

from ratefive.domain.errors import BadInputError, TooManyAttemptsError
from ratefive.services.accounts import accounts, passwords, throttle
from ratefive.services.imports.importing import import_file
from ratefive.services.nights import membership
from ratefive.services.ratings import entries
from ratefive.store.merging import owner_columns
from tests.support.accounts import PASSWORD
from tests.support.data_sets import film_id

HOME = "192.0.2.1"


@pytest.fixture
def site(camps_site, quick_hashes):
    return camps_site


def join(site, name):
    return accounts.member_in_session(site, accounts.sign_up(site, name, name, PASSWORD, HOME))


def guess(site, name, client=HOME):
    with pytest.raises(BadInputError, match="don’t go together"):
        accounts.sign_in(site, name, "a wrong guess", client)


def stored_bytes(site):
    return b"".join(path.read_bytes() for path in site.settings.home.glob("ratefive.db*"))


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("Zoë", "ZOE\u0308"),
        ("Strauß", "STRAUSS"),
        ("Ann Lee", " ann\u00a0 lee "),
        ("Ann", "\uff21n\u200bn"),
    ],
)
def test_names_that_read_alike_are_one_name(site, name, twin):
    member = join(site, name)
    with pytest.raises(BadInputError, match="is taken"):
        join(site, twin)
    assert accounts.member_in_session(site, accounts.sign_in(site, twin, PASSWORD, HOME)) == member


def test_a_password_is_the_same_in_any_unicode_form(site):
    accounts.sign_up(site, "guest", "Ann", "café au lait", HOME)
    assert accounts.sign_in(site, "Ann", "cafe\u0301 au lait", HOME)


@pytest.mark.sqlite
def test_no_password_or_token_is_stored(camps_site):
    token = accounts.sign_up(camps_site, "guest", "Ann", PASSWORD, HOME)
    guess(camps_site, PASSWORD)  # typed into the wrong box
    stored = stored_bytes(camps_site)
    assert b"scrypt:32768:8:1$" in stored
    assert PASSWORD.encode() not in stored
    assert token.encode() not in stored


def test_an_unknown_name_costs_a_hash_too(site, monkeypatch):
    hashed = []
    monkeypatch.setattr(passwords, "generate_password_hash", hashed.append)
    guess(site, "Nobody")
    assert hashed == ["a wrong guess"]


@pytest.mark.parametrize("name", ["Ann", "Nobody"])
def test_guesses_at_a_name_are_paused_whatever_ones_own_account_does(site, name):
    join(site, "Ann")
    join(site, "Bob")
    for attempt in range(throttle.WRONG_PASSWORDS):
        guess(site, name.upper() if attempt % 2 else name)
        accounts.sign_in(site, "Bob", PASSWORD, HOME)
    with pytest.raises(TooManyAttemptsError):
        accounts.sign_in(site, name, PASSWORD, HOME)
    assert accounts.sign_in(site, "Ann", PASSWORD, "192.0.2.2")


def test_one_client_cannot_go_from_name_to_name(site, monkeypatch):
    monkeypatch.setattr(throttle, "WRONG_PASSWORDS_BY_CLIENT", 3)
    join(site, "Bob")
    for name in ("Ann", "Cy", "Di"):
        accounts.sign_in(site, "Bob", PASSWORD, HOME)
        guess(site, name)
    with pytest.raises(TooManyAttemptsError):
        guess(site, "Ed")


def test_many_clients_cannot_share_out_one_name(site, monkeypatch):
    monkeypatch.setattr(throttle, "WRONG_PASSWORDS_BY_ACCOUNT", 3)
    for number in range(3):
        guess(site, "Ann", f"192.0.2.{number}")
    with pytest.raises(TooManyAttemptsError):
        guess(site, "Ann", "192.0.2.9")


def test_refused_sign_ups_count_towards_the_limit(site, monkeypatch):
    monkeypatch.setattr(throttle, "SIGN_UPS_BY_CLIENT", 2)
    for _ in range(2):
        with suppress(BadInputError):
            join(site, "Ann")
    with pytest.raises(TooManyAttemptsError, match="sign-ups"):
        join(site, "Bob")


@pytest.mark.sqlite
def test_a_deleted_account_leaves_nothing_in_the_files_and_others_untouched(site):
    leaver, other = join(site, "Quillfeather"), join(site, "Bob")
    for member in (leaver, other):
        entries.rate(site, member.key, film_id(site, 1), 4)
    night = membership.start(site, leaver.key, "Quilly")
    guess(site, leaver.name)
    traces = [leaver.name, "quillfeather", "Quilly", leaver.key, leaver.password_hash, night]
    assert all(trace.encode() in stored_bytes(site) for trace in traces)

    accounts.delete_account(site, leaver, PASSWORD, HOME)

    assert [trace for trace in traces if trace.encode() in stored_bytes(site)] == []
    with site.database.reading() as connection:
        for owner in owner_columns():
            assert connection.execute(owner.table.select().where(owner == leaver.id)).all() == []
    assert len(entries.answers(site, other.key)) == 1


@pytest.mark.sqlite
def test_starting_over_leaves_no_trace_on_disk(site):
    import_file(site, "ann", b"Title,Year,Stars\nA Guilty Pleasure,1999,4.5\n", "mine.csv", {})
    assert b"Guilty Pleasure" in stored_bytes(site)
    entries.start_over(site, "ann")
    assert b"Guilty Pleasure" not in stored_bytes(site)

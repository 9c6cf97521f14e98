from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from ratefive.services.accounts.admission import Admission, admission, set_admission
from ratefive.services.ratings import entries
from ratefive.services.site import RequestSite
from tests.support.accounts import sign_up
from tests.support.forms import csrf_token_in


@pytest.fixture
def transactions(camps_app):
    begun = []
    event.listen(camps_app.extensions["site"].database.engine, "begin", begun.append)
    return begun


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
@pytest.mark.parametrize("is_member", [False, True])
def test_each_rating_takes_at_most_three_and_the_picks_page_two(
    client, transactions, quick_hashes, is_member, accept
):
    if is_member:
        sign_up(client, "Ada")
    form = {"csrf_token": csrf_token_in(client.get("/").text), "stars": 4}
    for film_id in range(1, 7):  # the first stores a guest, and the fifth leads to the picks
        transactions.clear()
        answer = client.post(f"/films/{film_id}/rate", data=form, headers={"Accept": accept})
        assert answer.status_code in (200, 303)
        assert 2 <= len(transactions) <= 3

    for expected in (2, 1):  # a new list is noted as shown
        transactions.clear()
        assert "From your 6 ratings" in client.get("/picks").text
        assert len(transactions) == expected
    assert client.application.extensions["site"].database.engine.pool.checkedout() == 0


def test_a_request_sees_one_state_until_it_writes(camps_site):
    request = RequestSite.of(camps_site)
    assert admission(request) is Admission.OPEN
    set_admission(camps_site, Admission.NO_SIGN_UP)
    entries.rate(camps_site, "ada", 1, 4)
    assert (admission(request), entries.answers(request, "ada")) == (Admission.OPEN, {})

    entries.rate(request, "ada", 2, 4)
    assert admission(request) is Admission.NO_SIGN_UP
    assert list(entries.answers(request, "ada")) == [1, 2]
    request.database.end()


def test_work_that_outlives_a_request_reads_for_itself(camps_site):
    request = RequestSite.of(camps_site)
    admission(request)
    set_admission(camps_site, Admission.NO_SIGN_UP)
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(admission, request).result() is Admission.NO_SIGN_UP

    request.database.end()
    assert admission(request) is Admission.NO_SIGN_UP
    assert camps_site.database.engine.pool.checkedout() == 0

import gzip
import ssl

import pytest
import trustme

from ratefive.domain.connections import ServiceError
from ratefive.outside.sessions import LimitedSession, Limits
from tests.support.stand_ins import Reply, StandIn


def get(stand_in, seconds=30, **options):
    with LimitedSession("Attic", Limits(seconds, megabytes=1)) as session:
        return session.get(stand_in.url, **options)


def replying(reply, **how):
    return StandIn(interfere=lambda request: reply, **how)


@pytest.mark.parametrize("how", [{"delay": 600}, {"trickle": 0.02}])
def test_a_silent_or_trickling_server_is_given_up_on(how):
    with (
        replying(Reply(200, bytes(10_000)), **how).running() as slow,
        pytest.raises(ServiceError, match=r"^Attic takes too long to answer\.$"),
    ):
        get(slow, seconds=0.1)


@pytest.mark.parametrize(("pack", "encoding"), [(bytes, None), (gzip.compress, "gzip")])
def test_the_size_limit_counts_unpacked_bytes(pack, encoding):
    def of_size(size):
        return replying(Reply(200, pack(bytes(size)), headers={"Content-Encoding": encoding}))

    with of_size(10**6).running() as largest:
        assert get(largest).content == bytes(10**6)
    with of_size(10**6 + 1).running() as larger, pytest.raises(ServiceError, match="than 1 MB"):
        get(larger)


def test_a_reply_that_breaks_off_is_not_taken_for_whole():
    with (
        replying(Reply(200, b"half", headers={"Content-Length": "8"})).running() as broken,
        pytest.raises(ServiceError, match="broke off"),
    ):
        get(broken)


def test_https_needs_a_trusted_certificate():
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with replying(Reply(200, b"yes")).running(tls) as secure:
        with pytest.raises(ServiceError, match="HTTPS certificate"):
            get(secure)
        with authority.cert_pem.tempfile() as trusted:
            assert get(secure, verify=trusted).content == b"yes"


@pytest.mark.parametrize("url", ["attic", "http://", "http://[1", "ftp://127.0.0.1"])
def test_a_senseless_address_is_a_plain_error(url):
    with pytest.raises(ServiceError, match="can't be reached"):
        get(StandIn(url))

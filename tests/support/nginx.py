"""A real nginx on loopback, with the configuration that docs/running/proxy.md gives."""

import re
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlencode

import pytest
import trustme

from tests.support.processes import ROOT, free_port, wait_for
from tests.support.visiting import Visitor

PREFIX = "/ratefive"
SIGN_IN_SETTINGS = {"sign_in_header": "Remote-User", "sign_in_from": "127.0.0.1"}
PORTAL_COOKIE = "portal_user"

SITE, INSIDE_SITE, BESIDE_SITE = re.findall(
    r"```nginx\n(.*?)```", (ROOT / "docs" / "running" / "proxy.md").read_text(), re.DOTALL
)
FRAME = """
daemon off;
master_process off;  # so that it keeps its user, who alone can read this folder
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; scgi_temp_path scgi; uwsgi_temp_path uwsgi;
    server {
        listen 127.0.0.1:%d ssl;
        ssl_certificate site.pem;
        ssl_certificate_key site.pem;
        location / { return 418; }
        %s
    }
}
"""


def location(server, prefix=PREFIX, portal=None):
    """The docs' text, with only its ports and its sub-path changed."""
    text = SITE
    if portal:
        text = f"{SITE.rstrip().removesuffix('}')}{INSIDE_SITE}}}\n{BESIDE_SITE}"
    addresses = {
        "http://127.0.0.1:8000": server.url,
        "http://127.0.0.1:9091": portal,
        PREFIX: prefix,
    }
    return re.sub("|".join(addresses), lambda found: addresses[found[0]], text)


@dataclass
class Proxy:
    origin: str
    authority: str  # the file that vouches for its certificate

    def visitor(self, prefix=PREFIX):
        return Visitor(self.origin + prefix, trusting=self.authority)


@contextmanager
def nginx(*locations):
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("Install nginx, such as with `apt install nginx`.")
    port, authority = free_port(), trustme.CA()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        authority.cert_pem.write_to_path(folder / "authority.pem")
        certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        certificate.write_to_path(folder / "site.pem")
        (folder / "nginx.conf").write_text(FRAME % (port, "\n".join(locations)))
        process = subprocess.Popen([program, "-p", name, "-c", "nginx.conf", "-e", "stderr"])

        def is_listening():
            assert process.poll() is None, "nginx has stopped."
            if (folder / "nginx.pid").exists():  # it is written once the port is bound
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    return True
            return False

        try:
            wait_for(is_listening)
            yield Proxy(f"https://127.0.0.1:{port}", str(folder / "authority.pem"))
        finally:
            process.kill()
            process.wait()


class _Portal(BaseHTTPRequestHandler):
    """Authelia's endpoint for nginx. In place of its session, a cookie holds the name."""

    def do_GET(self):
        wanted = self.headers["X-Original-URL"]
        user = SimpleCookie(self.headers["Cookie"] or "").get(PORTAL_COOKIE)
        if not (
            self.path == "/api/authz/auth-request" and wanted and self.headers["X-Original-Method"]
        ):
            self.send_response_only(400)
        elif user:
            self.send_response_only(200)
            self.send_header("Remote-User", unquote(user.value, "latin-1"))
        else:
            self.send_response_only(401)
            portal = f"http://127.0.0.1:{self.server.server_port}"
            self.send_header("Location", f"{portal}/?{urlencode({'rd': wanted})}")
        self.end_headers()


@contextmanager
def authelia_stand_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Portal) as portal:
        threading.Thread(target=portal.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{portal.server_port}"
        finally:
            portal.shutdown()

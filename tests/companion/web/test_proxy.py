"""The app behind real nginx with TLS on loopback, set up as the manual says, and as it comes."""

import re
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.web import Web

pytestmark = pytest.mark.live

MANUAL = Path(__file__).parents[3] / "docs" / "web.md"
SONG = "game: notebook\ntitle: Quay\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
_SEND = """async (megabytes) => {
  const { upload } = await import("/static/js/page.js");
  return upload("/album/Ours/upload", new File([new Uint8Array(megabytes << 20)], "bass.wav"));
}"""


@pytest.fixture
def behind_nginx(tmp_path):
    """behind_nginx(change) serves song.txt, with the manual's set-up changed by that function."""
    nginx, openssl = needs.program("nginx", "/usr/sbin/nginx"), needs.program("openssl")
    certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=band.test"
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run([openssl, *certify.split(), *files], cwd=tmp_path, check=True)

    def start(change=lambda server: server):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        web = Web(tmp_path / "music", proxy=f"https://band.test:{port}")
        cleanup.callback(web.close)
        (web.folder / "song.txt").write_text(SONG)
        server = change(re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
        server = server.replace("listen 443", f"listen 127.0.0.1:{port}")
        server = server.replace("127.0.0.1:8440", web.site.addresses.guests[0])
        server = server.replace("/etc/ssl/band", str(tmp_path))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        alone = "daemon off; master_process off; pid nginx.pid; events {}"
        (tmp_path / "nginx.conf").write_text(f"{alone} http {{ {folders} {server} }}")
        process = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        cleanup.enter_context(process)
        cleanup.callback(process.terminate)
        while not (tmp_path / "nginx.pid").exists():
            assert process.poll() is None
            time.sleep(0.02)
        return web

    with ExitStack() as cleanup:
        yield start


def without(*directives):
    return lambda server: re.sub(rf"({'|'.join(directives)}) .*", "", server)


def bandmate(web, visit):
    fields = {"title": "Ours", "players": "Ana, Ben", "titles": "\n".join("ABCDEFGHIJKL")}
    web.client().post("/album/new", json=fields).raise_for_status()
    return visit(web.link("player", "Ours", "Ana"))


def retitled(web, page):
    (web.folder / "song.txt").write_text(SONG.replace("Quay", "Harbour"))
    expect(page).to_have_title(re.compile("Harbour"), timeout=15_000)


def test_the_manuals_set_up_carries_uploads_events_and_sound_but_not_the_owner(behind_nginx, visit):
    web = behind_nginx()
    page = bandmate(web, visit)
    assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
    assert page.evaluate(_SEND, 3)["upload"]

    page.goto(web.link("table", "song.txt"))
    retitled(web, page)
    with page.expect_response("**/plays/*") as second_window:
        page.locator("#play").click()
    assert second_window.value.ok
    assert page.goto(f"{web.site.addresses.proxy}/?key={web.site.keys.owner.key}").status == 403


def test_nginx_as_it_comes_gets_a_secure_cookie_and_its_refusals_are_explained(behind_nginx, visit):
    web = behind_nginx(without("client_max_body_size", "proxy_(?!pass)\\w+"))
    page = bandmate(web, visit)
    assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
    page.evaluate(_SEND, 2)
    expect(page.locator("#toasts")).to_contain_text("larger than the host's connection")
    web.stop()
    expect(page.locator("#trouble")).to_contain_text("not answering")
    page.evaluate(_SEND, 0)
    expect(page.locator("#toasts")).to_contain_text("did not answer")


def test_changes_show_through_a_proxy_that_holds_events_back(behind_nginx, visit):
    holding = "proxy_ignore_headers X-Accel-Buffering; proxy_pass"
    web = behind_nginx(lambda server: server.replace("proxy_pass", holding))
    page = visit(web.link("table", "song.txt"))
    retitled(web, page)
    expect(page.locator("#toasts")).to_contain_text("holds live updates back")

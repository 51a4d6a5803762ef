"""The web app on a loopback port, with clients and a real Chromium. conftest.py lends these out."""

import threading
from contextlib import ExitStack

import httpx
import pytest

from tests import needs

SIZES = {"phone": (360, 740), "laptop": (1366, 768), "projector": (1920, 1080)}
UNUSED_FEATURES = (
    # Chromium's own address bar is a web page too, which costs a second for every window.
    *("InitialWebUI", "PreloadTopChromeWebUI"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    # This list takes the place of Playwright's, which has these.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PreconnectToSearch", "AimEnabled"),
    *("LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
)
_CAUGHT_UP = """async (revision) => {
  const page = await import("/static/js/page.js");
  for (let tries = 0; page.state.revision !== revision; tries++) {
    if (tries > 3000) throw new Error("The page did not catch up.");
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}"""


def caught_up(page, revision):
    """Wait until a page has drawn this revision."""
    page.evaluate(_CAUGHT_UP, revision)


class Web:
    """A server on a thread of this process."""

    def __init__(self, folder, share=False, proxy=None):
        folder.mkdir(exist_ok=True)
        self.folder, self._options, self._port, self._clients = (
            folder,
            (share, proxy),
            0,
            ExitStack(),
        )
        self.start()

    def start(self):
        """Start or, after `stop`, start again on the same port."""
        from companion.web.addresses import open_sockets
        from companion.web.server import Server
        from companion.web.site import Site

        sockets, addresses = open_sockets(("127.0.0.1", self._port), *self._options)
        self.site, self._port = Site(self.folder, addresses), addresses.owner_port
        self.origin, self._server = f"http://{addresses.owner}", Server(self.site)
        self._thread = threading.Thread(target=self._server.serve_on, args=(sockets,), daemon=True)
        self._thread.start()

    def stop(self):
        self._server.stop()
        self._thread.join(30)

    def link(self, role="owner", item=None, player=None):
        """The address of a link. The roles are owner, player, table and join."""
        from companion.web.keys import Access

        return self.site.url(self.site.keys.issue(Access(role), item, player))

    def client(self, role="owner", item=None, player=None, origin=None):
        """An HTTP client that has opened that link. With the role None, it has no key."""
        client = httpx.Client(
            base_url=origin or self.origin, trust_env=False, verify=False, timeout=60
        )
        self._clients.enter_context(client)
        if role:
            assert client.get("/?" + self.link(role, item, player).partition("?")[2]).is_redirect
        return client

    def close(self):
        self._clients.close()
        self.stop()


@pytest.fixture
def web(tmp_path):
    """The app, serving the empty folder `web.folder`."""
    served = Web(tmp_path / "music")
    yield served
    served.close()


@pytest.fixture(scope="module")
def chromium():
    """For a module at a time, since Playwright keeps an event loop running in this thread."""
    program = needs.program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--mute-audio", "--no-proxy-server"]
        flags.append(f"--disable-features={','.join(UNUSED_FEATURES)}")
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """visit(link, size="laptop", dark=False) opens a link in a browser with cookies of its own.

    An error in a script, or anything that the content security policy blocks, fails the test.
    """
    contexts, errors = [], []

    def blocked(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def visit(link, size="laptop", dark=False):
        context = chromium.new_context(
            viewport=dict(zip(("width", "height"), SIZES[size], strict=True)),
            color_scheme="dark" if dark else "light",
            has_touch=size == "phone",
            reduced_motion="reduce",
        )
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda trouble: errors.append(str(trouble.error)))
        context.on("console", blocked)
        page = context.new_page()
        page.goto(link)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []

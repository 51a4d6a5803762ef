"""The web app on a loopback port, with clients and a real Chromium. conftest.py lends these out."""

import threading
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import httpx
import pytest

from tests import needs

SIZES = {
    "small": (320, 568),
    "phone": (360, 740),
    "landscape": (740, 360),
    "tablet": (1024, 768),
    "laptop": (1366, 768),
    "projector": (1920, 1080),
}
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

# Playwright tries a click again if nothing can be hit as the button goes down. So for that instant
# nothing can, if the page would ignore the tap. The page's own listeners see the event unchanged.
_PATIENCE = """{
  let taps;
  const sheet = new CSSStyleSheet({ disabled: true });
  sheet.replaceSync("* { pointer-events: none !important }");
  document.adoptedStyleSheets = [sheet];
  const lift = () => { sheet.disabled = true; };
  addEventListener("DOMContentLoaded", async () => {
    if (document.getElementById("state")) taps = await import("/static/js/taps.js");
  });
  addEventListener("pointerdown", (event) => {
    sheet.disabled = !taps?.isTooSoon(event);
    setTimeout(lift);
  }, true);
  document.addEventListener("pointerdown", lift, true);
}"""
_AT_REST = """() => !document.querySelector("[aria-busy=true], #under-way progress")"""
_COUNT_CLICKS = """() => {
  window.clicks = new Set();
  window.countClick ??= (event) => event.isTrusted && clicks.add(event.timeStamp);
  addEventListener("click", countClick, true);
}"""
# The page's clock is moved on and held, so that no test waits for a moment to pass, and a busy
# computer cannot stretch the gap. It then runs on from there.
_HOLD_CLOCK = """(ahead) => {
  if (!window.realNow) {
    window.realNow = Date.now;
    addEventListener("pagehide", () => { // the next page's clock is true again
      const tap = JSON.parse(sessionStorage.getItem("tap"));
      const until = tap?.until - (Date.now() - realNow());
      if (tap) sessionStorage.setItem("tap", JSON.stringify({ ...tap, until }));
    });
  }
  const now = Date.now() + ahead;
  Date.now = () => now;
}"""
_RUN_CLOCK = """(ahead) => {
  const lead = Date.now() + ahead - realNow();
  Date.now = () => realNow() + lead;
  return clicks.size;
}"""
_MOMENT_MS = 550
_LEFT = "left"


def _on_the_same_page(page, script, value):
    """Run a script, unless the first tap has led to another page, which it may do at any moment."""
    try:
        return page.evaluate(f"(value) => window.realNow ? ({script})(value) : '{_LEFT}'", value)
    except Exception as error:
        if "Execution context was destroyed" not in str(error):
            raise
        return _LEFT


def double_tap(control, gap_ms=250):
    """Tap a control's place twice, and check that the second tap did nothing at all.

    The second comes once the first has been answered and drawn, or after the gap if that is later,
    so that it lands on whatever has appeared there. Returns the changes that were sent, as paths.
    """
    page, sent = control.page, []

    def note(request):
        if request.method != "GET":
            sent.append(urlsplit(request.url).path)

    control.click(trial=True)
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.evaluate(_COUNT_CLICKS)
    page.on("request", note)
    page.evaluate(_HOLD_CLOCK, _MOMENT_MS)
    page.mouse.click(x, y)
    page.wait_for_timeout(gap_ms)
    page.wait_for_function(_AT_REST)
    if _on_the_same_page(page, _HOLD_CLOCK, gap_ms) != _LEFT:
        page.mouse.click(x, y)
        clicks = _on_the_same_page(page, _RUN_CLOCK, _MOMENT_MS)
        assert clicks in (1, _LEFT), f"{clicks} of the two taps were taken"
    page.remove_listener("request", note)
    return sent


@contextmanager
def held_saves(page):
    """Hold back every change that the page sends. They go on, in order, when the block ends."""
    held, is_holding = [], True

    def hold(route):
        if is_holding and route.request.method != "GET":
            held.append(route)
        else:
            route.fallback()

    page.route("**/*", hold)
    yield held
    is_holding = False
    for route in held:
        route.fallback()


@contextmanager
def failing_saves(page):
    """Break off every change that the page sends. Wait for the failure inside the block."""
    is_failing = True

    def fail(route):
        if is_failing and route.request.method != "GET":
            route.abort()
        else:
            route.fallback()

    page.route("**/*", fail)
    yield
    is_failing = False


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
        flags.append("--host-resolver-rules=MAP band.test 127.0.0.1")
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
            has_touch=size in ("small", "phone", "landscape"),
            reduced_motion="reduce",
            ignore_https_errors=True,  # a proxy's certificate is the test's own
        )
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.add_init_script(_PATIENCE)
        context.on("weberror", lambda trouble: errors.append(str(trouble.error)))
        context.on("console", blocked)
        page = context.new_page()
        page.goto(link)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []

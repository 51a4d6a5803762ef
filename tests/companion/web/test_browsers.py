"""A short way through every screen in Firefox and WebKit: a move, an edit, an upload and sound."""

import os
import subprocess
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    JavascriptException,
    StaleElementReferenceException,
    TimeoutException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from companion.games.album.folder.store import create, editing
from midi_out.smf.write import midi_bytes
from tests import needs, takes
from tests.companion.games.album.tables import pick, setup
from tests.companion.games.album.tones import write_tone
from tests.recordings import band

pytestmark = pytest.mark.live

SONG = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
_WATCH = """
  window.troubles = [];
  addEventListener("error", (event) => troubles.push(event.message));
  addEventListener("unhandledrejection", (event) => troubles.push(String(event.reason)));
  addEventListener("click", () => { window.wasTapped = true; }, true);
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (when) {
    const isAudible = this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01);
    if (isAudible) this.addEventListener("ended", () => { window.wasHeard = true; });
    start.call(this, when);
  };
"""


def run_beside(cleanup, *command, **options):
    process = cleanup.enter_context(subprocess.Popen(command, **options))
    cleanup.callback(process.terminate)
    return process


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    """The variables that lead to a screen, and to the sound card that an audio clock needs."""
    home = tmp_path_factory.mktemp("desktop")
    variables = {name: value for name, value in os.environ.items() if "XDG_" not in name}
    variables |= {"HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
    with ExitStack() as cleanup:
        sink = ["-n", "--exit-idle-time=-1", "-L", "module-null-sink"]
        sink += ["-L", "module-native-protocol-unix"]
        run_beside(cleanup, needs.program("pulseaudio"), *sink, env=variables)
        screen = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
        xvfb = run_beside(cleanup, needs.program("Xvfb"), *screen, stdout=subprocess.PIPE)
        yield variables | {"DISPLAY": f":{int(xvfb.stdout.readline())}"}


def firefox(desktop):
    options = webdriver.FirefoxOptions()
    options.binary_location = needs.program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    options.set_preference("media.navigator.permission.disabled", True)
    service = webdriver.FirefoxService(needs.program("geckodriver"), env=desktop)
    return webdriver.Firefox(options, service)


def webkit(desktop):
    service = webdriver.WebKitGTKService(needs.program("WebKitWebDriver"), env=desktop)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def until(self, holds):
        passing = (
            ElementClickInterceptedException,
            JavascriptException,
            StaleElementReferenceException,
        )
        try:
            return WebDriverWait(self.driver, 60, 0.1, passing).until(lambda _: holds())
        except TimeoutException:
            said = self.run("return [location.href, window.troubles, document.body.innerText]")
            pytest.fail(f"Waited in vain: {said}")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def open(self, address):
        """Go to a page, once the last is known to have had no error."""
        assert self.run("return window.troubles ?? []") == []
        self.driver.get(address)
        self.arrive()

    def arrive(self):
        self.find("body:not([data-loading])")
        self.run(_WATCH)

    def find(self, selector):
        def shown():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in found if each.is_displayed()), None)

        return self.until(shown)

    def tap(self, selector):
        """Tap until the page takes it, which it does not for a moment after a change."""

        def is_taken():
            control = self.find(selector)
            self.run("window.wasTapped = false")
            self.run("arguments[0].scrollIntoView({ block: 'center' })", control)
            control.click()
            return self.run("return wasTapped")

        self.until(is_taken)

    def choose_file(self, selector, path):
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(str(path))

    def hear(self, selector):
        """Press a button, and wait until a block that is not silent has been played to its end."""
        self.run("window.wasHeard = false")
        self.tap(selector)
        self.until(lambda: self.run("return wasHeard"))


@pytest.fixture(params=[firefox, webkit])
def browser(request, desktop):
    with request.param(desktop) as driver:
        driver.set_window_size(1280, 900)
        yield Browser(driver)


def anas_link(web, game):
    """By another name of this computer, to which the owner's cookie is not sent."""
    return web.link("player", game, "Ana").replace("127.0.0.1", "localhost")


def test_a_short_way_through_every_screen(web, browser, tmp_path):
    game, song, table = (web.folder / name for name in ("game.txt", "song.txt", "class.txt"))
    game.write_text("game: notebook\nseed: 7\ndeal 5H JS\n")
    song.write_text(SONG)
    table.write_text("game: maids\nplayers: Ana, Ben\nseed: 2\n")
    with editing(album := create(web.folder / "Ours", setup(3)).folder) as turn:
        pick(turn, 1)

    browser.open(web.link())
    browser.hear('[data-sound$="song.txt"]')

    browser.open(f"{web.origin}/notebook/game.txt")
    browser.tap("[data-pick=JS]")
    browser.hear('[data-move="JS note 2"]')
    assert "JS note 2" in game.read_text()

    browser.open(f"{web.origin}/song/song.txt")
    browser.find("#staff .engraved")
    browser.find("#words input").send_keys("Down by the harbour wall", Keys.ENTER)
    browser.until(lambda: "Down by the harbour wall" in song.read_text())
    browser.tap("[data-where=browser]")
    browser.hear("#play")

    browser.open(f"{web.origin}/stand/song.txt")
    browser.hear("#play")

    played = takes.with_take(takes.band(), takes.line(takes.HOOK))
    (web.folder / "song take.mid").write_bytes(midi_bytes(played))
    browser.open(f"{web.origin}/take/song take.mid")
    browser.hear("#went-well button")

    browser.open(f"{web.origin}/")
    browser.choose_file("[data-make=demo]", band(bars=8).saved(tmp_path / "Idea.wav"))
    browser.until(lambda: "/demo/" in browser.driver.current_url)
    browser.arrive()
    browser.hear("[data-sound]")

    browser.open(f"{web.origin}/links/class.txt")
    browser.find("main svg")
    browser.open(anas_link(web, "class.txt"))
    browser.tap('[data-draw="0"]')
    browser.until(lambda: "draw mystery" in table.read_text())

    browser.open(anas_link(web, "Ours"))
    browser.tap("[data-card] [data-dialog^=deliver]")
    browser.choose_file("dialog[open] [type=file]", write_tone(tmp_path / "bass.wav", 300))
    browser.tap("dialog[open] .primary")
    browser.until(lambda: list(album.rglob("*.wav")))
    browser.tap("[data-listen=mix]")
    browser.until(lambda: browser.run("return document.querySelector('audio').currentTime > 0"))
    browser.open("about:blank")


def test_firefox_records_what_the_sound_card_plays(web, desktop):
    """The card's output is its microphone, so the backing is in the take, after a real delay."""
    (web.folder / "song.txt").write_text(SONG)
    with firefox(desktop) as driver:
        browser = Browser(driver)
        browser.open(web.link())
        browser.open(f"{web.origin}/song/song.txt#1")
        browser.tap("[data-record]")
        browser.tap("#recorder-record")
        browser.until(lambda: browser.find("#recorder-time").text[-2:] in ("06", "07", "08"))
        browser.tap("#recorder-stop")
        browser.until(lambda: "by the backing" in browser.find("#recorder-news").text)
        browser.tap("#recorder-keep")
        assert "Vocal" in browser.find(".track").text

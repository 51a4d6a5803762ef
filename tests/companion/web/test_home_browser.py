"""Home in a browser, with hasty fingers and a poor connection."""

import pytest
from playwright.sync_api import expect

import companion
from companion.library.bin import in_the_bin
from companion.storage.records import Record
from midi_out.smf.write import midi_bytes
from tests import demos
from tests.web import double_tap, failing_saves, held_saves

pytestmark = pytest.mark.live

_SOUNDING = """async () => {
  const { player } = await import("/static/js/player.js");
  while (!(player.position > 0)) await new Promise((resolve) => setTimeout(resolve, 20));
  return player.seconds;
}"""
_DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) {
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  }
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def midi():
    return midi_bytes(demos.band(bars=8))


def names(web):
    return sorted(path.name for path in web.folder.glob("[!.]*"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drop(page, files):
    page.evaluate(_DROP, [[name, list(content)] for name, content in files.items()])


def leave_by_double_tap(control, address):
    """Tap twice where a control opens another page, and come back from there."""
    page = control.page
    control.click(trial=True)
    box = control.bounding_box()
    for pause in (550, 250):
        page.wait_for_timeout(pause)
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_url(address)
    page.get_by_role("link", name="all your music").click()


def test_a_newcomer_hears_a_song_with_one_tap_and_then_keeps_it(web, visit):
    page = visit(web.link(), "phone")
    button(page, "Hear one first").click()
    expect(button(page, "Play this lucky deal")).to_have_attribute("aria-pressed", "true")
    assert page.evaluate(_SOUNDING) > 60
    double_tap(button(page, "Another"))
    assert names(web) == []
    button(page, "Keep it").click()
    expect(button(page, "Play Lucky Deal")).to_be_visible()
    assert companion.show(web.folder / "Lucky Deal.txt")["finished"]


def test_a_double_tap_does_each_thing_once(web, visit, midi):
    for name in ("Rain", "Snow"):
        (web.folder / f"{name}.txt").write_text("game: song\n")
    page = visit(web.link(), "phone")
    assert double_tap(button(page, "Hear one first")) == []
    assert names(web) == ["Rain.txt", "Snow.txt"]
    assert double_tap(button(page, "Keep it")) == ["/keep"]
    button(page, "More for Rain").click()
    page.get_by_label("Name", exact=True).fill("Sun")
    assert double_tap(button(page, "Rename")) == ["/rename"]
    button(page, "More for Sun").click()
    assert double_tap(button(page, "Duplicate")) == ["/duplicate"]
    for name in ("Sun", "Snow", "Lucky Deal"):
        button(page, f"More for {name}").click()
        assert double_tap(button(page, "Remove")) == ["/remove"]
    assert double_tap(button(page, "Undo")) == ["/restore"]
    button(page, "Bin").click()
    assert double_tap(button(page, "Bring back Snow")) == ["/restore"]
    button(page, "Bin").click()
    assert double_tap(button(page, "Empty the bin")) == []
    assert double_tap(button(page, "Empty the bin").last) == ["/empty"]
    assert (names(web), in_the_bin(web.folder)) == (
        ["Lucky Deal.txt", "Snow.txt", "Sun copy.txt"],
        [],
    )


def test_a_double_tap_brings_in_and_writes_down_once(web, visit, midi):
    page = visit(web.link(), "phone")
    drop(page, {"One.mid": midi, "Two.mid": midi})
    assert set(double_tap(page.get_by_role("button", name="Keep them as demos"))) == {"/bring"}
    button(page, "More for Two").click()
    leave_by_double_tap(button(page, "Make a song of it"), "**/song/Two.txt")
    page.locator("[data-about='Two.txt']").click()
    page.get_by_text("Heard wrongly?").click()
    page.get_by_label("Key", exact=True).fill("E minor")
    assert double_tap(button(page, "Hear it again")) == ["/hear-again"]
    expect(page.locator("[id='cover-Two.txt']")).to_contain_text("E minor")
    assert names(web) == ["One.mid", "Two original.mid", "Two.mid", "Two.txt"]
    assert len(in_the_bin(web.folder)) == 1


def test_a_download_is_taken_back_on_a_phone(web, visit, midi):
    (web.folder / "Rain.txt").write_text("game: song\n")
    (web.folder / "Rain take.mid").write_bytes(midi)
    page = visit(web.link(), "phone")
    button(page, "More for Rain").click()
    with page.expect_download() as download:
        button(page, "All its files").click()
    page.keyboard.press("Escape")
    file = {"name": "Rain.zip", "mimeType": "", "buffer": download.value.path().read_bytes()}
    page.locator("input[data-make=song]").set_input_files(file)
    expect(button(page, "More for Rain 2")).to_be_visible()
    assert names(web) == ["Rain 2 take.mid", "Rain 2.txt", "Rain take.mid", "Rain.txt"]


def test_a_double_tap_starts_one_game(web, visit):
    page = visit(web.link())
    for text in ("Start a song", "Use your own deck", "Copy a paper sheet"):
        leave_by_double_tap(page.get_by_role("button", name=text), "**/notebook/*")
    page.get_by_role("button", name="Play Meter Maids").click()
    leave_by_double_tap(button(page, "Start the game"), "**/*Maids.txt")
    assert len(names(web)) == 4


def test_typing_outlasts_slow_and_failed_saves(web, visit):
    (web.folder / "Rain.txt").write_text("game: song\n")
    page = visit(web.link())
    button(page, "More for Rain").click()
    name = page.get_by_label("Name", exact=True)
    with failing_saves(page):
        name.fill("Night")
        name.press("Enter")
        expect(name).to_have_attribute("data-unsaved", "")
    page.keyboard.press("Escape")
    button(page, "More for Rain").click()
    expect(name).to_be_visible()
    expect(name).to_have_value("Night")
    with held_saves(page):
        name.press("End")
        page.keyboard.type("\n bus\n ho")
        (web.folder / "Snow.txt").write_text("game: song\n")
        expect(page.locator(".cover")).to_have_count(2)
    expect(page.locator("#sheet-title")).to_have_text("Night bus")
    page.keyboard.type("me\n")
    expect(page.locator("#sheet")).to_be_hidden()
    assert names(web) == ["Night bus home.txt", "Snow.txt"]
    assert Record.load(web.folder / "Night bus home.txt").title == "Night bus home"


def test_a_search_outlasts_changes_and_a_reload_and_a_take_is_still_there(web, visit, midi):
    for name in ("Rain", "Snow"):
        (web.folder / f"{name}.txt").write_text("game: song\n")
    (web.folder / "Rain take 2.mid").write_bytes(midi)
    page = visit(web.link(), "small")
    page.get_by_role("searchbox").press_sequentially("rai")
    (web.folder / "Train.txt").write_text("game: song\n")
    expect(page.locator(".cover h3")).to_have_text(["Train", "Rain"])
    page.reload()
    expect(page.locator(".cover h3")).to_have_text(["Train", "Rain"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    with page.expect_download() as fetched:
        button(page, "Download Take 2 of Rain").click()
    assert fetched.value.suggested_filename == "Rain take 2.mid"
    assert fetched.value.path().read_bytes() == midi


def test_each_dropped_file_is_taken_or_named(web, visit, midi):
    page = visit(web.link())
    files = {"Good.mid": midi, "Torn.mid": b"MThd", "Words.pdf": b"%PDF", "Old.txt": b"game: song"}
    drop(page, files)
    page.get_by_role("button", name="Make a song of each").click()
    refused = page.locator("#dropped-files li:has(.refused) bdi")
    expect(refused).to_have_text(["Torn.mid", "Words.pdf"])
    assert names(web) == ["Good original.mid", "Good.txt", "Old.txt"]
    page.keyboard.press("Escape")
    drop(page, {f"Demo {number}.mid": midi for number in range(12)})
    page.get_by_role("button", name="Start an album with them").click()
    assert page.locator("#new-album [type=file]").evaluate("field => field.files.length") == 12


def test_each_file_that_is_dropped_on_a_demo_is_taken_or_named(web, visit, midi):
    (web.folder / "First.mid").write_bytes(midi)
    page = visit(web.link())
    page.get_by_role("link", name="First").click()
    expect(button(page, "Make it a song")).to_be_visible()
    drop(page, {"Second.mid": midi, "Torn.mid": b"MThd", "Third.mid": midi})
    expect(page.locator("#toasts")).to_contain_text("Brought in Second.mid, Third.mid.")
    expect(page.locator("#toasts")).to_contain_text("Torn.mid was not taken.")
    assert names(web) == ["First.mid", "Second.mid", "Third.mid"]

"""The song's screen: from the first card to a downloaded file, and each way of editing."""

import io
import re
import zipfile
from contextlib import contextmanager

import mido
import pytest
from playwright.sync_api import expect

from companion.editor import SongSession
from companion.storage.records import Record
from tests.web import caught_up

SONG = """game: notebook
hook: 3w 4h 5q 5e 4e 2e 1e 3w
themes: H S D D C
style: pop
key: C
form: intro (2), verse (4), chorus (4), outro (2)
verse-chords: C | F | G | C
verse-melody: E4q G4q rh | A4h F4h | G4h rh | C4w
"""


def verse(web):
    return next(
        s for s in SongSession(web.folder / "song.txt").view().sections if s.id == "verse-1"
    )


def form(web):
    return [section.kind for section in SongSession(web.folder / "song.txt").view().sections]


@contextmanager
def saving(page):
    """Wait for the change to be saved and drawn, so that nothing moves under the next step."""
    with page.expect_response(lambda answer: re.search("/(edit|undo|redo)$", answer.url)) as sent:
        yield
    caught_up(page, sent.value.json()["state"]["revision"])
    engraved(page)


def engraved(page):
    expect(page.locator("#staff:not([aria-busy]) .engraved").first).to_be_visible()


def drag(page, locator, right=0, down=0):
    box = locator.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with saving(page):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + right, y + down, steps=2)
        page.mouse.up()


@pytest.fixture
def song(web):
    (web.folder / "song.txt").write_text(SONG)
    return web


@pytest.fixture
def page(song, visit):
    page = visit(song.link())
    page.goto(f"{song.origin}/song/song.txt")
    engraved(page)
    return page


@pytest.mark.live
def test_from_the_first_card_to_a_midi_file_with_an_edited_note_and_a_typed_word(
    web, visit, monkeypatch
):
    monkeypatch.setattr("companion.games.chance.new_seed", lambda: 7)
    page = visit(web.link())
    page.get_by_role("button", name="Start a song").click()
    for turn in range(1, 27):
        expect(page.locator("#summary")).to_contain_text(f"Turn {turn} of")
        page.locator("[data-pick]").first.click()
        page.locator("[data-move]:visible").first.click()
    page.get_by_role("link", name="Open your song").click()
    expect(page.locator("#staff .note").first).to_be_visible()

    path = web.folder / "New Song.txt"
    was = next(s for s in SongSession(path).view().sections if s.kind == "verse").notes[0]
    page.locator("#melody .note").first.focus()
    with saving(page):
        page.keyboard.press("Shift+ArrowUp")
    with saving(page):
        page.get_by_label("Words, line 1").fill("Moon on the hill")
        page.keyboard.press("Enter")
    expect(page.locator("#syllables span").first).to_have_text("Moon")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="MIDI file").click()

    assert download.value.suggested_filename == "New Song.mid"
    events, file = [], mido.MidiFile(download.value.path())
    for track in file.tracks:
        tick = 0
        events += [(tick := tick + message.time, track.name, message) for message in track]
    at, word = next((tick, m.text) for tick, _, m in events if m.type == "lyrics")
    sung = [
        m.note
        for tick, name, m in events
        if name in ("Hook", "Lead") and m.type == "note_on" and m.velocity and abs(tick - at) < 30
    ]
    assert (word.strip(), sung) == ("Moon", [was.midi + 1])


@pytest.mark.live
def test_notes_are_dragged_added_and_deleted_and_undo_survives_a_reload(song, page):
    def tune():
        return [(note.start, note.length, note.pitch) for note in verse(song).notes[:3]]

    notes, grid = page.locator("#melody .note"), page.locator("#melody")
    grid.scroll_into_view_if_needed()
    quarter, row = grid.bounding_box()["width"] / 16, notes.first.bounding_box()["height"]
    drag(page, notes.nth(1), right=quarter, down=-2 * row)
    expect(page.locator("#note-words")).to_have_text("A4, bar 1, beat 3, 1 beat")
    drag(page, notes.nth(1).locator(".end"), right=quarter)
    assert tune() == [(0, 1, "E4"), (2, 2, "A4"), (4, 2, "A4")]
    box = notes.first.bounding_box()
    with saving(page):
        page.mouse.click(box["x"] + 1.2 * quarter, box["y"] - row / 2)
    expect(page.locator("#note-words")).to_contain_text("F4")
    assert tune()[1] == (1, 1, "F4")
    with saving(page):
        page.get_by_role("button", name="Delete the note").click()
    assert tune()[1] == (2, 2, "A4")
    page.reload()
    for button, second in (("Undo", (1, 1, "F4")), ("Redo", (2, 2, "A4"))):
        with saving(page):
            page.get_by_role("button", name=button).click()
        assert tune()[1] == second


@pytest.mark.live
def test_a_note_is_picked_and_dragged_on_the_staff(song, page):
    heads = page.locator("#staff .notehead")
    box = heads.nth(1).bounding_box()
    page.mouse.click(box["x"] + box["width"] + 4, box["y"] - 4)  # a near miss will do
    expect(page.locator("#note-words")).to_have_text("G4, bar 1, beat 2, 1 beat")
    expect(page.locator("#staff .chosen")).to_have_count(1)
    space = heads.nth(0).bounding_box()["y"] - box["y"]  # from E to G
    drag(page, heads.nth(2), down=-space)
    assert [note.pitch for note in verse(song).notes[:4]] == ["E4", "G4", "C5", "F4"]
    with saving(page):
        page.keyboard.press("ArrowDown")
    assert verse(song).notes[2].pitch == "B4"


@pytest.mark.live
def test_a_chord_and_a_take_are_heard_before_they_are_kept(song, page):
    page.get_by_role("button", name="Bar 2: F.").click()
    other = page.locator("[data-chord]").nth(1)
    with page.expect_response(lambda answer: "/try-chord" in answer.url) as heard:
        other.click()
    assert heard.value.ok
    assert (song.folder / "song.txt").read_text() == SONG
    with saving(page):
        page.get_by_role("button", name="Use it").click()
    assert verse(song).chords == ("C", other.get_attribute("data-chord"), "G", "C")

    page.locator("#form").get_by_role("button", name="Chorus").click()
    page.get_by_role("button", name="Other takes").click()
    with page.expect_response(lambda answer: "/try-take" in answer.url) as heard:
        page.get_by_role("button", name="Hear take 3").click()
    assert heard.value.ok
    offered = page.locator(".take-chords").nth(2).locator("li").all_inner_texts()
    page.get_by_role("button", name="Keep take 3").click()
    expect(page.locator("#takes")).to_be_hidden()
    expect(page.locator("#chords button")).to_have_text(offered)
    assert "chorus=3" in Record.load(song.folder / "song.txt").header("take")


@pytest.mark.live
def test_the_form_is_dragged_the_band_is_set_and_the_cursor_follows(song, page):
    blocks = page.locator("#form button")
    drag(page, blocks.nth(2), right=-blocks.nth(1).bounding_box()["width"])
    assert form(song) == ["intro", "chorus", "verse", "outro"]
    with saving(page):
        page.get_by_role("combobox", name="Key").select_option("D major")
    with saving(page):
        page.get_by_role("button", name="Mute Drums").click()
    record = Record.load(song.folder / "song.txt")
    assert (record.header("mix"), verse(song).chords[0]) == ("drums=off", "D")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#staff-cursor")).to_be_visible()
    expect(page.locator("#section-name")).to_contain_text("Verse")


@pytest.mark.live
def test_the_click_that_ends_the_typing_is_not_stale(song, page):
    sent = []
    page.on("request", lambda request: request.url.endswith("/edit") and sent.append(request))
    page.get_by_label("Written by").fill("Ana")
    page.keyboard.press("Enter")
    page.get_by_label("Tempo").fill("77")
    page.get_by_role("button", name="Mute Drums").click()
    expect(page.get_by_role("button", name="Mute Drums")).to_have_attribute("aria-pressed", "true")
    record = Record.load(song.folder / "song.txt")
    assert [record.header(name) for name in ("author", "tempo", "mix")] == [
        "Ana",
        "77",
        "drums=off",
    ]
    assert len(sent) == 3


@pytest.mark.live
def test_a_dropped_midi_file_becomes_a_melody_that_can_be_undone_or_a_new_song(song, page):
    tune = mido.MidiFile(ticks_per_beat=96)
    track = tune.add_track("Melody")
    for pitch in (72, 71, 69, 67, 65, 64, 62, 60):
        track.append(mido.Message("note_on", note=pitch))
        track.append(mido.Message("note_off", note=pitch, time=96))
    tune.save(file=(content := io.BytesIO()))
    drop = """(bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "scale.mid"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, list(content.getvalue()))
    page.get_by_role("button", name="The melody of Verse").click()
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    assert [note.midi for note in verse(song).notes[:8]] == [72, 71, 69, 67, 65, 64, 62, 60]
    page.evaluate(drop, list(content.getvalue()))
    page.get_by_role("button", name="A new song").click()
    expect(page).to_have_url(re.compile("/song/scale.txt"))
    assert Record.load(song.folder / "scale.txt").game == "song"


def test_a_stale_edit_and_a_bad_one_change_nothing(song):
    owner = song.client()
    revision = owner.get("/song/song.txt/state").json()["revision"]
    for status, fields in (
        (409, {"edit": "remove_section", "place": 0, "revision": "old"}),
        (400, {"edit": "remove_section", "place": "first"}),
        (400, {"edit": "remove_section"}),
        (400, {"edit": "keep"}),
        (400, {"edit": "set_note", "section": "verse", "index": 0, "length": 1e308}),
        (400, {"edit": "set_option", "name": "tempo", "value": "fast"}),
        (403, {"edit": "set_option", "name": "style", "value": "../mine.toml"}),
    ):
        answer = owner.post("/song/song.txt/edit", json={"revision": revision, **fields})
        assert answer.status_code == status, fields
    assert (song.folder / "song.txt").read_text() == SONG


def test_stems_are_one_download_and_leave_the_folder_as_it_was(song):
    owner = song.client()
    job = owner.post("/song/song.txt/export", json={"format": "stems"}).json()["job"]
    while "result" not in (answer := owner.get(f"/jobs/{job}").json()):
        assert "progress" in answer
    stems = zipfile.ZipFile(io.BytesIO(owner.get(answer["result"]["download"]).content))
    assert {"song-Bass.mid", "song-Drums.mid"} <= set(stems.namelist())
    assert [path.name for path in song.folder.iterdir()] == ["song.txt"]

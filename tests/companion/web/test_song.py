"""The song's screen: from the first card to a downloaded file, and each way of editing."""

import io
import re
import zipfile

import mido
import pytest
from playwright.sync_api import expect

from companion.editor import SongSession
from companion.storage.records import Record
from companion.web.screens.song.view import performed_between
from generators.music.excerpt import excerpt
from tests.companion.web.song_page import (  # noqa: F401
    SONG,
    drag,
    edit,
    engraved,
    form,
    job_result,
    page_fixture,
    saving,
    song_fixture,
    verse,
)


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
    expect(page.locator("#toasts").get_by_role("button", name="Undo")).to_be_visible()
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
    result = job_result(owner, owner.post("/song/song.txt/export", json={"format": "stems"}))
    stems = zipfile.ZipFile(io.BytesIO(owner.get(result["download"]).content))
    assert {"song-Bass.mid", "song-Drums.mid"} <= set(stems.namelist())
    assert [path.name for path in song.folder.iterdir()] == ["song.txt"]


def test_a_download_says_what_is_muted_and_offers_it(song):
    def tracks(result):
        file = mido.MidiFile(file=io.BytesIO(owner.get(result["download"]).content))
        return {track.name for track in file.tracks}

    owner = song.client()
    edit(owner, "set_option", name="mix", part="melody", value="off")
    without = job_result(owner, owner.post("/song/song.txt/export", json={"format": ".mid"}))
    [notice] = without["notices"]
    assert notice["text"] == "This file is without Melody, which you muted."
    whole = job_result(owner, owner.post(notice["act"], json=notice["fields"]))
    assert tracks(whole) - tracks(without) == {"Hook", "Lead"}
    assert Record.load(song.folder / "song.txt").header("mix") == "melody=off"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("bridge-lyrics: Over the river", "The song has no bridge now."),
        ("mix: banjo=-3", "The pop band plays no banjo"),
        ("chorus-mix: banjo=off", "The pop band plays no banjo"),
        ("length: 4:00", "The length gives way"),
    ],
)
def test_a_notice_names_no_header_and_its_button_puts_it_right(song, lines, words):
    (song.folder / "song.txt").write_text(f"{SONG}{lines}\n")
    owner = song.client()
    [notice] = owner.get("/song/song.txt/state").json()["notices"]
    assert notice["text"].startswith(words)
    assert not re.search(r"\w-\w|line|\.txt", notice["text"])
    [on_the_stand] = owner.get("/stand/song.txt/state").json()["notices"]
    assert (on_the_stand["text"], on_the_stand["go"]) == (notice["text"], "/song/song.txt")
    after = edit(owner, notice["fields"].pop("edit"), **notice["fields"])["state"]["notices"]
    assert words not in str(after)


def test_a_key_that_moves_for_the_singer_is_told_and_can_stay(song):
    owner = song.client()
    [news] = edit(owner, "set_option", name="voice", value="E4-F5")["news"]
    assert news["button"] == "Stay in C major"
    assert verse(song).chords[0] != "C"
    edit(owner, news["fields"].pop("edit"), **news["fields"])
    assert verse(song).chords[0] == "C"


@pytest.mark.live
def test_letters_that_were_guessed_wrongly_are_read_again(web, visit):
    tune = mido.MidiFile(ticks_per_beat=96, charset="cp1250")
    track = tune.add_track("Żal")
    for pitch, word in zip((72, 71, 69, 67) * 2, ("żal ", "la ", "la ", "la ") * 2, strict=True):
        track.append(mido.MetaMessage("lyrics", text=word))
        track.append(mido.Message("note_on", note=pitch))
        track.append(mido.Message("note_off", note=pitch, time=96))
    tune.save(file=(content := io.BytesIO()))
    owner = web.client()
    sent = owner.put("/bring?make=song&name=zal.mid", content=content.getvalue())
    [way_out] = [n for n in job_result(owner, sent)["notices"] if isinstance(n, dict)]
    page = visit(web.link())
    page.goto(web.origin + way_out["go"])
    for language, word in (("Greek", "Ώal"), ("Polish, Czech, Hungarian, Croatian", "żal")):
        page.get_by_label("The words are in").select_option(label=language)
        page.get_by_role("button", name="Read it again").click()
        expect(page.locator("#syllables span").first).to_have_text(word)
        page.get_by_role("button", name="Are the letters wrong?").click()


def test_a_page_is_sent_only_the_sections_that_it_does_not_have(song):
    owner = song.client()
    have = owner.get("/song/song.txt/state").json()["revision"]
    state = edit(owner, "set_note", section="verse-1", index=1, pitch=69, have=have)["state"]
    assert [each and each["id"] for each in state["sections"]] == [None, "verse-1", None, None]
    assert all(owner.get("/song/song.txt/state?have=unknown").json()["sections"])


def test_some_seconds_of_a_song_are_played_as_they_are_in_the_whole(song):
    source = SongSession(song.folder / "song.txt").source
    ticks = [round(source.performance().tick_at(seconds)) for seconds in (7.3, 12.1)]
    whole, part = source.performance(), performed_between(source, 7.3, 12.1)
    notes = [[n for t in excerpt(each, *ticks).tracks for n in t.notes] for each in (whole, part)]
    assert notes[0] == notes[1] != []


def test_a_player_who_is_brought_in_somewhere_can_be_muted_and_unmuted_elsewhere(song):
    (song.folder / "song.txt").write_text(f"{SONG}verse-mix: drums=on\nmix: drums=off\n")
    html = song.client().get("/song/song.txt/state").json()["html"]
    assert 'aria-pressed="true" aria-label="Mute Drums"' in html
    assert "It still plays where you brought it in" in html

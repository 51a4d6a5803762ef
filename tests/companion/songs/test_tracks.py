"""A song's tracks: where they lie, what they follow, and how they sound in an export."""

import math
import shutil
from dataclasses import replace

import mido
import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli import companion
from companion.editor import edited
from companion.exporting import Export
from companion.importing import import_song
from companion.library import filing
from companion.library.items import item_at
from companion.library.packing import parcel_of
from companion.playback.jam.plan import JamPlan
from companion.playback.jam.rendered import RenderedPass
from companion.song_tracks import TrackWishes, add_file
from companion.sources import GameSource
from companion.storage.records import Record
from companion.storage.sound_files import write_audio
from companion.web.screens.song.view import performed_between
from generators.music.chords import ChordChange
from generators.music.directions import NO_DIRECTIONS
from generators.music.errors import CompanionError
from generators.music.excerpt import excerpt, excerpt_of_seconds
from generators.music.meter import QUARTER
from generators.music.performance import Marker, PlayedNote, Track
from generators.songwriting.track_places import silenced_by, start_of
from midi_out.smf.stamps import stamped
from midi_out.smf.write import midi_bytes
from midi_out.synth.render import rendered, rendering
from tests.audio import RATE, during, read_wav
from tests.companion.songs.records import FORMATS, opened
from tests.jamming import take_of

SONG = """game: song
style: pop
key: C
tempo: 120
form: verse (2), chorus (2), verse (2)
verse-chords: C | F
chorus-chords: Am | G
verse-melody: E4h G4h | A4h F4h
chorus-melody: C5h A4h | B4h G4h
"""
"""Each section lasts four seconds."""
BAR = 4 * QUARTER


@pytest.fixture
def song(tmp_path):
    (tmp_path / "Rain.txt").write_text(SONG)
    return tmp_path / "Rain.txt"


def source(song, **flags):
    return opened(Record.load(song), **flags)


def tones(path, *pieces, size=0.1):
    """Write a recording of (seconds, hertz) in turn. At 0 hertz it rests."""
    waves = [np.sin(2 * np.pi * hz * np.arange(round(s * RATE)) / RATE) for s, hz in pieces]
    write_audio(path, [(size * np.concatenate(waves))[None].astype(np.float32)], RATE)
    return path


def sing(song, *pieces, size=0.1, **wishes):
    take = tones(song.with_name("take.wav"), *pieces, size=size)
    return add_file(song, take, TrackWishes(**{"name": "Vocal", "at": "0", **wishes}))


def play(song, *notes, length=6 * BAR, name="Part", jam=None, **wishes):
    """Add a MIDI file of (tick, pitch)."""
    part = Track.of(name, [PlayedNote(tick, tick + 200, pitch, 90, 0) for tick, pitch in notes])
    file = replace(source(song).band_performance(), tracks=(part,), length=length, **(jam or {}))
    song.with_name("part.mid").write_bytes(midi_bytes(file))
    return add_file(song, song.with_name("part.mid"), TrackWishes(**wishes))


def notes(of, name):
    tracks = (track for track in of.performance().tracks if track.name == name)
    return sorted((note.start, note.pitch) for track in tracks for note in track.notes)


def exported(of, name="out.wav", **options):
    Export(of, of.path.with_name(name), synth=True, **options).write()
    return read_wav(of.path.with_name(name))[:, 0]


def pitch(sound, start, stop):
    stretch = during(sound, start, stop)
    return round(np.abs(np.fft.rfft(stretch)).argmax() / (stop - start)) if stretch.any() else 0


def decibels(sound):
    return 10 * np.log10(np.mean(sound**2) + 1e-20)


def run(*words):
    return CliRunner().invoke(companion, list(map(str, words)))


def test_a_vocal_moves_with_its_sections(song):
    sing(song, (4, 300), (4, 500), (4, 700))
    moved = edited(source(song), "move_section", place=2, to=0)
    moved = edited(moved, "remove_section", place=1)
    moved = GameSource(edited(moved, "add_section", place=1, kind="bridge", bars=2).record)
    sound = exported(moved, only=["vocal"])
    assert [pitch(sound, at + 1, at + 3) for at in (0, 4, 8)] == [700, 0, 500]


def test_a_lead_in_goes_with_the_section_that_it_leads_into(song):
    sing(song, (1, 300), (4, 500), at="3")
    sound = exported(edited(source(song), "move_section", place=1, to=2), only=["vocal"])
    assert [pitch(sound, *span) for span in ((3, 4), (7, 8), (9, 11))] == [0, 300, 500]


def test_a_nudge_and_an_excerpt_are_exact(song):
    sing(song, (1, 0), (3, 500), at="chorus")
    nudged = edited(source(song), "nudge_track", name="vocal", seconds=-0.025).performance()
    heard = excerpt(replace(nudged, tracks=()), 2 * BAR, 4 * BAR)
    sound = np.concatenate(list(rendered(heard)), axis=1)[0]
    assert np.argmax(np.abs(sound) > 0.01) / RATE == pytest.approx(0.975, abs=0.001)


def test_a_stretch_is_as_loud_as_in_the_whole_and_a_changed_file_is_levelled_anew(song):
    file = song.parent / sing(song, (12, 500)).track.file
    alone = replace(source(song).performance(), tracks=())

    def heard(start):
        return np.concatenate(list(rendered(excerpt(alone, start, 6 * BAR))), axis=1)[0]

    whole = during(heard(0), 8.5, 11.5)
    assert during(heard(4 * BAR), 0.5, 3.5) == pytest.approx(whole, abs=1e-4)
    tones(file, (12, 500), size=0.4)
    assert decibels(during(heard(4 * BAR), 0.5, 3.5)) == pytest.approx(decibels(whole), abs=0.1)


@pytest.mark.parametrize(("option", "away", "back"), [("tempo", "90", "120"), ("key", "D", "C")])
def test_sound_is_silent_until_the_song_fits_it_again(song, option, away, back):
    sing(song, (4, 300))
    before = source(song)
    after = GameSource(edited(before, "set_option", name=option, value=away).record)
    assert [track.name for track in silenced_by(before.written, after.written)] == ["Vocal"]
    assert not after.performance().recorded
    assert any("Vocal is silent" in notice for notice in after.notices)
    again = edited(after, "set_option", name=option, value=back)
    assert again.performance().recorded == before.performance().recorded != ()


def test_a_take_leaves_what_was_sung_over(song):
    song.write_text("game: song\nform: verse (2), chorus (2)\n")
    sing(song, (2, 300), at="chorus")
    before, after = source(song), source(song, take="2")
    assert after.song.sections[1] == before.song.sections[1]
    assert after.song.sections[0] != before.song.sections[0]
    assert after.performance().recorded


def test_midi_follows_key_mode_tempo_and_form(song):
    play(song, (0, 64), (2 * BAR, 69))
    assert notes(source(song, key="D", tempo="80"), "part") == [(0, 66), (2 * BAR, 71)]
    assert notes(source(song, key="Cm"), "part") == [(0, 63), (2 * BAR, 68)]
    moved = edited(source(song), "move_section", place=1, to=0)
    assert notes(moved, "part") == [(0, 69), (2 * BAR, 64)]


def test_the_band_plays_a_replaced_part_only_in_sections_that_are_added_later(song):
    play(song, (0, 36), length=BAR, replaces="bass")
    assert notes(source(song), "Bass") == []
    longer = edited(source(song), "add_section", place=3, kind="chorus")
    assert min(notes(longer, "Bass"))[0] >= 6 * BAR - QUARTER // 8


def test_a_jams_take_goes_where_it_was_played_and_back_into_the_key(song):
    band = source(song, key="D").band_performance()
    bm, a = (change.chord for change in band.chords[2:4])
    jam = {  # from the chorus's second bar, and then twice round it, a tone up
        "key": band.key,
        "markers": tuple(Marker(bar * BAR, "Chorus") for bar in (0, 1, 3)),
        "chords": tuple(ChordChange(n * BAR, c) for n, c in enumerate((a, bm, a, bm, a))),
    }
    new = play(song, (BAR, 62), (3 * BAR, 71), (4 * BAR, 69), length=5 * BAR, name="Take", jam=jam)
    assert notes(source(song), "part") == [(2 * BAR, 69), (3 * BAR, 67)]
    assert "last full pass" in new.notices[0]
    play(song, (0, 69), length=5 * BAR, name="Take", jam=jam)
    assert notes(source(song), "part 2") == [(3 * BAR, 67)]


@pytest.mark.parametrize("size", [0.01, 0.9])
def test_the_vocal_is_on_top_the_melody_gives_way_and_the_stems_add_up(song, size):
    sing(song, (4.5, 0), (3, 1000), size=size)
    mix = exported(source(song), stems=song.parent / "stems")
    stems = {p.stem[4:]: read_wav(p)[:, 0] for p in (song.parent / "stems").glob("*.wav")}
    assert {len(stem) for stem in stems.values()} == {len(mix)}
    assert decibels(mix - sum(stems.values())) < decibels(mix) - 25
    vocal = during(stems["Vocal"], 5, 7)
    assert -21 < decibels(vocal) < -17
    assert decibels(vocal) > decibels(during(mix, 5, 7) - vocal)
    assert decibels(during(stems["Lead"], 6, 7)) < decibels(during(stems["Lead"], 9, 11)) - 25


def test_the_melody_does_not_give_way_to_an_instrument(song):
    sing(song, (8, 1000), name="Rhythm guitar")
    assert decibels(during(exported(source(song), only=["melody", "rhythm guitar"]), 1, 2)) > -40
    assert pitch(exported(source(song), only=["melody"]), 0.2, 0.7) in (328, 330, 332)


def test_a_midi_file_says_that_it_lacks_the_sound(song):
    sing(song, (2, 300))
    assert "cannot hold the sound of Vocal" in run("export", song, "-o", f"{song}.mid").output


@pytest.mark.parametrize("trouble", ["missing", "damaged", "outside"])
def test_a_track_that_cannot_play_is_named_and_the_rest_plays(song, tmp_path_factory, trouble):
    file = song.parent / sing(song, (4, 300), replaces="bass").track.file
    sing(song, (4, 500), name="Other")
    elsewhere = shutil.move(file, tmp_path_factory.mktemp("elsewhere"))
    if trouble == "damaged":
        file.write_bytes(b"no sound at all")
    if trouble == "outside":
        song.write_text(song.read_text().replace("Rain tracks/Vocal.wav", elsewhere))
    [notice] = source(song).notices
    assert notice.startswith("Vocal does not play") and trouble in notice
    assert [part.name for part in source(song).performance().recorded] == ["Other"]
    assert notes(source(song), "Bass")


def test_no_file_is_overwritten_or_deleted(song):
    first = song.parent / sing(song, (1, 300)).track.file
    content = first.read_bytes()
    assert run("track", song, "--remove", "vocal").exit_code == 0
    assert not source(song).song.tracks
    second = song.parent / sing(song, (1, 500)).track.file
    assert first.read_bytes() == content != second.read_bytes()
    with pytest.raises(CompanionError, match="not replaced"):
        Export(source(song), second).write()


@pytest.mark.parametrize(
    "words",
    [
        "--at bridge", "--at 9:00", "--at -60", "--level 99", "--replaces tuba", "--name a,b",
        "--name Bass", "--name vocal",
    ],
)  # fmt: skip
def test_a_mistake_changes_no_file(song, words):
    sing(song, (1, 300))
    before = {path: path.read_bytes() for path in song.parent.rglob("*.*")}
    done = run("track", song, "--add", song.with_name("take.wav"), "--at", "0", *words.split())
    assert done.exit_code in (1, 2) and isinstance(done.exception, SystemExit)
    assert {path: path.read_bytes() for path in song.parent.rglob("*.*")} == before


def test_a_song_has_at_most_64_tracks(song):
    sing(song, (1, 300))
    line = Record.load(song).header("track-1")
    more = (f"track-{n}: {line.replace('name Vocal', f'name V{n}')}\n" for n in range(2, 65))
    song.write_text(song.read_text() + "".join(more))
    with pytest.raises(CompanionError, match="at most 64"):
        sing(song, (1, 300), name="One more")


def test_any_name_of_a_record_finds_its_tracks(song):
    odd = song.rename(song.with_name("Ze\u0301;  100% # 1.txt"))
    sing(odd, (1, 300), name="Zoë #2")
    assert [part.name for part in source(odd).performance().recorded] == ["Zoë #2"]
    assert Record.load(odd).format == 3


def test_tracks_go_along_with_a_song(song):
    root = song.parent.resolve()
    sing(song, (1, 300))
    shutil.copy(song, root / "By hand.txt")

    def file_of(name):
        [part] = source(root / name).performance().recorded
        return part.path.relative_to(root).as_posix()

    renamed = filing.rename(root, item_at(root, "Rain.txt"), "Sun").item
    assert file_of("Sun.txt") == file_of("By hand.txt") == "Sun tracks/Vocal.wav"
    filing.duplicate(root, renamed)
    assert file_of("Sun copy.txt") == "Sun copy tracks/Vocal.wav"
    assert root / "Sun tracks/Vocal.wav" in parcel_of(root, renamed, lambda path: path).files
    entry, _ = filing.remove(root, renamed)
    assert not (root / "Sun tracks").exists()
    assert file_of("By hand.txt") == "By hand tracks/Vocal.wav"
    (root / "Sun.txt").write_text(SONG)
    filing.restore(root, entry)
    assert file_of("Sun 2.txt") == "Sun 2 tracks/Vocal.wav"


@pytest.mark.parametrize("daw_keeps_stamps", [True, False])
def test_a_part_that_was_edited_or_added_in_a_daw_comes_back(song, daw_keeps_stamps):
    Export(source(song), song.with_suffix(".mid")).write()
    assert not import_song(song.with_suffix(".mid"), song.with_name("same.txt")).song.tracks
    file = mido.MidiFile(song.with_suffix(".mid"))
    bass = next(track for track in file.tracks if track.name == "Bass")
    for message in [m for m in bass if m.type in ("note_on", "note_off")][:2]:
        message.note += 12
    flute = [mido.Message("note_on", note=84, channel=12, time=BAR)]
    file.add_track("Flute").extend([*flute, mido.Message("note_off", note=84, channel=12, time=99)])
    if daw_keeps_stamps:
        song.rename(song.with_suffix(".old"))
    else:
        for track in file.tracks:
            track[:] = [message for message in track if message.type != "sequencer_specific"]
    file.save(song.with_suffix(".mid"))
    back = GameSource(import_song(song.with_suffix(".mid"), song.with_name("back.txt")).record)
    assert [(t.name, t.replaces) for t in back.song.tracks] == [("Bass", "Bass"), ("Flute", "")]
    first, *others = notes(opened(Record.parse(song, SONG)), "Bass")
    assert notes(back, "Bass") == [(first[0], first[1] + 12), *others]
    assert notes(back, "Flute") == [(BAR, 84)]


DIRECTED = """verse-1-mix: drums=off
verse-2-groove: half-time
verse-bass: C2h G2h
chorus-key: +1
chorus-harmony: above
chorus-style: rock
"""


@pytest.mark.parametrize("daw_keeps_stamps", [True, False])
def test_the_bands_directions_come_back_from_a_daw(song, daw_keeps_stamps):
    song.write_text(SONG + DIRECTED)
    before = source(song)
    Export(before, song.with_suffix(".mid")).write()
    file = mido.MidiFile(song.with_suffix(".mid"))
    if daw_keeps_stamps:
        song.unlink()
    else:
        for track in file.tracks:
            track[:] = [message for message in track if message.type != "sequencer_specific"]
    file.save(song.with_suffix(".mid"))
    done = import_song(song.with_suffix(".mid"), song.with_name("back.txt"))
    back = source(song.with_name("back.txt"))
    assert (done.notices, back.song.tracks) == ((), ())
    assert [s.directions for s in back.song.sections] == [
        s.directions for s in before.song.sections
    ]
    assert [str(note.pitch) for note in back.song.sections[1].notes] == ["C5", "A4", "B4", "G4"]
    assert back.score().chords == before.score().chords
    assert notes(back, "Harmony") == notes(before, "Harmony") != []


def test_directions_outlive_any_track_that_is_deleted_in_a_daw(song):
    song.write_text(SONG + "verse-groove: half-time\n")
    Export(source(song), song.with_suffix(".mid")).write()
    song.unlink()
    file = mido.MidiFile(song.with_suffix(".mid"))
    del file.tracks[1]
    file.save(song.with_suffix(".mid"))
    done = import_song(song.with_suffix(".mid"), song.with_name("back.txt"))
    assert done.song.sections[0].directions.groove.value == "half-time"


def test_directions_that_a_daw_dropped_are_found_in_the_songs_folder_or_told_of(song, tmp_path):
    song.write_text(SONG + DIRECTED)
    mid = tmp_path / "daw" / f"{song.stem} mix.mid"
    mid.parent.mkdir()
    mid.write_bytes(midi_bytes(source(song).performance()))
    done = import_song(mid, mid.with_name("back.txt"))
    assert "Any directions that you gave the band" in done.notices[0]
    done = import_song(mid, song.with_name("back.txt"))
    assert (done.notices, done.song.sections[0].directions.mix) == ((), (("drums", -math.inf),))


@pytest.mark.parametrize(
    "sent, told",
    [
        ('{"key": "C major", "sections": {"Verse 1": {"energy": "9"}}}', "damaged"),
        ("[", "damaged"),
        ('{"key": "C major", "sections": {"Verse 1": {"style": "../a.toml"}}}', "style of Verse"),
        ('{"key": "D major", "sections": {"Verse 1": {"bass": "D2w"}}}', "bass of Verse"),
        ('{"key": "C major", "sections": {"Bridge 1": {"energy": "1"}}}', "sections that are gone"),
    ],
)
def test_a_direction_that_cannot_come_back_is_told(song, sent, told):
    played = source(song).performance()
    song.with_suffix(".mid").write_bytes(midi_bytes(stamped(played, played.tracks, sent)))
    done = import_song(song.with_suffix(".mid"), song.with_name("back.txt"))
    assert told in done.notices[0]
    assert {section.directions for section in done.song.sections} == {NO_DIRECTIONS}


def test_the_tracks_of_format_3_open_whole():
    song = source(FORMATS / "tracks-3.txt").written
    vocal, bass = song.tracks
    assert (vocal.level, start_of(song, vocal)) == (-3, -2.3)
    assert (bass.file, bass.replaces) == ("tracks-3 tracks/Bass; low.mid", "bass")
    assert (bass.is_off, start_of(song, bass), bass.pieces[0].lift) == (True, 8, 2)


def test_the_stand_in_a_browser_hears_the_vocal_after_its_count_in(song):
    sing(song, (4.5, 0), (3, 500))
    heard = source(song).performance()
    plan = JamPlan(start=2, count_in=1)
    played = RenderedPass(take_of(heard), plan, is_counted_in=True).performance()
    sound = np.concatenate(list(rendered(replace(played, tracks=()))), axis=1)[0]
    assert np.argmax(np.abs(sound) > 0.01) / RATE == pytest.approx(2.5, abs=0.002)


@pytest.mark.parametrize("is_muted", [False, True])
def test_on_the_stand_in_a_browser_the_melody_gives_way_to_a_vocal_that_is_heard(song, is_muted):
    sing(song, (4.5, 0), (3, 1000))
    take = take_of(source(song).performance())
    band = [part.name for part in take.cues.parts if part.name not in ("Lead", "Vocal")]
    plan = JamPlan(start=2, muted=(*band, "Vocal") if is_muted else tuple(band))
    with rendering(RenderedPass(take, plan, is_counted_in=False).performance()) as ready:
        sound = np.concatenate(list(ready.blocks()), axis=1)[0]
    spectrum = np.abs(np.fft.rfft(during(sound, 2, 3) * np.hanning(RATE)))
    assert (spectrum[490:498].max() > spectrum.max() / 30) == is_muted  # the melody's B4
    assert pitch(sound, 4.2, 4.7) in (328, 330, 332)  # it is back in the next verse


@pytest.mark.parametrize(
    ("name", "is_vocal"),
    [("Take 3", True), ("Bass voice", True), ("Bass guitar", False), ("Backing vocals", False)],
)
def test_a_name_tells_the_lead_vocal_from_the_band_and_a_guess_is_told(song, name, is_vocal):
    notices = sing(song, (3, 1000), name=name).notices
    assert source(song).performance().recorded[0].is_vocal == is_vocal
    assert any("taken for the lead vocal" in each for each in notices) == (name == "Take 3")


def test_some_seconds_with_a_vocal_sound_as_they_do_in_the_whole(song):
    sing(song, (7, 440), (5, 0))
    whole, part = source(song).performance(), performed_between(source(song), 6.5, 7.5)
    sounds = [np.hstack(list(rendered(excerpt_of_seconds(p, 6.5, 7.5)))) for p in (whole, part)]
    assert np.abs(sounds[0]).max() > 0.05
    assert np.allclose(*sounds, atol=1e-6)


def test_a_midi_track_that_finds_no_channel_is_named(song):
    band = source(song).band_performance()
    free = 15 - sum(track.notes[0].channel != 9 for track in band.tracks)
    for number in range(free):
        play(song, (0, 60), name=f"Part {number}")
    assert source(song).track_troubles == {}
    last = play(song, (0, 60), name="One more").track.name
    assert list(source(song).track_troubles) == [last]
    assert "MIDI has channels for 15 parts" in source(song).notices[0]

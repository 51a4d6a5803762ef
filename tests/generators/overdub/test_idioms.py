"""Each INSTRUMENT gets a part that it can play, in a place of its own."""

from dataclasses import replace
from itertools import combinations

import pytest

from companion.demos.opening import demo_of
from generators.analysis.corrections import Corrections
from generators.music import messages
from generators.music.chords import Chord
from generators.music.fretboard import shapes
from generators.music.performance import Event, PlayedNote, Track
from generators.music.pitch import NoteName
from tests import demos
from tests.demos import BAR, REAL, demo, overdub
from tests.generators.overdub import marks
from tests.sheets import QUALITIES

DOS = ("mimic", "ambiance", "counterpoint", "rhythm", "oppose")
TUNING = (40, 45, 50, 55, 59, 64)
FAMILIES = {
    "strings": {*range(24, 52)},
    "throat": {*range(52, 55), *range(56, 80)},
    "keyboard": {*range(8), *range(16, 24), *range(80, 96)},
    "etc": {*range(8, 16), *range(96, 104), *range(112, 128)},
}


def programs(track):
    return [m[1] for _, m in track.events if messages.kind_of(m) == messages.PROGRAM]


def a_hand_can_hold(pitches):
    """On some strings, within four frets, with four fingers of which the first may bar."""
    for strings in combinations(TUNING, len(pitches)):
        frets = [pitch - string for pitch, string in zip(sorted(pitches), strings, strict=True)]
        pressed = [fret for fret in frets if fret] or [1]
        fingers = 1 + sum(fret > min(pressed) for fret in pressed)
        if min(frets) >= 0 and max(pressed) <= min(17, min(pressed) + 3) and fingers <= 4:
            return True
    return False


@pytest.mark.parametrize("instrument", FAMILIES)
@pytest.mark.parametrize("effects", ["clean", "overdriven", "clean overdriven"])
def test_the_program_is_of_the_instruments_family(instrument, effects):
    for do in DOS:
        for take in range(1, 6):
            track = overdub(demo(), do, instrument, effects, take=take).track
            is_percussion = track.notes[0].channel == messages.DRUM_CHANNEL and instrument == "etc"
            assert is_percussion or programs(track)[0] in FAMILIES[instrument]


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize(("effects", "take"), [("clean", 1), ("clean", 2), ("overdriven", 1)])
def test_a_hand_can_hold_each_guitar_chord(name, effects, take):
    played = overdub(demo(name), "rhythm", "strings", effects, take=take).track.notes
    chords = {frozenset(n.pitch for n in s) for s in marks.strums(played, demo(name).quarter)}
    assert [sorted(chord) for chord in chords if not a_hand_can_hold(chord)] == []
    assert max(map(len, chords)) >= 3


def test_the_guitar_knows_its_open_chords_and_has_a_shape_for_any():
    assert (40, 47, 52, 56, 59, 64) in shapes(Chord.parse("E"))
    assert (48, 52, 55, 60, 64) in shapes(Chord.parse("C"))
    assert not a_hand_can_hold([60, 61, 62, 63])
    for quality in QUALITIES:
        assert all(shapes(Chord(NoteName(root), quality)) for root in (-5, -2, 0, 6))


def test_a_strum_goes_down_on_the_beat_and_up_between_beats():
    down, up = marks.strums(overdub(demo(), "rhythm", "strings").track.notes, 480)[:2]
    assert [n.pitch for n in down] == sorted(n.pitch for n in down)
    assert [n.pitch for n in up] == sorted((n.pitch for n in up), reverse=True)


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize("do", DOS)
def test_a_voice_or_horn_breathes_and_stays_in_range(name, do):
    played = overdub(demo(name), do, "throat").track.notes
    assert marks.longest_breath(demo(name).performance, played) <= 6.5
    assert all(48 <= note.pitch <= 80 for note in played)


@pytest.mark.parametrize("do", DOS)
def test_keys_have_two_hands_that_each_span_an_octave_at_most(do):
    played = overdub(demo("pop"), do, "keyboard").track.notes
    two_handed = 0
    for tick in {note.start for note in played}:
        left, *right = sorted(note.pitch for note in played if note.start <= tick < note.end)
        assert not right or right[-1] - right[0] <= 12
        two_handed += bool(right) and left < 60
    assert two_handed >= 0.7 * len({note.start for note in played})


@pytest.mark.parametrize(("lift", "is_above"), [(-12, True), (10, False)])
def test_a_part_goes_where_the_demo_is_not(lift, is_above):
    voice = demos.band().tracks[0]
    moved = Track.of("Voice", [note._replace(pitch=note.pitch + lift) for note in voice.notes])
    on = demo_of(demos.performance(moved, bars=18))
    pairs = marks.at_every_onset(on, overdub(on, "counterpoint", "strings").track.notes)
    assert marks.share((ours.pitch > theirs.pitch) == is_above for ours, theirs in pairs) >= 0.95


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize("instrument", ["keyboard", "etc"])
def test_a_part_has_a_channel_to_itself(name, instrument):
    track = overdub(demo(name), "rhythm", instrument, "otherworldly").track
    (channel,) = {messages.channel_of(message) for _, message in track.events}
    assert channel not in {note.channel for note in demo(name).notes}


def test_percussion_takes_the_drum_channel_where_it_is_free():
    band = demos.band()
    made = overdub(demo_of(replace(band, tracks=band.tracks[:3])), "rhythm", "etc")
    assert {note.channel for note in made.track.notes} == {messages.DRUM_CHANNEL}
    assert "tambourine" in made.sentence
    assert 54 in {note.pitch for note in made.track.notes}


def test_with_no_channel_free_the_part_shares_the_least_used_and_only_plays_notes():
    band = demos.band()
    drones = [
        Track.of(
            f"Drone {c}",
            [PlayedNote(n * BAR, (n + 1) * BAR, 76, 40, c) for n in range(1 + (c != 7))],
        )
        for c in range(3, 16)
        if c != messages.DRUM_CHANNEL
    ]
    full = demo_of(replace(band, tracks=(*band.tracks, *drones)), Corrections(melody_track="Voice"))
    made = overdub(full, "ambiance", "strings", "lagged otherworldly")
    assert "shares channel 8" in made.notices[0]
    assert {message[0] for _, message in made.track.events} == {0x87, 0x97}
    assert not [note for note in made.track.notes if note.pitch == 76 and note.start <= BAR]


def test_the_sound_is_chosen_after_the_demo_has_reset_the_synth():
    late = [note._replace(start=note.start + BAR, end=note.end + BAR) for note in demo().melody]
    reset = Event(200, bytes.fromhex("f07e7f0901f7"))
    on = demo_of(demos.performance(Track.of("Voice", late, [reset]), bars=19))
    assert overdub(on, "mimic", "throat").track.events[0].tick == 200

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.music.chords import Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import Note, Part, Role, Score, Section, SectionKind, Sound, Swing
from generators.perform.feel import swung
from generators.perform.tracks import block_chords, perform

C = Key.parse("C")
SHUFFLE = Swing(2 / 3)


def part(role, *spans, name=None, pitch=60):
    notes = tuple(Note(start, length, C.spell(pitch)) for start, length in spans)
    return Part(name or role.value, role, Sound(33, 90, 50, 20), notes)


def score(*parts, **changes):
    return replace(Score("Song", C, 120, (Meter(),) * 8, parts), **changes)


def spans(track):
    return [(note.start, note.end) for note in track.notes]


def test_each_part_that_plays_has_a_track_and_a_channel_with_drums_on_ten():
    keys = [part(Role.COMPING, (0, 480), name=f"Keys {n}") for n in range(9)]
    others = [part(Role.DRUMS, (0, 60)), part(Role.LEAD), part(Role.HOOK, (0, 480))]
    tracks = perform(score(*keys, *others)).tracks
    assert [track.name for track in tracks[:3]] == ["hook", "drums", "Keys 0"]
    assert [track.notes[0].channel for track in tracks] == [0, 9, 2, 3, 4, 5, 6, 7, 8, 10, 11]


def test_more_parts_than_channels():
    with pytest.raises(CompanionError, match="15 parts"):
        perform(score(*[part(Role.COMPING)] * 16))


def test_bank_then_program_then_mix_then_notes():
    bass, drums = perform(score(part(Role.BASS, (0, 480)), part(Role.DRUMS, (0, 60)))).tracks
    assert [event.message.hex() for event in bass.events[:7]] == [
        "b00000", "b02000", "c021", "b0075a", "b00a32", "b05b14", "903c50",
    ]  # fmt: skip
    assert drums.events[0].message.hex() == "c921"


def test_sections_and_changes_of_meter():
    sections = (
        Section("Intro", SectionKind.INTRO, range(2)),
        Section("Verse 1", SectionKind.VERSE, range(2, 4)),
    )
    played = perform(score(bars=(Meter(3), Meter(3), Meter(5), Meter(3)), sections=sections))
    assert played.meters == ((0, Meter(3)), (2880, Meter(5)), (5280, Meter(3)))
    assert played.markers == ((0, "Intro"), (2880, "Verse 1"))
    assert (played.length, played.seconds) == (6720, 7)


def test_all_parts_and_the_chords_swing_alike():
    parts = [part(role, (240, 240)) for role in Role if role is not Role.LEAD]
    played = perform(score(*parts, swing=SHUFFLE, chords=(ChordChange(240, Chord.parse("C")),)))
    assert [track.notes[0].start for track in played.tracks] == [320] * 5
    assert played.chords[0].tick == 320


@pytest.mark.parametrize(
    ("swing", "meter", "written", "played"),
    [
        (SHUFFLE, "4/4", (0, 120, 240, 360, 480, 720), (0, 160, 320, 400, 480, 800)),
        (Swing(0.6), "4/4", (160, 240, 320), (160, 288, 320)),
        (Swing(0.6, 120), "3/4", (120, 240, 1560), (144, 240, 1584)),
        (SHUFFLE, "6/8", (240, 480, 720), (240, 480, 720)),
        (Swing(0.6, 120), "7/8", (120, 1680, 1800), (144, 1680, 1824)),
    ],
)
def test_what_swings(swing, meter, written, played):
    song = score(swing=swing, bars=(Meter.parse(meter),) * 2)
    assert tuple(swung(song, tick) for tick in written) == played


def test_the_lead_gives_way_to_the_hook():
    lead = part(Role.LEAD, (0, 960), (720, 240), (1440, 480))
    hook, lead = perform(score(part(Role.HOOK, (480, 960)), lead)).tracks
    assert spans(hook) == [(480, 1410)]
    assert spans(lead) == [(0, 480), (1440, 1890)]


@given(
    st.lists(
        st.tuples(st.sampled_from([120, 240, 480, 960]), st.booleans()),
        min_size=2,
        max_size=14,
    ),
    st.sampled_from([0.5, 0.58, 2 / 3, 0.75]),
    st.sampled_from([120, 240]),
    st.integers(30, 300),
)
def test_the_melody_stays_one_line_and_the_hook_keeps_its_order(melody, ratio, unit, tempo):
    hook, lead, tick = [], [], 0
    for length, is_lead in melody:
        (lead if is_lead and hook else hook).append((tick, length))
        tick += length
    parts = part(Role.HOOK, *hook), part(Role.LEAD, *lead, pitch=62)
    for humanize in (False, True):
        tracks = perform(score(*parts, swing=Swing(ratio, unit), tempo=tempo), humanize).tracks
        line = sorted(span for track in tracks for span in spans(track))
        assert len(line) == len(melody)
        assert all(one[1] <= other[0] for one, other in pairwise(line))
        heard = [
            (w[1], end - start) for w, (start, end) in zip(hook, spans(tracks[0]), strict=True)
        ]
        assert all(a[1] < b[1] for a in heard for b in heard if a[0] < b[0])


@pytest.mark.parametrize("tempo", [30, 62.5, 125, 300])
def test_humanising_is_slight_repeatable_and_stays_in_the_bar(tempo):
    song = score(part(Role.DRUMS, *((tick, 120) for tick in range(0, 15360, 120))), tempo=tempo)
    tight, loose = perform(song), perform(song, humanize=True)
    pairs = list(zip(tight.tracks[0].notes, loose.tracks[0].notes, strict=True))
    moves = [loose.seconds_at(b.start) - tight.seconds_at(a.start) for a, b in pairs]
    assert -0.008 < min(moves) < 0 < max(moves) < 0.008
    assert all(a.start // 1920 == b.start // 1920 for a, b in pairs)
    assert loose == perform(song, humanize=True)


def test_humanising_ignores_the_key_and_the_other_parts():
    beats = [(tick, 480) for tick in range(0, 7680, 480)]
    alone = perform(score(part(Role.BASS, *beats)), True).tracks[0]
    both = perform(score(part(Role.HOOK, *beats), part(Role.BASS, *beats, pitch=41)), True).tracks
    assert spans(both[1]) == spans(alone) != spans(both[0])


def controls(program):
    """A rise to a long top note, at 120: each message after the set-up, with its tick."""
    notes = (Note(0, 480, C.spell(60)), Note(480, 1440, C.spell(67)), Note(1920, 240, C.spell(64)))
    [track] = perform(score(Part("Lead", Role.LEAD, Sound(program), notes))).tracks
    return [(tick, m) for tick, m in track.events if tick and m[0] in (0xB0, 0xE0)]


def test_a_sax_scoops_into_a_high_note_and_holds_it_with_vibrato():
    bends = [(tick, m[2] << 7 | m[1]) for tick, m in controls(65) if m[0] == 0xE0]
    assert bends[0] == (480, 4096)  # a semitone flat
    assert bends[-1] == (566, 8192)  # in tune after 90 ms
    wheel = [(tick, m[2]) for tick, m in controls(65) if m[:2] == b"\xb0\x01"]
    assert wheel[0][0] > bends[-1][0]
    assert wheel[-2][1] > 0
    assert wheel[-1] == (1890, 0)


def test_a_flute_does_not_bend_and_a_piano_has_no_vibrato_either():
    assert {message[0] for _, message in controls(73)} == {0xB0}
    assert not controls(0)


def test_block_chords_hold_each_symbol_over_its_bass_note():
    changes = (
        ChordChange(0, Chord.parse("C/E")),
        ChordChange(960, None),
        ChordChange(1920, Chord.parse("G7")),
    )
    track = block_chords(perform(score(part(Role.HOOK, (0, 480)), chords=changes)))
    assert [note[:3] for note in track.notes] == [
        *((0, 960, pitch) for pitch in (40, 55, 60, 64)),
        *((1920, 15360, pitch) for pitch in (43, 55, 59, 62, 65)),
    ]
    assert {note.channel for note in track.notes} == {1}

"""The band copes with whatever a writer types."""

from dataclasses import replace
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from generators.arrange.band import Band
from generators.arrange.live import Live, Soloist
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.directions import Feel
from generators.music.meter import EIGHTH, METERS, Meter
from generators.music.score import Role
from generators.music.score import SectionKind as Kind
from generators.perform.tracks import perform
from generators.styles.reader import built_in_names
from tests.bands import arranged, band, check_for_clashes, check_the_bass, section, written
from tests.songs import part

STYLES = built_in_names()
CHORDS = [
    "C",
    "F#m7b5",
    "G13",
    "Ab/C",
    "D5",
    "Bdim7",
    "E7#9",
    "Csus2",
    "Bbm11",
    "Aaug",
    "G7b13",
    "Fmaj7#11",
    "N.C.",
]


DIRECTED = {
    "mix": ["comping=on, bass=on, drums=on", "piano=-6, drums=off"],
    "energy": list("12345"),
    "groove": list(Feel),
    "style": STYLES,
    "key": ["+1", "+2", "-5", "+7", "-12", "F#", "Gb", "Ebm"],
    "harmony": ["above", "below", "both"],
    "bass": ["E2q. E2e G2q A2q", "re E1et F1et G1et A1w. C2s"],
    "drums": ["kick=x..x x..., snare=..X. ..X.", "ride=xxxxxx xxxxxx", "kick=...x ---."],
}


@st.composite
def typed_sections(draw, meter):
    chart = draw(st.lists(st.sampled_from(CHORDS), min_size=1, max_size=9))
    eighths = len(chart) * meter.ticks() // EIGHTH
    starts = sorted(draw(st.sets(st.integers(0, eighths - 1), max_size=10)))
    notes = [
        (start, draw(st.integers(1, stop - start)), draw(st.integers(40, 88)))
        for start, stop in pairwise([*starts, eighths])
    ]
    tune = {draw(st.sampled_from(["hook", "lead"])): notes}
    kind, number = draw(st.sampled_from(list(Kind))), draw(st.integers(1, 3))
    names = draw(st.sets(st.sampled_from(list(DIRECTED)), max_size=3))
    directions = {name: draw(st.sampled_from(DIRECTED[name])) for name in sorted(names)}
    return section(kind, number, " ".join(chart), meter=meter, **tune, **directions)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.data(), st.sampled_from(STYLES), st.sampled_from([*METERS, Meter(7, 8), Meter(2, 2)]))
def test_the_band_plays_any_form_melody_chords_and_directions(data, style, meter):
    form = data.draw(st.lists(typed_sections(meter), min_size=1, max_size=4))
    score = arranged(*form, style=style, take=data.draw(st.integers(1, 3)))
    notes = band(score)
    assert all(n.length > 0 and n.start >= 0 and n.end <= score.length for n in notes)
    assert all(1 <= note.velocity <= 127 for note in notes)
    has_riff = any(each.directions.bass for each in form)
    if not has_riff:
        check_the_bass(score)
    check_for_clashes(score)
    for note in score.notes(Role.COMPING, *([] if has_riff else [Role.BASS])):
        assert chord_at(score.chords, note.start) or chord_at(score.chords, note.start + EIGHTH)
    played = {track.name: track.notes for track in perform(replace(score, tempo=140)).tracks}
    assert all(a.end <= b.start for a, b in pairwise(played.get("Bass", ())))
    assert all(a.end <= b.start for a, b in pairwise(part(score, "Bass")))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.data(), st.sampled_from(STYLES), st.sampled_from(METERS))
def test_the_band_plays_through_whatever_a_live_player_does(data, style, meter):
    form = data.draw(st.lists(typed_sections(meter), min_size=1, max_size=2))
    players, played, size = Band(written(*form, style=style)), None, meter.ticks()
    chords = st.tuples(
        st.sampled_from(range(0, size, meter.pulse_ticks())), st.sampled_from(CHORDS)
    )
    live = st.builds(
        Live,
        st.integers(1, 9),
        st.floats(-5, 5),
        st.sampled_from(Soloist),
        st.sampled_from([range(0), range(60, 80), range(21, 109)]),
        st.lists(st.integers(21, 108), max_size=4).map(tuple),
        chords=st.lists(chords, max_size=1).map(
            lambda held: tuple(ChordChange(t, Chord.parse(c)) for t, c in held if c != "N.C.")
        ),
    )
    bars = sum(each.bars for each in form)
    for bar in range(data.draw(st.integers(0, bars - 1)), bars):
        played = players.play(bar, data.draw(live), played)
        for notes in played.notes.values():
            assert all(n.start // size == bar and n.length > 0 for n in notes)
            assert all(1 <= n.velocity <= 127 and 21 <= n.pitch.midi <= 108 for n in notes)
        assert all(a.end <= b.start for a, b in pairwise(played.notes["Bass"]))

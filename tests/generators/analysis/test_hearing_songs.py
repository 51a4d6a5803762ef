"""Our own songs, stripped of every hint, and notes thrown together at random."""

from dataclasses import replace
from itertools import pairwise
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.terminal.analysis import as_text
from generators.analysis.analysis import analyze
from generators.analysis.report import as_json
from generators.music.chords import Chord, chord_at
from generators.music.meter import Meter
from generators.music.performance import MeterChange, Performance, PlayedNote, TempoChange, Track
from generators.music.pitch import Key
from generators.perform.tracks import perform
from tests.songs import song, well_played


def triad(chord):
    return chord and (chord.root.pitch_class, "b3" in chord.quality.degrees)


@pytest.mark.parametrize(
    ("style", "key", "least"),
    [
        ("pop", "Eb", 0.95),
        ("rock", "F#m", 0.95),
        ("ballad", "Cm", 0.95),
        ("folk", "D dorian", 0.95),
        ("reggae", "A", 0.9),
        ("swing", "F", 0.85),  # its piano leaves out the roots, and its bass walks
    ],
)
def test_a_song_of_ours_is_heard_as_it_was_written(style, key, least):
    score = song(well_played(1), style=style, key=Key.parse(key))
    played = perform(score, True)
    nameless = tuple(Track(f"Track {n}", track.events) for n, track in enumerate(played.tracks))
    heard = analyze(replace(played, key=None, chords=(), tracks=nameless))
    assert (heard.key, heard.bars[0].end) == (score.key, 1920)
    assert (heard.tempo, heard.groove.swing) == pytest.approx(
        (score.tempo, score.swing.ratio), abs=0.02
    )
    assert least <= mean(
        triad(chord_at(heard.chords, tick)) == triad(chord_at(played.chords, tick))
        for tick in range(240, score.length, 480)
    )
    assert played.tracks[int(heard.melody_name.split()[1])].name in ("Hook", "Lead")
    assert [n.pitch for n in analyze(played).melody] == [n.pitch.midi for n in score.melody]


def test_the_melody_survives_when_the_band_is_folded_into_one_track():
    played = perform(song(well_played(2), style="pop"), False)
    tune = {
        (n.start, n.pitch) for t in played.tracks if t.name in ("Hook", "Lead") for n in t.notes
    }
    under = [t for t in played.tracks if t.name not in ("Drums", "Strings")]  # strings lie on top
    notes = [n._replace(channel=0) for t in under for n in t.notes]
    heard = analyze(replace(played, tracks=(Track.of("Piano", notes),)))
    found = {(note.start, note.pitch) for note in heard.melody}
    # The guitar's answers in the gaps are taken for tune too.
    assert len(found & tune) > max(0.95 * len(tune), 0.75 * len(found))


NOTES = st.tuples(
    st.integers(0, 200), st.integers(1, 60), st.integers(0, 127), st.sampled_from((0, 1, 9))
)
METERS = st.builds(Meter, st.integers(1, 13), st.sampled_from((1, 2, 4, 8, 16, 64)))


@given(
    st.lists(NOTES, min_size=1, max_size=40),
    st.sampled_from((1, 3, 8, 96, 1000)),
    METERS,
    st.dictionaries(st.integers(1, 200), METERS, max_size=3),
    st.none() | st.sampled_from(("Cb", "A#m", "G# dorian")).map(Key.parse),
)
def test_any_notes_give_a_well_formed_analysis(notes, resolution, meter, changes, key):
    played = [PlayedNote(at, at + size, pitch, 80, channel) for at, size, pitch, channel in notes]
    parts = (Track.of(str(c), [note for note in played if note.channel == c]) for c in (0, 1, 9))
    meters = tuple(MeterChange(*item) for item in sorted({0: meter, **changes}.items()))
    demo = Performance("", resolution, 260, (TempoChange(0, 500_000),), meters, tuple(parts))
    heard = analyze(demo, key=key)
    assert heard.bars[0].start == heard.chords[0].tick == 0
    assert all(a.end == b.start for a, b in pairwise(heard.bars))
    assert all(a.tick < b.tick and a.chord != b.chord for a, b in pairwise(heard.chords))
    assert all(a.start < a.end <= b.start for a, b in pairwise(heard.melody))
    assert all(Chord.parse(c.symbol) == c.chord for c in heard.chords if c.chord)
    assert as_json(heard, demo)["key"].split()[1] in ("major", "minor")
    assert "Tempo   120 bpm" in as_text(heard, demo, 80)

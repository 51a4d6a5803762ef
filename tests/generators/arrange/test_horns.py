import pytest

from generators.arrange.horns import Horn, written_for
from generators.music.errors import CompanionError
from generators.music.pitch import Key, Mode
from tests.sheets import tune
from tests.songs import EXTREME, brief, song


@pytest.mark.parametrize(
    ("horn", "concert", "written", "chords"),
    [
        ("Bb", "C", "D major", "D B7/D# Gm"),
        ("e♭", "C", "A major", "A F#7/A# Dm"),
        ("B flat", "B", "Db major", "Db Bb7/D Gbm"),
        ("E-flat", "E", "Db major", "Db Bb7/D Gbm"),
        ("Eb", "F#m", "Eb minor", "Eb C7/E Abm"),
        ("bb", "Ab dorian", "Bb dorian", "Bb G7/B Ebm"),
    ],
)
def test_the_written_key_is_the_easier_one(horn, concert, written, chords):
    score = tune(chords="C A7/C# Fm", key=concert)
    fifths = score.key.tonic.fifths
    in_key = " ".join(str(change.chord.transposed(fifths)) for change in score.chords)
    moved = written_for(tune(chords=in_key, key=concert), Horn.parse(horn))
    assert str(moved.key) == written
    assert " ".join(change.symbol for change in moved.chords) == chords


def test_the_melody_is_written_above_what_sounds():
    score = tune("C4:2 F#4:2 Bb4:2")
    assert [str(n.pitch) for n in written_for(score, Horn.B_FLAT).melody] == ["D4", "G#4", "C5"]
    assert [str(n.pitch) for n in written_for(score, Horn.E_FLAT).melody] == ["A4", "D#5", "G5"]


def test_a_melody_out_of_reach_moves_as_a_whole_or_else_by_the_bar():
    def written(melody):
        moved = written_for(tune(melody, "C | C"), Horn.B_FLAT)
        return " ".join(str(note.pitch) for note in moved.melody)

    assert written("C5:4 G5:4 E6:8") == "D4 A4 F#5"
    assert written("C3:4 G3:4 C6:4 G5:4") == "D4 A4 D6 A5"


@pytest.mark.parametrize("pitch_class", range(12))
def test_every_key_is_playable_and_its_scale_is_transposed(pitch_class):
    key = Key.of(pitch_class, list(Mode)[pitch_class % 4])
    score = song(brief(EXTREME[pitch_class % 6]), key=key, length=90)
    for horn, semitones, highest in ((Horn.B_FLAT, 2, 86), (Horn.E_FLAT, 9, 89)):
        moved = written_for(score, horn)
        assert abs(moved.key.signature) <= 6
        for sounding, written in zip(score.melody, moved.melody, strict=True):
            assert 58 <= written.pitch.midi <= highest
            assert (written.pitch.midi - sounding.pitch.midi) % 12 == semitones
            assert written.pitch.name.pitch_class == written.pitch.midi % 12
            assert (sounding.pitch.name in key.scale) == (written.pitch.name in moved.key.scale)
        assert all(s.advice.scale.startswith(f"{moved.key}: ") for s in moved.sections)


def test_another_key_of_horn_is_refused():
    with pytest.raises(CompanionError, match="Bb for trumpet"):
        Horn.parse("F")

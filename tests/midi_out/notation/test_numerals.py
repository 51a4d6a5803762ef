import pytest

from generators.music.pitch import Key
from midi_out.notation.bars import printed_bars
from midi_out.notation.numerals import numerals
from midi_out.notation.words import with_signs
from tests.sheets import tune


@pytest.mark.parametrize(
    ("key", "chords", "expected"),
    [
        ("C", "C Dm7 Em Fmaj7 G7sus4 Am9 Bm7b5", "I ii7 iii IVmaj7 V7sus4 vi9 viiø7"),
        ("F#m", "F#m D E C#7 F#mMaj7 G#dim", "i bVI bVII V7 imaj7 ii°"),
        ("D dorian", "Dm7 G7 C", "i7 IV7 bVII"),
        ("Eb", "G7 G7 Cm F7 Bb Eb7 Ab", "V7/vi V7/vi vi V7/V V V7/IV IV"),
        ("C", "E7 F Fm C F#dim7", "III7 IV iv I #iv°7"),
        ("G", "G/B D/F# G/F", "I/3 V/7 I/b7"),
        ("C", "Bb Eb Ab", "bVII bIII bVI"),  # borrowed, though each is a fifth above the next
        ("Db", "A Db", "bVI I"),
    ],
)
def test_numerals(key, chords, expected):
    found = numerals(printed_bars(tune(chords=chords)), Key.parse(key))
    assert " ".join(found[place] for place in sorted(found)) == expected


def test_only_accidentals_become_signs():
    assert with_signs("Bbm7b5/Fb F#7#9 bVII I/b7") == "B♭m7♭5/F♭ F♯7♯9 ♭VII I/♭7"
    assert with_signs("Ab minor (Bbb over Gbm)") == "A♭ minor (B♭♭ over G♭m)"

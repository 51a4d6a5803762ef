import pytest

from generators.analysis.key.typed import key_of
from generators.music.chart import parse_chart
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.typed_melody import read_melody


@pytest.mark.parametrize(
    ("chart", "key"),
    [("G C G D", "G"), ("Am F C G", "Am"), ("Am | F | C G | E7", "Am"), ("F G C C", "C"),
     ("Dm7 G7 Cmaj7 Cmaj7", "C"), ("Db Gb Ab Db", "Db"), ("F#m D A E", "F#m"), ("E A B7 E", "E"),
     ("A7 A7 D7 A7 E7 D7 A7 E7", "A"), ("D C G D", "D mixolydian"), ("Am G F E", "Am"),
     ("C G Am F", "C"), ("Bb", "Bb"), ("Em", "Em"), ("C E7 F Fm", "C"), ("Ebm Cb Gb Db", "Ebm")],
)  # fmt: skip
def test_chords_decide_the_key(chart, key):
    assert key_of([parse_chart(chart)], []) == Key.parse(key)


@pytest.mark.parametrize(
    ("tune", "key"),
    [("B4 A G A | B B Bh | A A B A | Gw", "G"), ("A4 C E D | C B A G# | Aw", "Am"),
     ("F4 G A Bb | C A G Eq | Fw", "F")],
)  # fmt: skip
def test_a_melody_decides_the_key(tune, key):
    assert key_of([], [read_melody(tune, Meter()).melody]) == Key.parse(key)


def test_silence_has_no_key():
    assert key_of([parse_chart("N.C.")], []) is None

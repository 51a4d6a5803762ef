"""What a style file says of chords and melody is heard in its songs."""

from pathlib import Path
from statistics import mean

import pytest

from generators.compose.options import SongOptions
from generators.compose.song import fill, outline
from generators.music.chords import chord_at
from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, QUARTER, WHOLE
from generators.music.pitch import Key
from generators.styles.reader import load_style
from tests.songs import BRIDGE, CHORUS, SOLO, VERSE, well_played

FORMAT_1 = Path(__file__).parents[2] / "formats/style-1.toml"


def songs(style, count=4, key="C"):
    options = SongOptions(style=str(style), key=Key.parse(key))
    return [fill(outline(game, options), game) for game in map(well_played, range(count))]


@pytest.fixture
def own(tmp_path):
    def written(text, base="pop"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.toml"
        path.write_text(f'based-on = "{base}"\n{text}', encoding="utf-8")
        return path

    return written


def roots(section):
    return "".join(chord_at(section.chords, tick).root.letter for tick in section.bar_lines[:-1])


def test_the_melody_rhythms_of_a_format_1_style_are_sung_as_they_stand():
    def eighths(section):
        return {
            tuple(
                n.start % (2 * WHOLE) // EIGHTH
                for n in section.notes
                if n.start // (2 * WHOLE) == line
            )
            for line in range(section.bars // 2)
        }

    for song in songs(FORMAT_1):
        for verse in song.of_kind(VERSE):
            assert eighths(verse) == {(0, 2, 3, 4, 6, 7, 8)}  # x-xx x-xx | x--- ....
        assert eighths(song.of_kind(BRIDGE)[0]) == {(0, 4, 8)}  # x--- x--- | x--- --..


@pytest.mark.parametrize("key", ["C", "Cm", "C dorian", "C mixolydian"])
def test_a_blues_has_twelve_bars(key):
    for song in songs("blues", key=key):
        for section in (s for kind in (VERSE, CHORUS, SOLO) for s in song.of_kind(kind)):
            assert section.bars == 12
            assert roots(section)[:8] in ("CCCCFFCC", "CFCCFFCC")
            assert roots(section)[10] == "C"


def test_a_blues_sings_minor_thirds_over_major_chords_and_folk_does_not():
    def minor_thirds(style):
        return sum(
            str(n.pitch.name) == "Eb" for s in songs(style) for n in s.of_kind(VERSE)[0].notes
        )

    assert minor_thirds("folk") == 0 < minor_thirds("blues")


def test_a_styles_own_progressions_are_played(own):
    path = own('[chords]\nidiom = 1\n[progressions]\nmajor = ["C | Em | Am | G", "F | Dm | F | G"]')
    for song in songs(path):
        assert roots(song.of_kind(VERSE)[0])[:4] in ("CEAG", "FDFG")


def test_other_chords_replace_the_progressions_of_the_base_style(own):
    for song in songs(own('[chords]\nmajor = "C F G"', base="swing")):
        assert {change.symbol for s in song.sections for change in s.chords} == {"C", "F", "G"}


@pytest.mark.parametrize(
    ("habit", "low", "high", "measure"),
    [
        ("density", 0.2, 5, lambda verse: len(verse.notes) / verse.bars),
        ("syncopation", 0, 5, lambda verse: mean(n.start % QUARTER > 0 for n in verse.notes)),
        ("sixteenths", 0, 5, lambda verse: mean(n.start % EIGHTH > 0 for n in verse.notes)),
    ],
)
def test_more_of_a_habit_gives_more_of_it(own, habit, low, high, measure):
    less, more = (
        mean(measure(s.of_kind(VERSE)[0]) for s in songs(own(f"[melody]\n{habit} = {n}", "ballad")))
        for n in (low, high)
    )
    assert more > 1.3 * less


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[progressions]\nmajor = ["C | Q7"]', "progressions.major: .*Q7"),
        ('[progressions]\nlydian = ["C"]', "progressions.lydian: there is no such key"),
        ("[melody]\ndensity = 0", "melody.density: 0 should be a number from 0.2 to 5"),
    ],
)
def test_a_mistake_names_its_key(own, text, cause):
    with pytest.raises(CompanionError, match=cause):
        load_style(str(own(text)))

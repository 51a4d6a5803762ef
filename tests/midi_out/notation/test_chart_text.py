import unicodedata
from dataclasses import replace

import pytest

from generators.music.chart import chord_changes, parse_chart
from generators.music.chords import chord_at
from generators.music.meter import Meter
from midi_out.notation.chart import chart_text
from tests.sheets import table, tune
from tests.songs import song


def test_a_table_with_repeats_and_changing_meter():
    assert chart_text(table()).splitlines() == [
        "=== Table <1> ===",
        "A minor, starts in 3/4, 96 bpm",
        "",
        "[Ana] bars 1-2",
        "|: Am             :| (5/4) Dm         |",
        "",
        "[Bo <b>] bars 3-4",
        "| (6/4) C          | (4/4) Am / Bdim / |",
        "",
        "[Vamp] bars 5-6, all yours",
        "| (5/4) Am         | Dm / / E7 /      |",
    ]


@pytest.mark.parametrize(("style", "beats"), [("swing", 4), ("bossa-nova", 7), ("pop", 3)])
def test_the_chart_reads_back_as_the_songs_chords(style, beats):
    score = song(style=style, meter=Meter(beats))
    text = chart_text(score)
    grid = "\n".join(line for line in text.splitlines() if line.startswith("|"))
    read = chord_changes(parse_chart(grid), score.bars)
    for tick in range(0, score.length, 480):
        assert chord_at(read, tick) == chord_at(score.chords, tick)
    assert max(map(len, text.splitlines())) <= 80
    for section in score.sections:
        assert f"[{section.name}]" in text
        assert section.advice.idea in " ".join(text.split())


def test_long_titles_and_crowded_bars_keep_to_80_columns():
    crowded = tune(chords="F#m7b5/C Bbmadd9/Db " * 8 + "| C")
    text = chart_text(replace(crowded, title="夜" * 100))
    assert (text.count("夜"), text.count("F#m7b5/C")) == (100, 8)
    for line in text.splitlines():
        assert sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) <= 80

import pytest

from companion.games.notebook.settings import EveryLine, NotebookSettings
from companion.games.notebook.sheet import SheetScore, score, standing
from tests.companion.games.notebook.sheets import sheet

EVERY_LINE = "3w 3w 3w 3w 1w 2w 4w 5w"
NO_TOP_LINE = "3w 3w 3w 3w 1w 2w 4w 4w"


@pytest.mark.parametrize(
    ("radio", "points"),
    [
        ((8, 7, 6, 5), [10, 50, 50, 10]),
        ((8, 7, 7, 4), [10, 50, 50, 10]),
        ((8, 8, 6, 4), [10, 10, 50, 10]),
        ((9, 7, 5, 5), [10, 50, 10, 10]),
        ((7, 7, 6, 6), [10, 10, 10, 10]),
        ((8, 6, 6, 6), [10, 10, 10, 10]),
    ],
)
def test_a_popular_suit_is_neither_top_nor_bottom(radio, points):
    assert [score(sheet(themes=suit, radio=radio)).lyrical for suit in "HDCS"] == points


def test_the_chorus_counts_twice():
    assert score(sheet(themes="H H D H H", radio=(8, 7, 6, 5))).lyrical == 140
    assert score(sheet(themes="D D H D D", radio=(8, 7, 6, 5))).lyrical == 220


@pytest.mark.parametrize(
    ("marks", "trend"),
    [((1, 0, 0), "J"), ((2, 3, 2), "Q"), ((0, 3, 4), "K"), ((2, 2, 0), None), ((0, 0, 0), None)],
)
def test_the_trend_leads_alone(marks, trend):
    assert sheet(melodic=marks).trend == trend


@pytest.mark.parametrize(
    ("marks", "least"),
    [((1, 0, 0), "1w 2w 2w 1w 1w"), ((0, 1, 0), "4w 5w 5w 4w 4w"), ((0, 0, 1), "3w 3w 3w 3w")],
)
def test_a_hook_fits_from_so_many_notes(marks, least):
    assert sheet(least, melodic=marks).fits_trend
    assert not sheet(least[3:], melodic=marks).fits_trend
    assert not sheet(least, melodic=(1, 1, 1)).fits_trend


@pytest.mark.parametrize(
    ("need", "hook", "melodic", "total"),
    [
        ("bonus", EVERY_LINE, 200, 660),
        ("bonus", NO_TOP_LINE, 0, 460),
        ("never", NO_TOP_LINE, 200, 660),
        ("release", EVERY_LINE, 200, 660),
        ("release", NO_TOP_LINE, 0, 0),
    ],
)
def test_what_needs_every_line(need, hook, melodic, total):
    settings = NotebookSettings(every_line=EveryLine(need))
    result = score(sheet(hook, "HHHHH", melodic=(0, 0, 1), settings=settings))
    assert (result.melodic, result.total) == (melodic, total)


def test_the_best_possible_sheet_scores_1220():
    best = sheet("3e 3e 3e 3e 1q 2h 4w 5w", "DDDDD", radio=(8, 7, 6, 5), melodic=(0, 0, 1))
    assert score(best._replace(preview=200)) == SheetScore(520, 0, 200, 300, 200, total=1220)


def test_a_released_song_may_score_below_zero():
    assert score(sheet(EVERY_LINE, "HHHHH", misses=6)).total == -140


def test_an_unreleased_song_loses_only_its_total():
    assert score(sheet(EVERY_LINE, "HHHH", misses=1)) == SheetScore(400, -100, 0, 50, 0, total=0)
    assert score(sheet(EVERY_LINE[3:], "HHHHH")) == SheetScore(350, 0, 0, 60, 0, total=0)


def test_standings():
    assert [standing(total) for total in (1000, 990, 900, 890, 800, 790, 700, 690, -10)] == [
        "All-Time Classic",
        *["#1 Hit"] * 2,
        *["Charting Song"] * 2,
        *["Your Fans Like It"] * 2,
        *["Album Filler"] * 2,
    ]

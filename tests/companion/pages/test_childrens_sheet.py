import re

import pytest

from tests.companion.pages.test_lead_sheet import Page

GAME = """game: maids
players: Ana, <b>Ben, Cy
deck: real
Ana 5/4 hA eBC qD rq repeat
<b>Ben chord qF qA qC
Ana 6/4 eGA eBC eDE qF hG
"""


@pytest.fixture
def sheet(run, tmp_path):
    def sheet(instrument):
        (tmp_path / "class.txt").write_text(GAME)
        run("export", "class.txt", "-o", "class.html", "--children", instrument)
        return (tmp_path / "class.html").read_text("utf-8")

    return sheet


def steps(html):
    """Each note head's steps above middle C, which lies 50 below the top line."""
    heights = re.findall(r'href="#sign-E0A[34]" x="[^"]*" y="(-?\d+)"', html)
    return [(50 - int(height)) // 5 for height in heights]


def test_each_child_gets_a_page_of_letters_and_counts(sheet):
    page = Page(sheet("recorder"))
    assert page.values("class").count("child") == 3
    assert "<b>Ben" in page.words
    assert "Count to 5, and play it twice A 1 (2) B C 3 & D 4 (5)" in page.text
    assert page.values("href")[1:3] == ["#sign-E085", "#sign-E084"]  # 5/4, after the clef
    assert "FAC" in page.words
    assert "guide" not in page.text


def test_a_child_with_no_claim_plays_along(sheet):
    cys = Page(sheet("recorder").split("<section")[-1]).text
    assert re.search(r"Cy .*Play along with Ana ?\. Count to 5.*Write a measure of your own", cys)


@pytest.mark.live
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_every_printed_page_has_its_childs_name(run, tmp_path, chromium, paper):
    name = "Wilhelmina Wyndham-Moore"
    bars = f"{name} bar #1 hA hB hC\n" * 8
    game = f"game: maids\nplayers: {name}, Ben\n{name} 6/4 hA hB hC\n{bars}Ben 3/4 hA qB\n"
    (tmp_path / "g.txt").write_text(game)
    run("export", "g.txt", "-o", "g.html", "--children", "recorder")
    with chromium.new_page() as page:
        page.goto((tmp_path / "g.html").as_uri())
        assert page.locator("h1").all_inner_texts() == [name, name, name, "Ben"]
        assert page.locator(".measure").count() == 10
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 4


def test_only_the_two_notes_of_a_card_share_a_beam(sheet):
    assert len(re.findall(r'<path d="M[^"]*z"/>', sheet("recorder"))) == 4 + 1  # Cy plays along


@pytest.mark.parametrize(
    ("instrument", "long_run"),
    [("recorder", [4, 5, 6, 7, 8, 2, 3, 4]), ("Glockenspiel", [4, 5, 6, 7, 8, 9, 10, 11])],
)
def test_notes_above_the_instrument_go_down_an_octave(sheet, instrument, long_run):
    assert steps(sheet(instrument)) == [5, 6, 7, 8, *long_run, 3, 5, 7, 5, 6, 7, 8]


def test_two_neighbouring_notes_of_a_chord_do_not_overlap(run, tmp_path):
    (tmp_path / "g.txt").write_text("game: maids\nplayers: Ana, Ben\nAna chord qF qA qC qE\n")
    run("export", "g.txt", "-o", "g.html", "--children", "recorder")
    html = (tmp_path / "g.html").read_text("utf-8").partition("</section>")[0]
    e, f, a, c = map(float, re.findall(r'href="#sign-E0A4" x="([^"]*)"', html))
    assert steps(html) == [2, 3, 5, 7]  # the top E is too high, and lands under the F
    assert e == a == c < f - 10


@pytest.mark.parametrize(
    ("record", "flags", "words"),
    [
        (GAME, "-o a.html --children tuba", "recorder or glockenspiel"),
        (GAME, "-o a.mid --children recorder", "with .html"),
        ("game: notebook\n", "-o a.html --children recorder", "for a game of Meter Maids"),
        ("game: maids\n", "-o a.html --children recorder", "Nothing is claimed"),
    ],
)
def test_mistakes_get_a_line(run, tmp_path, record, flags, words):
    (tmp_path / "g.txt").write_text(record)
    assert words in run("export", "g.txt", *flags.split(), status=1).stderr

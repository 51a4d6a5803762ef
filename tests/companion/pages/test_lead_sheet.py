import json
import re
from collections import Counter
from html.parser import HTMLParser

import pytest

from companion.pages.lead_sheet import lead_sheet_page
from tests.sheets import every_quality, table

TITLE = '<script>夜</script> & "שיר"'
SHEET = f"game: notebook\ntitle: {TITLE}\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words = Counter(), [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.words.append(data)

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


@pytest.fixture
def export(run, tmp_path):
    def export(output, *flags, record=SHEET):
        if record:
            (tmp_path / "song.txt").write_text(record, "utf-8")
        run("export", "song.txt", "-o", output, *flags)
        return (tmp_path / output).read_text("utf-8")

    return export


def test_the_page_has_everything_and_needs_nothing(export):
    html = export("song.html", "--key", "C", "--length", "1:00")
    page = Page(html)
    assert page.words.count(TITLE) == 2
    assert not page.tags.keys() & {"script", "link", "img", "iframe"}
    assert {link[1:] for link in page.values("href", "src")} <= set(page.values("id"))
    assert len(page.values("id")) == len(set(page.values("id"))) > 5
    assert set(re.findall(r"url\((.{5})", html)) == {"data:"}
    assert "placeholder" not in html
    for words in ("The hook", "C major: C D E F G A B", "syllables", "Drums", "good times"):
        assert words in page.text
    assert html == export("again.html", "--key", "C", "--length", "1:00")


def test_a_horns_page_is_transposed_throughout(export):
    record = SHEET + "key: C\nchorus-chords: Dm7 | E7 | Am | C\n"
    text = Page(
        export("alto.html", "--transpose-for", "Eb", "--length", "1:00", record=record)
    ).text
    assert "For E♭ instruments (concert C major)" in text
    assert "Bm7 ii7 D A C♯7 V7/vi E♯ B F♯m vi A C♯ A I C♯ E" in text
    assert "A major: A B C♯ D E F♯ G♯ (E♯ over C♯7)" in text


def test_a_played_game_shows_its_score(run, export):
    run("notebook", "play", "song.txt", "--seed", "4", "--auto")
    total = re.search(r'"total": (\d+)', run("show", "song.txt", "--json").stdout)[1]
    assert f"score {total}" in Page(export("a.html", "--length", "0:30", record=None)).text


def test_a_game_without_a_note_still_has_a_page(export):
    text = Page(export("a.html", "--length", "0:30", record="game: notebook\n")).text
    assert "Unfinished" in text
    assert "The hook" not in text


def test_a_table_of_measures_without_advice():
    page = Page(lead_sheet_page(table()))
    assert "Bo <b>" in page.words
    assert "bar from back" in page.values("class")
    assert "Scale" not in page.words


def test_every_quality_is_engraved_once():
    wide = lead_sheet_page(every_quality("C")).split('class="wide"')[1].split('class="narrow"')[0]
    symbols = [
        "".join(Page(text).words).translate({0xEA64: "b", 0xEA66: "#"})
        for text in re.findall(r'<g class="harm">(.*?)</g>', wide)
    ]
    assert symbols == [c.symbol for c in every_quality("C").chords if c.chord]


def test_a_chart_and_musicxml_for_a_trumpet(export):
    flags = ("--key", "Eb", "--transpose-for", "Bb", "--length", "1:00")
    assert "F major" in export("chart.txt", *flags)
    assert "<fifths>-1</fifths>" in export("song.musicxml", *flags)


def test_a_chart_is_never_taken_for_a_record(export):
    record = SHEET.replace(TITLE, "Game: Over")
    assert export("chart.txt", record=record) == export("chart.txt", record=record)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("-o a.mid --transpose-for Bb", 1, "use --key"),
        ("-o a.wav --transpose-for Eb", 1, "for a lead sheet"),
        ("--stems stems --transpose-for Eb", 1, "for a lead sheet"),
        ("-o a.html --transpose-for F", 2, "Bb for trumpet"),
        ("-o a.mid --short", 1, "use --length"),
        ("-o song.txt", 1, "not replaced"),
    ],
)
def test_mistakes_change_no_file(run, tmp_path, arguments, status, words):
    (tmp_path / "song.txt").write_text(SHEET, "utf-8")
    assert words in run("export", "song.txt", *arguments.split(), status=status).stderr
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [SHEET]


def test_a_game_of_meter_maids_shows_its_claims_and_no_hand(run, export):
    run("maids", "play", "song.txt", "--players", "Ana,<i>夜", "--seed", "3", "--auto")
    players = json.loads(run("show", "song.txt", "--json").stdout)["players"]
    claims = [claim for player in players for claim in player["claims"]]
    bars = [bar for claim in claims for bar in claim.get("measures") or [claim["chord"]]]
    page = Page(export("table.html", record=None))
    assert "<i>夜" in page.words
    assert page.values("class").count("card") == sum(map(len, bars)) > 20
    repeats = sum(claim.get("repeat", False) for claim in claims)
    assert export("chart.txt", record=None).count(":|") == repeats > 0

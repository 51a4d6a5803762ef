"""From a record to the files that are exported, read back by other programs."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from companion.games.maids.session import replay_and_deal
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.storage.records import Record
from generators.music.chords import chord_at
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import Role, SectionKind
from generators.styles.reader import built_in_names
from midi_out.smf.write import midi_bytes
from tests import midicsv
from tests.companion.games.maids.tables import real

GAME = (
    "Ana 3/4 qG eAB rq", "Ben 5/4 hE qF rq rq", "Ana chord eAB eCD eEF",
    "Ben bar qB eCD qE rh repeat", "Ben 6/4 qA qB rh rh",
)  # fmt: skip
NAMES = dict(zip((0, 2, 4, 5, 7, 9, 11), "CDEFGAB", strict=True))


def score(*lines, players="Ana, Ben", **flags):
    return Source.of(real(*lines, players=players).record, SongFlags(**flags)).score()


def solo_chords(piece):
    solo = next(section for section in piece.sections if section.kind is SectionKind.SOLO)
    return [str(chord_at(piece.chords, piece.bar_lines[bar])) for bar in solo.bars]


def onsets(rows):
    return [(tick, pitch) for tick, _, pitch, loud in midicsv.of_kind(rows, "Note_on_c") if loud]


def test_notes_and_meter_changes_land_on_their_ticks():
    rows = midicsv.rows(midi_bytes(Source.of(real(*GAME).record).performance()))
    meters = [(tick / 480, beats) for tick, beats, *_ in midicsv.of_kind(rows, "Time_signature")]
    # Two bars of intro and two of Ana's; Ben's 5/4 twice over; his 6/4; the vamp on his 5/4.
    assert meters == [(0, 3), (12, 5), (32, 6), (38, 5)]
    played = {
        name: [(t / 480, p) for t, p in onsets(own)] for name, own in midicsv.by_name(rows).items()
    }
    assert played["Ana"] == [
        (6, 67), (7, 69), (7.5, 71), (9, 69), (9, 72), (9, 76), (9.5, 71), (9.5, 74), (9.5, 77),
    ]  # fmt: skip
    once = [(12, 76), (14, 77), (17, 71), (18, 72), (18.5, 74), (19, 76)]
    assert played["Ben"] == [*once, *((t + 10, p) for t, p in once), (32, 69), (33, 71)]


@pytest.mark.parametrize(("seed", "rise"), [(1, "step"), (2, "any"), (3, "step")])
def test_the_notes_read_back_are_the_claimed_cards_in_order(seed, rise):
    text = f"game: maids\nplayers: {'bot,' * 2 * seed}\nseed: {seed}\nrise: {rise}"
    game = replay_and_deal(Record.parse(Path("game.txt"), text))
    tracks = midicsv.by_name(midicsv.rows(midi_bytes(Source.of(game.record).performance())))
    for player in game.as_json()["players"]:
        bars = []
        for claim in player["claims"]:
            if "chord" in claim:
                bars += zip(*(card[1:] for card in claim["chord"]), strict=True)
            else:
                for measure in claim["measures"] * (1 + claim["repeat"]):
                    bars.append([x for card in measure if card[0] != "r" for x in card[1:]])
        pitches = [pitch for _, pitch in onsets(tracks.get(player["name"], []))]
        assert [NAMES[pitch % 12] for pitch in pitches] == [x for bar in bars for x in bar]
        for bar in bars:
            own, pitches = pitches[: len(bar)], pitches[len(bar) :]
            assert own == sorted(set(own))


def test_the_notation_shows_bars_rests_and_repeats_as_played(run, tmp_path):
    (tmp_path / "game.txt").write_text(real(*GAME).record.text)
    for name in ("a.musicxml", "a.txt", "a.html"):
        run("export", "game.txt", "-o", name)

    def written(measure):
        notes = [
            f"{note.findtext('pitch/step', 'r')}{note.findtext('type')[0]}"
            for note in measure.iter("note")
        ]
        signs = [sign.get("direction") for sign in measure.iter("repeat")]
        return " ".join([*filter(None, [measure.findtext(".//beats")]), *notes, *signs])

    measures = list(ElementTree.parse(tmp_path / "a.musicxml").find("part").iter("measure"))
    assert [written(measure) for measure in (measures[2], *measures[4:7])] == [
        "Gq Ae Be rq", "5 Eh Fq rq rq forward", "Bq Ce De Eq rh backward", "6 Aq Bq rh rh",
    ]  # fmt: skip
    chart = (tmp_path / "a.txt").read_text(encoding="utf-8")
    assert (chart.count("|:"), chart.count(":|")) == (1, 1)
    assert "Verse 2 (Ben)" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("style", built_in_names())
def test_the_band_follows_the_meters_takes_the_repeat_and_ends_at_home(style):
    piece = score(*GAME, style=style)
    [repeat] = piece.repeats
    start, stop = piece.bar_lines[repeat.bars.start], piece.bar_lines[repeat.bars.stop]
    for part in piece.parts:
        first = [note.later(stop - start) for note in part.notes if start <= note.start < stop]
        assert first == [note for note in part.notes if stop <= note.start < 2 * stop - start]
        assert max(note.end for note in part.notes) <= piece.length
    bass = {note.start: note.pitch.name for note in piece.notes(Role.BASS)}
    assert all(bass[change.tick] == change.chord.bass for change in piece.chords)
    assert piece.chords[-1].chord.root == piece.melody[-1].pitch.name == piece.key.tonic
    for note in piece.notes(Role.HOOK):
        under = [n for n in piece.notes(Role.COMPING) if n.start < note.end and n.end > note.start]
        assert all(abs(n.pitch.midi - note.pitch.midi) not in (1, 13) for n in under)


def test_the_vamp_is_open_and_on_the_best_meter():
    piece = score("Ana 6/4 hA hB hC", "Ben 3/4 qA hB", "Ben bar qA hB repeat")
    assert [section.name for section in piece.sections] == [
        "Intro", "Verse 1 (Ana)", "Verse 2 (Ben)", "Trade", "Solo", "Outro",
    ]  # fmt: skip
    trade, solo = piece.sections[3:5]
    assert {piece.bars[bar] for bar in (*trade.bars, *solo.bars)} == {Meter(3)}
    assert (len(trade.open_bars), solo.open_bars) == (4, tuple(solo.bars))
    lines = piece.bar_lines
    for bar in (*trade.open_bars, *solo.open_bars):
        assert not [note for note in piece.melody if lines[bar] <= note.start < lines[bar + 1]]


def test_with_no_meter_the_vamp_is_on_the_chords():
    piece = score("Ana chord hD hF hA hC", "Ben chord qG qB qD")
    assert solo_chords(piece) == ["Dm7", "G"] * 8


def test_a_table_with_nothing_on_it_is_a_vamp_but_has_no_hook():
    assert [section.name for section in score().sections] == ["Intro", "Solo", "Outro"]
    with pytest.raises(CompanionError, match="Nothing is claimed yet"):
        Source.of(real().record).hook_performance()


def test_cards_that_our_deck_lacks_stay_in_range():
    piece = score("Ana 6/4 eAA eBB eCC eDD eEE eFF", "Ben chord eAA eCB eEG", key=Key.parse("F#m"))
    assert all(0 <= note.pitch.midi <= 127 for part in piece.parts for note in part.notes)


def test_each_player_has_an_instrument_and_a_name_that_is_not_the_bands():
    names = ["Bass", "lead", "Chords", "Piano", "bot 1", "Zoë"]
    piece = score(
        *(f"{name} {3 + n % 4}/4 qA qB {'rq ' * (1 + n % 4)}" for n, name in enumerate(names)),
        players=",".join(names),
        style="pop",
    )
    players = [part for part in piece.parts if part.role is Role.HOOK]
    assert [part.name for part in players] == [
        "Bass (player 1)", "lead (player 2)", "Chords (player 3)", "Piano (player 4)",
        "bot 1", "Zoë",
    ]  # fmt: skip
    assert len({part.sound.program for part in players}) == 6


def test_a_key_transposes():
    white, moved = (score(*GAME, key=Key.parse(key)) for key in ("Am", "Cm"))
    assert white.melody[0].pitch.midi == 67
    assert [n.pitch.midi + 3 for n in white.melody] == [n.pitch.midi for n in moved.melody]
    assert [c.chord.transposed(-3) for c in white.chords] == [c.chord for c in moved.chords]


@pytest.mark.parametrize("seconds", [40, 75, 200, 900])
def test_the_vamp_makes_up_the_length(seconds):
    piece = score(*GAME, length=seconds, tempo=120)
    assert piece.length / 960 == pytest.approx(seconds, rel=0.06)
    assert piece.notes(Role.HOOK) == score(*GAME).notes(Role.HOOK)


def test_a_take_changes_the_band_but_never_the_claims():
    first, second, drums = score(*GAME), score(*GAME, take=2), score(*GAME, takes={"drums": 2})
    assert first.notes(Role.HOOK) == second.notes(Role.HOOK)
    assert solo_chords(first) != solo_chords(second)
    assert first.notes(Role.DRUMS) != drums.notes(Role.DRUMS)
    assert first.notes(Role.BASS) == drums.notes(Role.BASS)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("meter: 4/4", "line 4: .* in the meters that were claimed"),
        ("pitches: staff", "line 4: .* name their own notes"),
        ("take: bridge=2", "line 4: .* no take of 'bridge'"),
        ("chorus-chords: C G", "line 4: .* as solo-chords"),
        ("length: 0:12", r"take 0:\d\d. Choose at least that length"),
    ],
)
def test_an_option_that_makes_no_sense_here_gets_an_answer(header, message):
    with pytest.raises(CompanionError, match=message):
        score(header, *GAME)


def test_keep_changes_nothing_until_the_vamp_is_edited(run, tmp_path):
    game = tmp_path / "game.txt"
    game.write_text(real(*GAME).record.text)
    run("export", game, "-o", "a.mid", "--key", "Eb", "--keep")
    run("export", game, "-o", "b.mid")
    assert (tmp_path / "a.mid").read_bytes() == (tmp_path / "b.mid").read_bytes()
    assert json.loads(run("show", game, "--json").stdout)["game"] == "maids"
    edited = Record.load(game).with_header("solo-chords", "Eb | Ab | Bb7")
    assert solo_chords(Source.of(edited).score())[:4] == ["Eb", "Ab", "Bb7", "Eb"]
    assert solo_chords(Source.of(edited, SongFlags(key=Key.parse("D"))).score())[2] == "A7"

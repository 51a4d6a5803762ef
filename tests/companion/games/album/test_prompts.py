import json
import re
from itertools import permutations, product
from unittest.mock import Mock

import pytest

from companion.games.album.board import chat_message
from companion.games.album.bot import play_out
from companion.games.album.prompts.ideas import _book, _played, things_to_try
from companion.games.album.prompts.prompt import prompt_for
from companion.games.album.prompts.slots import VAGUE, player_slots, song_slots
from companion.games.album.record.entries import Instruments, SongFacts
from companion.games.album.rules.songs import Facts, PoolSong
from companion.games.album.rules.state import CardId, PromptCard
from companion.games.album.sound import listening
from companion.games.album.sound.facts import KnownFacts
from companion.games.album.sound.names import with_name_facts
from companion.overdubs.options import lead_sheet
from companion.overdubs.request import OverdubRequest
from companion.terminal.album.board import card_text
from generators.music.chart import parse_chart
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.overdub.directive import Directive, Do, Effect, Instrument
from midi_out.smf.write import midi_bytes
from tests import demos
from tests.companion.games.album.tables import album, card, pick, picks, play, roll

EFFECTS = [*permutations(Effect, 1), *permutations(Effect, 2)]
FACT = r"(?<=[ (])(?:[A-G][#b]?m?\b|[\d.]+ (?:ms|bpm|s)\b|\d\.\d Hz)"


def ideas_for(directive, song=None, owned=()):
    game = album()
    game.enter("Ana", Instruments(owned))
    song = song or PoolSong(1, "x")
    return things_to_try(
        game, PromptCard(CardId("Ana", 1, 1), 1, 1, directive), KnownFacts(song, (), None)
    )


def sentences(value):
    if isinstance(value, str):
        return [value]
    return [
        s
        for each in (value.values() if isinstance(value, dict) else value)
        for s in sentences(each)
    ]


def test_every_combination_has_four_whole_ideas():
    for do, instrument, effects in product(Do, Instrument, EFFECTS):
        ideas = ideas_for(Directive(do, instrument, effects))
        assert len(set(ideas)) == 4
        assert all(idea.endswith(".") and "{" not in idea for idea in ideas)


def test_every_sentence_is_new_has_its_slots_and_assumes_no_drums_or_words():
    book = sentences(_book())
    slots = VAGUE | player_slots((), None, lambda *_: 0) | {"other": ""}
    assumed = (
        r"\b(lyrics?|words?|sing(er|ing)?|sung|vocal|verse|drums?|kick|snare|hi-hat|guitar|piano)\b"
    )
    assert len(set(book)) == len(book)
    assert [s for s in book if re.search(assumed, s.format(**slots))] == []


def test_ideas_use_the_songs_key_chords_and_tempo():
    song = PoolSong(1, "x", key="Bb major", tempo="120", meter="3/4", chords="Gm | Gm | Eb")
    slots = song_slots(KnownFacts(song, (), None), lambda *_: 0)
    wanted = {"tonic": "Bb", "fifth": "F", "notes": "G, Bb and D", "n3": "G", "tonic_hz": "233 Hz"}
    wanted |= {"dotted": "a dotted eighth (375 ms)", "sixteenth": "a sixteenth (125 ms)"}
    wanted |= {
        "bar_length": "one bar (1.50 s)",
        "backbeat": "beats 2 and 3",
        "pulse": "the strongest beats",
    }
    assert {name: slots[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (Instrument.STRINGS, "on your tenor banjo"),
        (Instrument.THROAT, "on your bass clarinet"),
        (Instrument.KEYBOARD, "on any keys that you can find"),
        (Instrument.ETC, "your steel drum"),
    ],
)
def test_ideas_use_the_players_own_instruments(column, words):
    owned = ("tenor banjo", "bass clarinet", "steel drum")
    text = " ".join(ideas_for(Directive(Do.COUNTERPOINT, column, (Effect.CLEAN,)), owned=owned))
    assert words in text and sum(name in text for name in owned) <= 1


@pytest.mark.parametrize(("players", "seed"), [(2, 1), (2, 2), (3, 3)])
def test_over_an_album_ideas_are_new_name_the_songs_facts_and_stay(players, seed):
    game, song = (
        album(players, seed=seed),
        PoolSong(1, "x", (), "A minor", "96", "4/4", "Am | F | C G"),
    )

    def ideas(each, more=0):
        return things_to_try(game, each, KnownFacts(song, (), None), more)

    play_out(game, "6")
    early = {each: ideas(each) for each in game.state.cards if each.player == "Ana"}
    play_out(game)
    assert {each: ideas(each) for each in early} == early
    assert not any({*ideas(each, 1), *ideas(each, 2)} & {*early[each]} for each in early)
    cards = [" ".join(ideas(each)) for each in game.state.cards if each.player == "Ana"]
    said = [re.sub(FACT, "", s) for text in cards for s in re.split(r"(?<=\.) ", text)]
    assert len(set(said)) >= 0.9 * len(said)
    assert sum(bool(re.search(FACT, text)) for text in cards) >= 0.7 * len(cards)


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("Low Battery 90bpm F#m", "F# minor, 90 bpm"),
        ("night_bus_Bbm_92.5_BPM_v2", "Bb minor, 92.5 bpm"),
        ("Waltz - Am 120 bpm 3-4", "A minor, 120 bpm, 3/4"),
        ("Salt (Dm)", "D minor"),
        ("Jam in E", "E major"),
        ("Kite C# minor", "C# minor"),
        ("Plan B 100bpm", "100 bpm"),
        ("Here I Am", ""),
        ("Lost in A Dream", ""),
        ("Get Em 2024-03-04", ""),
    ],
)
def test_a_name_tells_its_facts_and_no_others(name, facts):
    assert with_name_facts(PoolSong(1, "x", (f"demos/{name}.wav",))).facts_line == facts


def test_facts_are_found_once_outside_the_folder_until_they_are_corrected(
    cli, begun, tmp_path, monkeypatch
):
    (tmp_path / "demo.mid").write_bytes(midi_bytes(demos.band()))
    cli("album song a 1 --file demo.mid")
    before = set((tmp_path / "a").rglob("*"))
    with monkeypatch.context() as patch:
        patch.setattr("companion.games.album.sound.facts.findings", None)
        assert "Key, tempo, meter and chords as heard in the demo" in cli("album song a 1")
        assert "Found" in cli("album prompts a 1.1")
    assert set((tmp_path / "a").rglob("*")) == before
    cli("album song a 1 --key Eb --chords", "I IV")
    said = cli("album song a 1 --as Ben")
    assert "Eb major" in said and "Eb | Ab" in said and "Tempo and meter as heard" in said


def test_a_demo_is_listened_to_once_for_a_correction(cli, begun, tmp_path, monkeypatch):
    (tmp_path / "demo.mid").write_bytes(midi_bytes(demos.band()))
    cli("album song a 1 --file demo.mid")
    listen = Mock(wraps=listening.findings)
    monkeypatch.setattr("companion.games.album.sound.facts.findings", listen)
    assert "Eb major" in cli("album song a 1 --key Eb")
    assert listen.call_count == 1


def test_a_turn_ends_with_a_message_that_all_may_read():
    game = pick(pick(picks(album(3), 1, 2), 1), 3, 4, 4)
    assert chat_message(game, "Ben").startswith(
        "Test: Ben picked Song 1 (double blind with Ana) and Song 3 in round 1. "
        "Cy must pick Song 3 (doubles). Round 1, due"
    )


def test_bots_stop_at_a_round_or_a_phase_and_undo_takes_it_all_back(cli, tmp_path):
    cli("album new a --players Ana,Ben --songs songs.txt --seed 1")
    fresh = (tmp_path / "a" / "album.txt").read_text()
    for until, now in [("4", (4, "rounds", False)), ("magic", (11, "rounds", True))]:
        cli(f"album simulate a --until {until}")
        shown = json.loads(cli("show a --json"))
        assert (shown["round"], shown["phase"], shown["magic"]) == now
    assert "The polish round" in cli("album simulate a --until polish")
    assert "never comes" in cli("album simulate a --until 30", status=1)
    assert "Ana and Ben to vote" in cli("album simulate a --until vote")
    cli("album undo a")
    assert (tmp_path / "a" / "album.txt").read_text().rstrip() == fresh.rstrip()


def test_a_card_says_all_that_its_player_needs():
    game = pick(pick(picks(album(), 1, 2, 3, 4), 1), 5)
    play(pick(game, 1, 4, 1, 5), roll(1), roll(3))
    game.enter("Ana", SongFacts(1, Facts("*Night* Bus", key="Am", tempo="96").checked()))
    prompt = prompt_for(game, card(game, "Ben-2.1"))
    text = " ".join(card_text(prompt).split())
    for expected in (
        "Card Ben-2.1: *Night* Bus",
        "DO Reinforce Rhythm",
        "INSTRUMENT Strings: guitar",
        "EFFECT Clean, with a light dose of Lagged",
        "A minor, 96 bpm",
        "Ana-1.1: Mimic Melody / Throat / Clean",
        "Ana-2.1: secret, double blind",
        "Double blind Yes, with Ana",
        f"{game.due(2):%b %Y}",
    ):
        assert expected in text
    assert prompt.markdown().startswith("**Card Ben-2.1: \\*Night\\* Bus**\n\n**Not for Ana")


@pytest.mark.parametrize("do", Do)
def test_every_last_idea_can_be_played_even_on_a_bare_chart_in_six_eight(do):
    tune = "E5q. C5q. | A4h." if do is Do.MIMIC else None
    chart = lead_sheet(Key.parse("Am"), 90, Meter(6, 8), parse_chart("Am | F | Bdim E7"), tune)
    for name, ideas in _book()["sketched"][do.value].items():
        instrument = Instrument.THROAT if name == "lines" else Instrument(name)
        for idea in ideas:
            directive = Directive(do, instrument, (Effect.OVERDRIVEN,))
            made = OverdubRequest(directive, idea=_played()[idea]).make(chart.demo())
            assert made.track.notes and "plays it" in made.sentence


def test_the_cards_of_a_released_album_keep_their_ideas():
    """These are the words that the release gives."""
    game = album(3, seed=1)
    play_out(game, "3")
    last = [each for each in game.state.cards if each.player == "Ana"][-1]
    assert things_to_try(game, last, KnownFacts(PoolSong(1, "x"), (), None))[:3] == [
        "Sing one slow siren from your lowest note to your highest, ending at the last "
        "section. Crush it to eight bits, and then filter off the top until it is warm again.",
        "Ignore the song's tempo: sing one section with the song turned off, and then fade the"
        " song back in around you. Add an octave below before the fuzz, and play fewer notes.",
        "Scream the gentlest phrase of one section from the far end of the room, distorted, "
        "and mix it low.",
    ]

from itertools import permutations, product

from companion.games.album.prompts.ideas import things_to_try
from companion.games.album.prompts.prompt import prompt_for
from companion.games.album.record.entries import SongFacts
from companion.games.album.rules.songs import Facts, Song
from companion.terminal.album.board import card_text
from generators.overdub.directive import Directive, Do, Effect, Instrument
from tests.companion.games.album.tables import album, card, pick, picks, play, roll

EFFECTS = [*permutations(Effect, 1), *permutations(Effect, 2)]


def test_every_combination_has_three_whole_ideas_of_its_own():
    seen = {}
    for do, instrument, effects in product(Do, Instrument, EFFECTS):
        ideas = things_to_try(Directive(do, instrument, effects), Song(1, "x"))
        assert len(set(ideas)) == 3
        assert all(idea.endswith(".") and "{" not in idea for idea in ideas)
        for idea in ideas:
            combination = (do, instrument, frozenset(effects))
            assert seen.setdefault(idea, combination) == combination


def test_ideas_use_the_songs_key_and_tempo():
    song = Song(1, "x", key="Bb major", tempo="120")
    assert (
        "Hold Bb and F"
        in things_to_try(Directive(Do.AMBIANCE, Instrument.KEYBOARD, (Effect.CLEAN,)), song)[0]
    )
    lagged = things_to_try(Directive(Do.RHYTHM, Instrument.STRINGS, (Effect.LAGGED,)), song)
    assert "a dotted eighth (375 ms)" in lagged[0] and "a sixteenth (125 ms)" in lagged[1]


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

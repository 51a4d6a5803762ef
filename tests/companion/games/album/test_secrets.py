import json

import pytest

from companion.games.album.board import album_json
from companion.games.album.prompts.prompt import prompt_for
from companion.games.album.record.entries import Drop, Entry
from companion.games.album.rules import moves as m
from companion.games.album.rules.vote import Ballot
from companion.games.album.secrets import is_blind, may_see
from companion.games.album.turn import carry_on
from companion.games.album.view import turn_view
from companion.pages.album import _Page
from companion.terminal.album.board import board_text, card_text
from companion.terminal.album.questions import question
from generators.overdub.directive import Do
from tests.companion.games.album.tables import (
    album,
    at_the_vote,
    card,
    deliver,
    dice,
    pick,
    picks,
    play,
)


def seers(game, name):
    return [p for p in game.setup.players if may_see(game, card(game, name), p)]


def everything(game, viewer):
    own = [prompt_for(game, c) for c in game.state.cards if c.player == viewer]
    return "\n".join(
        [
            board_text(game, viewer),
            json.dumps(album_json(game, viewer)),
            _Page(game, viewer, game.folder).body(),
            *(card_text(prompt) + prompt.markdown() for prompt in own),
        ]
    ).lower()


def test_a_round_is_kept_from_those_who_have_yet_to_pick_in_it():
    game = picks(album(3), 1, 2, 3)
    assert seers(game, "Ana-1.1") == ["Ana"]
    assert seers(pick(game, 4), "Ana-1.1") == ["Ana", "Ben"]
    assert not may_see(game, card(game, "Ana-1.1"), None)
    assert may_see(picks(game, 5, 6), card(game, "Ana-1.1"), None)


def test_one_song_in_one_round_is_blind_until_both_have_delivered():
    game = picks(album(3), 1, 2, 1, 3, 4, 5)
    deliver(game, "Ana-1.1")
    assert (seers(game, "Ana-1.1"), seers(game, "Ben-1.1")) == (["Ana", "Cy"], ["Ben", "Cy"])
    deliver(game, "Ben-1.1")
    assert seers(game, "Ana-1.1") == seers(game, "Ben-1.1") == ["Ana", "Ben", "Cy"]
    assert [a["blind"] for a in album_json(game, None)["songs"][0]["additions"]] == [True, True]


def test_one_players_two_picks_and_another_round_are_not_blind():
    game = picks(album(), 1, 1, 2, 3, 2)
    assert not any(is_blind(game.state, c) for c in game.state.additions)


def test_doubles_are_blind_across_the_end_of_a_round():
    game = pick(pick(picks(album(), 1, 2), 3, 1, 1), 4)
    assert (seers(game, "Ben-1.1"), seers(game, "Ben-1.2")) == (["Ben"], ["Ana", "Ben"])
    carry_on(game, "Ana", at_table=True)
    assert seers(game, "Ben-1.1") == ["Ben"]
    picks(dice(game), 5, 6, 7)
    assert (seers(game, "Ben-1.1"), seers(game, "Ana-2.1")) == (["Ben"], ["Ana"])


def test_a_drop_lifts_the_blind_both_ways_and_the_addition_stays():
    game = picks(album(), 1, 2, 1, 3)
    game.enter("Ana", Drop(card(game, "Ana-1.1").id, 1))
    assert seers(game, "Ana-1.1") == seers(game, "Ben-1.1") == ["Ana", "Ben"]
    assert game.state.counts[1] == 2


@pytest.mark.parametrize("viewer", ["Ben", None])
def test_no_view_has_a_word_of_a_blind_card(viewer):
    game = pick(play(pick(album(), 1, 6, 4, 3), m.Choose(Do.OPPOSE, "marimba")), 2)
    deliver(game, "Ana-1.1", file="tracks/hush.wav", note="sneaky")
    game.play("Ana", m.Amend(m.AmendCard(card(game, "Ana-1.1").id, note="marimba!"), "whoops"))
    pick(game, 1, 1, 3, 1)
    asked = "\n".join(question(turn_view(game, "Ben")).lines).lower()
    pick(play(game, m.Alter("the demo")), 3)
    words = ("oppose", "keyboard", "lagged", "marimba", "hush", "sneaky", "whoops")
    assert [word for word in words if word in asked + everything(game, viewer)] == []
    deliver(game, "Ben-1.1")
    assert [word for word in words if word not in everything(game, viewer)] == []


def test_no_ballot_shows_until_all_are_in():
    shown = []
    for points in ((2,) * 7 + (0,) * 15, (0,) * 22):
        game = at_the_vote()
        game.enter("Ana", Ballot(points))
        shown.append(everything(game, "Ben") + everything(game, "Ana"))
    assert shown[0] == shown[1]


def test_a_ballot_cannot_be_read_at_a_glance_and_damage_is_noticed():
    game = at_the_vote()
    entries = [game.enter("Ana", Ballot(p)) for p in [(0,) * 22, (0,) * 22, (2,) * 7 + (0,) * 15]]
    seals = [json.loads(entry.encoded())["sealed"] for entry in entries]
    assert (len(set(seals)), len(set(map(len, seals)))) == (3, 1)
    assert [Entry.decode(entry.encoded()) for entry in entries] == entries
    with pytest.raises(ValueError):
        Entry.decode(entries[0].encoded().replace(seals[0].encode(), seals[1].encode()))

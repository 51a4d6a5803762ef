"""What holds under random legal play."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from companion.games.album.bot import play_out
from companion.games.album.narration import story
from companion.games.album.record.entries import SongChoice
from companion.games.album.record.history import History
from companion.games.album.record.notation import line_of
from companion.games.album.rules import moves as m
from companion.games.album.rules.costs import ways_to_pay
from companion.games.album.rules.state import Phase
from companion.games.album.turn import forced_move, undo
from companion.games.album.view import legal_moves, turn_view
from companion.storage.records import Record
from companion.terminal.album.questions import question
from companion.terminal.album.turn import story_text
from generators.music.errors import CompanionError
from tests.companion.games.album.tables import album


def meddle(game, chance):
    state = game.state
    mover, target = chance.sample(state.setup.players, 2)
    if ways := ways_to_pay(state, mover, shift=False):
        game.enter(mover, SongChoice(target, chance.choice(game.songs).id, chance.choice(ways)))


def have_an_accident(game, chance):
    state, card = game.state, chance.choice(game.state.cards).id
    change = chance.choice([m.AmendCard(card, chance.choice(game.songs).id), m.StrikeCard(card)])
    move = chance.choice([m.Amend(change, 'a # "b"'), m.Skip(state.player), None, None])
    try:
        game.play(state.player, move) if move else undo(game, state.player)
    except CompanionError:
        assert game.state is state


def played_at_random(players, songs, seed, accidents=False):
    game, chance = album(players, songs, seed=seed), Random(seed)
    for _ in range(5000):
        state = game.state
        assert state.counts == Counter(card.song for card in state.additions)
        assert max(state.counts.values(), default=0) <= 5 and len(state.counts) <= 18
        assert min(state.bonus.values()) >= 0 and state.magic_moves <= 5
        if not state.has_turns:
            return game
        if chance.random() < 0.03:
            meddle(game, chance)
        elif accidents and state.cards and chance.random() < 0.05:
            have_an_accident(game, chance)
        else:
            game.play(state.player, forced_move(game, False) or chance.choice(legal_moves(state)))
    raise AssertionError("it never ends")


@pytest.mark.parametrize("songs", [12, 19, 36])
@pytest.mark.parametrize("players", range(2, 9))
def test_random_play_ends_and_keeps_the_limits(players, songs):
    state = played_at_random(players, songs, seed=players * songs).state
    assert state.phase is Phase.VOTE and len(state.locked) >= 12
    assert len({card.id for card in state.cards}) == len(state.cards)
    assert max(Counter(card.player for card in state.polish).values()) <= 3
    assert all(len(set(c.directive.effects)) == len(c.directive.effects) for c in state.additions)


@pytest.mark.parametrize("seed", range(20))
def test_two_players_make_60_to_84_additions_in_15_to_21_rounds(seed):
    state = played_at_random(2, (12, 14, 22, 25)[seed % 4], seed).state
    assert 60 <= len(state.additions) <= 84 and 15 <= state.round <= 21


@pytest.mark.parametrize("players", range(2, 9))
def test_a_game_with_undos_skips_and_amendments_ends_and_reads_back_the_same(players):
    game = played_at_random(players, 20, players, accidents=True)
    text = game.setup.record(Path("a")).with_moves(*map(line_of, game.new_moves)).text
    assert History.of(Record.parse(Path("a"), text)).state == game.state


def test_a_record_reads_the_same_whatever_was_read_before_it():
    game = played_at_random(3, 20, 1, accidents=True)
    lines = [line_of(move) for move in game.new_moves]

    def read(lines):
        return History.of(game.setup.record(Path("a")).with_moves(*lines))

    def played(moves):
        history = History(game.setup)
        for move in moves:
            history.play(move)
        return history

    for count in (40, 40, 41, 300, 90, len(lines)):
        history = read(lines[:count])
        assert vars(history) == vars(played(game.new_moves[:count]))
        for move in game.new_moves[count : count + 50]:  # and never saved
            history.play(move)
    with pytest.raises(CompanionError, match="line"):
        read([lines[0], *lines])


def test_every_question_can_be_answered_and_told_within_eighty_columns():
    game, chance = album(3), Random(1)
    while game.state.has_turns:
        player, start = game.state.player, len(game.history.trail)
        answer = forced_move(game, False) or question(turn_view(game, player))
        while hasattr(answer, "read"):
            assert max(map(len, "\n".join(answer.lines).splitlines())) < 80
            try:
                answer = answer.read(chance.choice(["", *map(str, range(1, 23))]))
            except CompanionError:
                continue
        with suppress(CompanionError):  # a song that is shut
            game.play(player, answer)
        assert all(
            len(line) < 80 for line in story_text(game, story(game, start, player)).splitlines()
        )


def test_bots_finish_the_same_way_each_time():
    games = [album(4), album(4)]
    for game in games:
        play_out(game)
    assert games[0].phase is Phase.DONE and 12 <= len(games[0].tracklist) <= 15
    assert games[0].result == games[1].result

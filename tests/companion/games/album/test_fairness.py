"""What the board owns up to, who a machine is, and a pool that changes."""

import json
from dataclasses import replace

import pytest
from click.testing import _NamedTextIOWrapper

from companion.games.album.bot import play_out
from companion.games.album.cards import tell
from companion.games.album.record.entries import Drop
from companion.games.album.rules import moves as m
from companion.games.album.rules.directives import chosen_by
from companion.games.album.rules.songs import PoolSong
from companion.games.album.turn import carry_on, undo
from companion.games.album.view import turn_view
from generators.music.errors import CompanionError
from generators.overdub.directive import Do, Effect, Instrument
from tests.companion.games.album.tables import (
    DO,
    EFFECT,
    INSTRUMENT,
    album,
    card,
    deliver,
    picks,
    play,
    setup,
)


def remarks(game, name):
    return tell(game, card(game, name), "Cy").remarks


@pytest.fixture
def blind():
    """Ana and Ben are blind on song 1, and she has delivered."""
    game = picks(album(3), 1, 2, 1, 3, 4, 5)
    deliver(game, "Ana-1.1", file="tracks/a.wav", amendments=0)
    return game


def move(game, song):
    game.play("Ben", m.Amend(m.AmendCard(card(game, "Ben-1.1").id, song)))


def test_a_blind_that_held_is_called_one_whatever_is_amended_later(blind):
    deliver(blind, "Ben-1.1", file="tracks/b.wav", amendments=0)
    move(blind, 9)
    move(blind, 1)
    deliver(blind, "Ben-1.1", note="only a note", amendments=2)
    assert remarks(blind, "Ana-1.1") == remarks(blind, "Ben-1.1") == ("double blind",)


@pytest.mark.parametrize("way", ["drop", "move", "note"])
def test_the_board_shows_a_look_before_delivering(blind, way):
    if way == "drop":
        blind.enter("Ben", Drop(card(blind, "Ben-1.1").id, 1))
    elif way == "move":
        move(blind, 9)
        move(blind, 1)
    else:
        deliver(blind, "Ben-1.1", note="coming soon")
    deliver(blind, "Ben-1.1", file="tracks/b.wav", amendments=len(blind.state.corrections))
    assert remarks(blind, "Ben-1.1") == ("blind lifted early",)
    assert remarks(blind, "Ana-1.1") == ("double blind",)


@pytest.mark.parametrize(("first", "marks"), [(DO, 0), (EFFECT, 1)])
def test_dice_that_are_placed_anew_after_the_third_are_marked(first, marks):
    game = album(3)

    def decide(*moves):
        for each in moves:
            carry_on(play(game, each), "Ana", at_table=False)

    decide(m.PickSong(1), m.Place(DO, INSTRUMENT))
    assert turn_view(game, "Ana").pick.caution == ""
    decide(m.Keep())
    undo(game, "Ana")
    undo(game, "Ana")
    assert "seen the third die" in turn_view(game, "Ana").pick.caution
    decide(m.Place(first, INSTRUMENT), m.Keep())
    play_out(game)
    assert remarks(game, "Ana-1.1").count("dice placed after seeing the third") == marks


def test_a_song_that_is_changed_after_the_roll_is_marked():
    game = album(3)
    carry_on(play(game, m.PickSong(1)), "Ana", at_table=False)
    undo(game, "Ana")
    assert "another song" in turn_view(game, "Ana").pick.caution
    play_out(play(game, m.PickSong(2)))
    assert "song changed after the roll" in remarks(game, "Ana-1.1")


@pytest.mark.parametrize(
    ("typed", "cells", "meant"),
    [
        ("banjo", Instrument, (Instrument.STRINGS, "banjo")),
        ("two Horns", Instrument, (Instrument.THROAT, "two Horns")),
        ("strings: a bowed saw", Instrument, (Instrument.STRINGS, "a bowed saw")),
        ("Oddly, Oppose", Do, (Do.OPPOSE, "")),
        ("fuzz", Effect, (Effect.OVERDRIVEN, "fuzz")),
        ("bass drum", Instrument, None),
    ],
)
def test_a_choice_in_a_players_own_words(typed, cells, meant):
    assert chosen_by(typed, list(cells)) == meant


def test_a_name_is_found_without_its_accents_unless_two_fit():
    assert replace(setup(), players=("Zoë", "Ben")).player("zoe") == "Zoë"
    with pytest.raises(CompanionError):
        replace(setup(), players=("Zoë", "Zoé")).player("zoe")


def test_an_album_with_added_and_removed_songs_plays_to_its_end():
    game = picks(album(songs=12), 1, 2)
    for change, message in [(m.RemoveSong(1), "been picked"), (m.RemoveSong(5), "needs 12")]:
        with pytest.raises(CompanionError, match=message):
            game.play("Ana", m.Amend(change))
    game.play("Ana", m.Amend(m.AddSong(PoolSong(13, "New"))))
    game.play("Ana", m.Amend(m.RemoveSong(5)))
    play_out(game)
    assert sorted(game.tracklist) == [1, 2, 3, 4, *range(6, 14)]


@pytest.mark.usefixtures("begun")
class TestCommands:
    def test_a_turn_too_early_says_whose_it_is_and_no_more(self, cli):
        said = cli("album turn a", status=1)
        assert "Ben's turn" in said and "--as" not in said

    def test_a_terminal_asks_before_it_becomes_another_player(self, cli, monkeypatch):
        monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: True)
        for line in ("show a", "album skip a", "export a -o a.html"):
            assert "Are you Ben" in cli(f"{line} --as Ben", typed="n\n", status=1)
        assert "as Ana sees it" in cli("show a")
        assert "skipped, by Ben" in cli("album skip a --as Ben", typed="y\n")

    def test_lifting_a_blind_is_warned_of_first(self, cli, monkeypatch):
        cli("album turn a --as Ben", typed="1\n1 6\n1\n\n3\n\nbanjo\n")
        monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: True)
        for line in ("drop a 1.1", "amend a 1.1 --song 3", "amend a 1.1 --strike"):
            assert "lifts the blind" in cli(f"album {line}", typed="n\n", status=1)
        assert 'Strings / Lagged (open, double blind) "banjo"' in " ".join(
            cli("show a --as Ben").split()
        )

    def test_a_note_stays_when_only_a_file_is_delivered_again(self, cli):
        cli("album deliver a 1.1 --note capo")
        assert "by Ana" in cli("album deliver a 1.1 songs.txt")
        assert '"capo"' in cli("show a")

    def test_a_song_is_added_removed_and_brought_back(self, cli):
        assert "format 2" in cli("album song a --add Late --file songs.txt --key Am")
        cli("album song a 5 --remove")
        songs = json.loads(cli("show a --json"))["songs"]
        assert [song["id"] for song in songs] == [1, 2, 3, 4, *range(6, 14)]
        assert (songs[-1]["files"], songs[-1]["key"]) == (["../songs.txt"], "A minor")
        assert "no song '5'" in cli("album turn a --as Ben", typed="5\n")
        assert "song 5, Song 5, added" in cli("album song a --add", "Song 5")

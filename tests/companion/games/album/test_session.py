import json
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from companion.games.album import actions
from companion.games.album.folder.store import create, open_album
from companion.games.album.rules.setup import DiceSource
from companion.games.album.rules.state import Phase
from companion.games.album.session import AlbumSession
from companion.games.session import StaleMoveError, plain
from generators.music.errors import CompanionError
from tests.companion.games.album.tables import setup


@pytest.fixture
def session(tmp_path):
    return AlbumSession(create(tmp_path / "a", setup(songs=12)))


def test_an_album_is_played_to_its_end_with_nothing_printed(session, capfd):
    chance = Random(3)
    while session.waiting_for:
        player = session.waiting_for[0]
        json.dumps(plain([session.view(player), choices := session.choices(player)]))
        move = "keep" if choices[0].move == "keep" else chance.choice(choices).move
        session.play("vote 1=2 5=1" if move == "vote" else move, session.revision)
    done = open_album(session.album.folder)
    assert (session.view(None).phase, len(done.state.additions)) == (Phase.DONE, 60)
    assert done.tracklist[:2] == (1, 5)
    assert capfd.readouterr() == ("", "")


def test_only_the_player_in_turn_sees_the_dice_or_has_choices(session):
    session.play("song 03", session.revision)
    assert len(session.view("Ana").pick.pair) == 2
    assert (session.view("Ben").pick, session.view(None).pick) == (None, None)
    assert (len(session.choices("Ana")), session.choices("Ben")) == (6, [])
    with pytest.raises(CompanionError, match="Ana's turn"):
        session.play("place do effect", session.revision, "Ben")


@pytest.mark.parametrize(
    "move", ["roll 6 6", "table 6 6", "skip Ben", "undo 1 moves", 'amend bonus Ana +9 why ""']
)
def test_what_is_no_players_decision_is_refused(session, move):
    with pytest.raises(CompanionError, match="not a player's"):
        session.play(move, session.revision, "Ana")


def test_an_undo_gives_a_new_revision_and_the_same_dice(session):
    first = session.revision
    session.play("song 03", first)
    pair = session.view("Ana").pick.pair
    session.undo()
    with pytest.raises(StaleMoveError):
        session.play("song 04", first)
    session.play("song 04", session.revision)
    assert session.view("Ana").pick.pair == pair


def test_of_many_threads_with_one_revision_one_plays(tmp_path):
    album = create(tmp_path / "a", setup(dice=DiceSource.TABLE))
    revision = AlbumSession(album).revision

    def attempt(song):
        try:
            return AlbumSession.open(album.folder).play(f"song {song:02}", revision) and song
        except StaleMoveError:
            return 0

    with ThreadPoolExecutor(8) as pool:
        (played,) = filter(None, pool.map(attempt, range(1, 9)))
        list(pool.map(lambda _: actions.amend_bonus(album.folder, "Ben", 1), range(8)))
    state = open_album(album.folder).state
    assert (state.pick.song, state.bonus["Ben"]) == (played, 13)

import pytest

from companion.games.album.record.entries import Tracklist
from companion.games.album.rules.setup import BonusVotes
from companion.games.album.rules.state import Phase
from companion.games.album.rules.vote import Ballot, ballot_of, count
from generators.music.errors import CompanionError
from tests.companion.games.album.tables import album, at_the_vote


def ballot(points):
    return Ballot(tuple(points.get(song, 0) for song in range(1, 23)))


def ones(first, last):
    return dict.fromkeys(range(first, last + 1), 1)


@pytest.mark.parametrize(
    ("points", "bonus"),
    [
        ({}, 0),
        (ones(1, 9), 0),
        (ones(1, 10), 1),
        ({1: 2, 22: 2}, 0),
        ({1: 3}, 1),
        ({1: 5, 2: 3}, 4),
    ],
)
def test_nine_points_at_most_two_to_a_song_and_bonus_points_beyond(points, bonus):
    assert ballot_of(at_the_vote(bonus={"Ana": bonus}).state, "Ana", points) == ballot(points)
    if bonus:
        with pytest.raises(CompanionError, match=f"takes {bonus} bonus"):
            ballot_of(at_the_vote(bonus={"Ana": bonus - 1}).state, "Ana", points)


def test_capped_bonus_points_keep_to_two_a_song():
    state = album(bonus_votes=BonusVotes.CAPPED).state
    assert sum(ballot_of(state, "Ana", dict.fromkeys(range(1, 8), 2)).points) == 14
    with pytest.raises(CompanionError, match="bonus points included"):
        ballot_of(state, "Ana", {1: 3})


@pytest.mark.parametrize("size", [12, 13, 14, 15])
def test_the_album_is_the_smallest_size_that_no_tie_straddles(size):
    result = count(at_the_vote().state, [ballot(ones(1, 8)), ballot(ones(9, size))])
    assert (result.tracklist, result.tied) == (tuple(range(1, size + 1)), ())


def test_a_tie_over_every_cut_gives_twelve_by_voters_additions_lock_and_pool_order():
    state = at_the_vote({19: 5, 18: 5, 17: 4}).state
    result = count(state, [ballot({20: 1, 21: 2, 22: 3}), ballot({20: 1})])
    assert result.tracklist == (22, 20, 21, 19, 18, 17, 1, 2, 3, 4, 5, 6)
    assert set(result.tied) == set(range(1, 20))


def test_a_pool_of_twelve_is_the_album():
    result = count(at_the_vote(songs=12).state, [Ballot((0,) * 12)] * 2)
    assert (len(result.tracklist), result.tied) == (12, ())


def test_the_last_ballot_of_each_counts_once_all_are_in_and_the_band_may_override():
    game = at_the_vote()
    game.enter("Ana", ballot({1: 2}))
    game.enter("Ana", ballot({5: 2}))
    assert (game.phase, game.result, game.waiting_for) == (Phase.VOTE, None, ["Ben"])
    game.enter("Ben", ballot({}))
    assert (game.phase, game.tracklist[0], game.result.votes[1]) == (Phase.DONE, 5, 0)
    game.enter("Ben", Tracklist((9, 8)))
    assert game.tracklist == (9, 8)
    game.enter("Ana", Tracklist(()))
    assert game.tracklist[0] == 5

"""The vote: what a ballot may hold, and the track list that the ballots make."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from companion.games.album.rules.setup import BonusVotes
from companion.games.album.rules.songs import PoolSong, find_song, split_at_commas
from companion.games.album.rules.state import AlbumState
from companion.wording import counted
from generators.music.errors import CompanionError

POINTS = 9
MOST_TO_A_SONG = 2
ALBUM_SIZES = range(12, 16)
MOST_POINTS = 255
"""A song's points are stored in one byte, so all the ballots of an album have one length."""


Points = dict[int, int]
"""By song."""

_BY_NUMBER = r"\d+\s*[=:]\s*\d+"


@dataclass(frozen=True)
class Ballot:
    points: tuple[int, ...]
    """For each song of the pool."""


@dataclass(frozen=True)
class Result:
    votes: Mapping[int, int]
    ranking: tuple[int, ...]
    """The whole pool, best first."""
    size: int
    tied: tuple[int, ...]
    """The songs whose tie straddles the cut, if no size avoids one."""

    @property
    def tracklist(self) -> tuple[int, ...]:
        return self.ranking[: self.size]


def _bonus_needed(points: Iterable[int]) -> int:
    spread = list(points)
    return sum(spread) - min(POINTS, sum(min(given, MOST_TO_A_SONG) for given in spread))


def ballot_of(state: AlbumState, player: str, points: Mapping[int, int]) -> Ballot:
    """Check a player's points, by song number, against the rules."""
    if not all(state.is_in_pool(song) and given >= 0 for song, given in points.items()):
        raise CompanionError("Give each song of the pool no points or more.")
    most = max(points.values(), default=0)
    if state.setup.bonus_votes is BonusVotes.CAPPED and most > MOST_TO_A_SONG:
        raise CompanionError(
            f"In this album a song gets at most {MOST_TO_A_SONG} points, bonus points included."
        )
    if (needed := _bonus_needed(points.values())) > state.bonus[player] or most > MOST_POINTS:
        raise CompanionError(
            f"That takes {counted(needed, 'bonus point')}, and you have {state.bonus[player]}. "
            f"Without them you have {POINTS} points, at most {MOST_TO_A_SONG} to a song."
        )
    return Ballot(tuple(points.get(song.id, 0) for song in state.setup.songs))


def count(state: AlbumState, ballots: Iterable[Ballot]) -> Result:
    """Rank the pool. A ballot that was cast before a song was added gives it nothing."""
    cast = [dict(enumerate(ballot.points, 1)) for ballot in ballots]
    pool = [song.id for song in state.setup.songs if song.id not in state.removed]
    given = {song: [points.get(song, 0) for points in cast] for song in pool}
    votes = {song: sum(points) for song, points in given.items()}
    locked = state.locked

    def standing(song: int) -> tuple[int, ...]:
        voters = sum(points > 0 for points in given[song])
        lock = locked.index(song) if song in locked else len(given)
        return -votes[song], -voters, -state.counts[song], lock, song

    ranking = tuple(sorted(given, key=standing))
    for size in ALBUM_SIZES:
        if size == len(ranking) or votes[ranking[size - 1]] > votes[ranking[size]]:
            return Result(votes, ranking, size, ())
    size = ALBUM_SIZES[0]
    tied = tuple(song for song in ranking if votes[song] == votes[ranking[size]])
    return Result(votes, ranking, size, tied)


def read_points(songs: Sequence[PoolSong], items: Iterable[str]) -> Points:
    """Read a typed ballot, such as "3=2 7=1" or "Night Bus=2"."""
    given: Points = {}
    for item in items:
        is_numbers = re.fullmatch(rf"(\s*{_BY_NUMBER}[\s,;]*)+", item)
        parts = re.findall(_BY_NUMBER, item) if is_numbers else split_at_commas(songs, item)
        for part in parts:
            if not (match := re.fullmatch(r"(.+?)\s*[=:\s]\s*(\d{1,3})", part.strip())):
                raise CompanionError("Give a song and its points, like 7=2.")
            song = find_song(songs, match[1])
            if song.id in given:
                raise CompanionError(f"{song.title} is named twice. Give its points once.")
            given[song.id] = int(match[2])
    return given

"""A turn as one player may know it, and the moves that are open to that player."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

from companion.games.album.album import Album
from companion.games.album.cards import CardView, tell
from companion.games.album.narration import heading
from companion.games.album.rules import moves as m
from companion.games.album.rules.costs import price
from companion.games.album.rules.dice import choices, dice_due, may_reroll, ways_to_shift
from companion.games.album.rules.directives import Cell, Column, described, shifted
from companion.games.album.rules.rounds import polish_left
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import ADDITIONS_TO_LOCK, DEMO, AlbumState, Phase, Step
from companion.games.album.turn import last_typed_roll


@dataclass(frozen=True)
class PoolSongView:
    song: PoolSong
    additions: int
    refusal: str | None
    """Why it may not be named in this phase."""
    blind_with: tuple[str, ...]
    """The other players who have picked it in this round."""
    would_lock: bool


@dataclass(frozen=True)
class PickView:
    """The pick in progress, for its player alone."""

    step: Step
    song: int
    """0 until it is decided."""
    pair: tuple[int, ...]
    faces: Mapping[Column, int]
    columns: tuple[Column, ...]
    """Those that the step is about."""
    dice_due: int
    prices: Mapping[m.Pay, str]
    """The ways to pay for a shift, with what each costs."""
    cells: tuple[Cell, ...]
    """What a 6 may be."""
    tracks: tuple[CardView, ...]
    """The cards on this song that an alter may name."""
    may_reroll: bool
    may_retype: bool
    """Whether the last roll was typed in, and nothing has been decided since."""
    caution: str
    """A warning, if an undo has shown the player dice that are still to come."""


@dataclass(frozen=True)
class TurnView:
    phase: Phase
    round: int
    waiting_for: tuple[str, ...]
    heading: str
    bonus: Mapping[str, int]
    songs: tuple[PoolSongView, ...]
    polish_left: int
    pick: PickView | None
    """None unless it is the viewer's turn in a round with dice."""


def turn_view(album: Album, viewer: str | None) -> TurnView:
    """Describe the turn, with nothing in it that is secret from the viewer."""
    state = album.state
    is_picking = state.phase is Phase.ROUNDS and viewer == state.player
    return TurnView(
        album.phase,
        state.round,
        tuple(album.waiting_for),
        heading(state) if state.has_turns else "",
        dict(state.bonus),
        tuple(_song_view(state, song, viewer) for song in album.songs),
        polish_left(state, viewer) if viewer else 0,
        _pick_view(album) if is_picking else None,
    )


def legal_moves(state: AlbumState) -> list[m.Move]:
    """List what the turn's owner may decide now. Skips and amendments aside."""
    pick = state.pick
    if state.phase is Phase.POLISH:
        return [*map(m.Polish, state.legal_songs()), m.Skip(state.player)]
    match pick.step:
        case Step.SONG if state.has_turns:
            return [*map(m.PickSong, state.legal_songs())]
        case Step.PLACE:
            return [m.Place(*columns) for columns in permutations(Column, 2)]
        case Step.SHIFT:
            ways = ways_to_shift(state)
            shifts = (m.Shift(c, n, pay) for pay in ways for c in pick.columns for n in (1, -1))
            return [m.Keep(), *shifts]
        case Step.CHOOSE:
            return [*map(m.Choose, choices(pick))]
        case Step.ALTER:
            return [m.Alter(DEMO), m.Reroll()] if may_reroll(pick) else [m.Alter(DEMO)]
    return []


def label(album: Album, move: m.Move) -> str:
    """Say in a few words what a legal move does."""
    pick = album.state.pick
    match move:
        case m.PickSong(song) | m.Polish(song):
            return album.song(song).title
        case m.Place(first, second):
            faces = dict(zip((first, second), pick.pair, strict=True))
            return " / ".join(c.meaning(faces[c]) if c in faces else "?" for c in Column)
        case m.Shift(column, steps, pay):
            face = shifted(pick.faces[column], steps)
            return f"{column.name} to {face}: {column.meaning(face)} ({pay.value} move)"
        case m.Choose(cell):
            return described(cell)
        case m.Alter(track):
            return f"Alter {track}"
    return {m.Keep: "Keep the dice", m.Reroll: "Re-roll, for free"}.get(type(move), "Pass")


def _song_view(state: AlbumState, song: PoolSong, viewer: str | None) -> PoolSongView:
    in_rounds = state.phase is Phase.ROUNDS
    this_round = (c for c in state.additions if c.song == song.id and c.id.round == state.round)
    others = dict.fromkeys(c.player for c in this_round if in_rounds and c.player != viewer)
    additions = state.counts[song.id]
    would_lock = in_rounds and additions == ADDITIONS_TO_LOCK - 1
    return PoolSongView(song, additions, state.why_not(song.id), tuple(others), would_lock)


def _pick_view(album: Album) -> PickView:
    state = album.state
    pick, player = state.pick, state.player
    on_song = (tell(album, card, player) for card in state.additions if card.song == pick.song)
    return PickView(
        pick.step,
        pick.song,
        pick.pair,
        dict(pick.faces),
        pick.columns,
        len(dice_due(state)),
        {pay: price(state, player, pay, state.next_player) for pay in ways_to_shift(state)},
        tuple(choices(pick)) if pick.step is Step.CHOOSE else (),
        tuple(told for told in on_song if not told.is_secret and told.status != "dropped"),
        may_reroll(pick),
        last_typed_roll(album) is not None,
        _caution(album),
    )


def _caution(album: Album) -> str:
    pick, history = album.state.pick, album.history
    if pick.step is Step.SONG and history.has_seen(Step.TWO_DICE):
        return "You have seen this pick's dice. If you name another song, the board will say so."
    is_pair = pick.step in (Step.PLACE, Step.SHIFT) and pick.third not in pick.faces
    if is_pair and history.has_seen(Step.ONE_DIE):
        return (
            "You have seen the third die. If you place or shift these two differently, "
            "the board will say so."
        )
    return ""

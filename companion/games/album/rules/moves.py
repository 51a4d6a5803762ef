"""Everything that is done in turn. A roll is a move like any other."""

from dataclasses import dataclass
from datetime import date
from enum import Enum

from companion.games.album.rules.directives import Cell, Column
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import CardId
from generators.overdub.directive import Do, Effect, Instrument


class Pay(Enum):
    GRACE = "grace"
    BONUS = "bonus"
    HIDDEN = "hidden"
    MAGIC = "magic"


@dataclass(frozen=True)
class PickSong:
    song: int


@dataclass(frozen=True)
class DutySong:
    song: int


@dataclass(frozen=True)
class ChosenSong:
    """Another player's move, taken into the record by the turn's owner."""

    song: int
    by: str
    pay: Pay
    entry: str


@dataclass(frozen=True)
class Lapsed:
    """A choice put in ahead that could not be played when its time came. It costs nothing."""

    entry: str


@dataclass(frozen=True)
class Roll:
    dice: tuple[int, ...]
    at_table: bool = False


@dataclass(frozen=True)
class Place:
    first: Column
    second: Column


@dataclass(frozen=True)
class Shift:
    column: Column
    steps: int
    pay: Pay


@dataclass(frozen=True)
class Keep:
    """No more shifts for these dice."""


@dataclass(frozen=True)
class Choose:
    cell: Cell
    note: str = ""


@dataclass(frozen=True)
class Alter:
    track: str


@dataclass(frozen=True)
class Reroll:
    pass


@dataclass(frozen=True)
class Skip:
    """Gives up what is left of a turn, or passes in the polish round. Anyone may write it."""

    player: str


@dataclass(frozen=True)
class Polish:
    song: int
    note: str = ""


@dataclass(frozen=True)
class AmendCard:
    """None leaves a thing as it is."""

    card: CardId
    song: int | None = None
    do: Do | None = None
    instrument: Instrument | None = None
    effects: tuple[Effect, ...] | None = None
    track: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class StrikeCard:
    card: CardId


@dataclass(frozen=True)
class AmendBonus:
    player: str
    points: int


@dataclass(frozen=True)
class AmendRoundDays:
    days: int


@dataclass(frozen=True)
class AddSong:
    """With the number of a song that was removed, it brings that one back."""

    song: PoolSong


@dataclass(frozen=True)
class RemoveSong:
    song: int


Change = AmendCard | StrikeCard | AmendBonus | AmendRoundDays | AddSong | RemoveSong


@dataclass(frozen=True)
class Amend:
    change: Change
    why: str = ""


@dataclass(frozen=True)
class Undo:
    """Written down like a move, so that a record only ever grows and its versions can merge."""

    moves: int


SongMove = PickSong | DutySong | ChosenSong | Lapsed
DiceMove = Roll | Place | Shift | Keep | Choose | Alter | Reroll
Move = SongMove | DiceMove | Skip | Polish | Amend


@dataclass(frozen=True)
class RecordedMove:
    day: date
    player: str
    move: Move | Undo

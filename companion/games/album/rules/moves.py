"""Everything that is done in turn. A roll is a move like any other."""

from datetime import date
from enum import Enum

from companion.games.album.rules.directives import Cell, Column
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import CardId
from generators.music.frozen import frozen
from generators.overdub.directive import Do, Effect, Instrument


class Pay(Enum):
    GRACE = "grace"
    BONUS = "bonus"
    HIDDEN = "hidden"
    MAGIC = "magic"


@frozen
class PickSong:
    song: int


@frozen
class DutySong:
    song: int


@frozen
class ChosenSong:
    """Another player's move, taken into the record by the turn's owner."""

    song: int
    by: str
    pay: Pay
    entry: str


@frozen
class Lapsed:
    """A choice put in ahead that could not be played when its time came. It costs nothing."""

    entry: str


@frozen
class Roll:
    dice: tuple[int, ...]
    at_table: bool = False


@frozen
class Place:
    first: Column
    second: Column


@frozen
class Shift:
    column: Column
    steps: int
    pay: Pay


@frozen
class Keep:
    """No more shifts for these dice."""


@frozen
class Choose:
    cell: Cell
    note: str = ""


@frozen
class Alter:
    track: str


@frozen
class Reroll:
    pass


@frozen
class Skip:
    """Gives up what is left of a turn, or passes in the polish round. Anyone may write it."""

    player: str


@frozen
class Polish:
    song: int
    note: str = ""


@frozen
class AmendCard:
    """None leaves a thing as it is."""

    card: CardId
    song: int | None = None
    do: Do | None = None
    instrument: Instrument | None = None
    effects: tuple[Effect, ...] | None = None
    track: str | None = None
    note: str | None = None


@frozen
class StrikeCard:
    card: CardId


@frozen
class AmendBonus:
    player: str
    points: int


@frozen
class AmendRoundDays:
    days: int


@frozen
class AddSong:
    """With the number of a song that was removed, it brings that one back."""

    song: PoolSong


@frozen
class RemoveSong:
    song: int


Change = AmendCard | StrikeCard | AmendBonus | AmendRoundDays | AddSong | RemoveSong


@frozen
class Amend:
    change: Change
    why: str = ""


@frozen
class Undo:
    """Written down like a move, so that a record only ever grows and its versions can merge."""

    moves: int


SongMove = PickSong | DutySong | ChosenSong | Lapsed
DiceMove = Roll | Place | Shift | Keep | Choose | Alter | Reroll
Move = SongMove | DiceMove | Skip | Polish | Amend


@frozen
class RecordedMove:
    day: date
    player: str
    move: Move | Undo

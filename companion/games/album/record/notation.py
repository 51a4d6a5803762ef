"""A move as a line of the record: the day, the player, and what they did.

A song is always two digits and an amendment always ends in its reason, so that a line which a
sync has cut short is refused, and never read as another move. No error quotes the line.
"""

import re
from datetime import date

from companion.games.album.rules import moves as m
from companion.games.album.rules.directives import Column
from companion.games.album.rules.quoting import pairs, quoted, split, tidy, word
from companion.games.album.rules.setup import (
    Setup,
    number_in,
    one_of,
    parse_round_days,
    read_song,
    song_text,
)
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import CardId
from generators.music.errors import CompanionError
from generators.overdub.directive import Do, Effect, Instrument

POINTS_AMENDED = range(-99, 100)
_STEPS = {"up": 1, "down": -1}
_CELLS = {cell.value: cell for column in Column for cell in column.cells}
_UNREADABLE = "this line is not a move that can be read."


def line_of(played: m.RecordedMove) -> str:
    """Write a move as a line of the record."""
    return f"{played.day.isoformat()} {word(played.player)} {move_text(played.move)}"


def read_line(line: str, setup: Setup) -> m.RecordedMove:
    """Read a line of the record as a move, with its day and player."""
    try:
        day, player, verb, *rest = split(line)
        return m.RecordedMove(
            date.fromisoformat(day), setup.player(player), _read(verb, rest, setup)
        )
    except CompanionError:
        raise
    except (ValueError, KeyError):
        raise CompanionError(_UNREADABLE) from None


def read_move(text: str, setup: Setup) -> m.Move | m.Undo:
    """Read a move as the record has it, without its day and player."""
    return read_line(f"{date.min} {word(setup.players[0])} {text}", setup).move


def move_text(move: m.Move | m.Undo) -> str:  # noqa: C901  (a case for each kind of move)
    """Write a move as the record has it, without its day and player."""
    match move:
        case m.PickSong(song):
            return f"song {song:02}"
        case m.DutySong(song):
            return f"duty {song:02}"
        case m.ChosenSong(song, by, pay, entry):
            return f"chosen {quoted(entry)} {word(by)} {pay.value} {song:02}"
        case m.Lapsed(entry):
            return f"lapsed {quoted(entry)}"
        case m.Roll(dice, at_table):
            return " ".join(["table" if at_table else "roll", *map(str, dice)])
        case m.Place(first, second):
            return f"place {first.value} {second.value}"
        case m.Shift(column, steps, pay):
            return f"shift {column.value} {'up' if steps > 0 else 'down'} {pay.value}"
        case m.Keep():
            return "keep"
        case m.Choose(cell, note):
            return f"choose {cell.value} {quoted(note)}"
        case m.Alter(track):
            return f"alter {quoted(track)}"
        case m.Reroll():
            return "re-roll"
        case m.Skip(player):
            return f"skip {word(player)}"
        case m.Polish(song, note):
            return f"polish {song:02} {quoted(note)}"
        case m.Amend(change, why):
            return f"amend {_change_text(change)} why {quoted(why)}"
        case m.Undo(moves):
            return f"undo {moves} moves"


def _read(verb: str, rest: list[str], setup: Setup) -> m.Move | m.Undo:  # noqa: C901
    match verb.lower(), rest:
        case "roll" | "table" as kind, dice:
            return m.Roll(tuple(map(int, dice)), kind == "table")
        case "keep", []:
            return m.Keep()
        case "song", [song]:
            return m.PickSong(_song(song))
        case "place", [first, second]:
            return m.Place(one_of(Column, first), one_of(Column, second))
        case "duty", [song]:
            return m.DutySong(_song(song))
        case "chosen", [entry, by, pay, song]:
            return m.ChosenSong(_song(song), setup.player(by), one_of(m.Pay, pay), entry)
        case "lapsed", [entry]:
            return m.Lapsed(entry)
        case "shift", [column, way, pay]:
            return m.Shift(one_of(Column, column), _STEPS[way.lower()], one_of(m.Pay, pay))
        case "choose", [cell, note]:
            return m.Choose(_CELLS[cell.lower()], tidy(note))
        case "alter", [track]:
            return m.Alter(tidy(track))
        case "re-roll", []:
            return m.Reroll()
        case "skip", [player]:
            return m.Skip(setup.player(player))
        case "polish", [song, note]:
            return m.Polish(_song(song), tidy(note))
        case "amend", [kind, *change, last, why] if last.lower() == "why":
            return m.Amend(_read_change(kind, change, setup), tidy(why))
        case "undo", [moves, _]:
            return m.Undo(int(moves))
    raise CompanionError(_UNREADABLE)


def _change_text(change: m.Change) -> str:
    match change:
        case m.AmendBonus(player, points):
            return f"bonus {word(player)} {points:+}"
        case m.AmendRoundDays(days):
            return f"round-days {days}"
        case m.AddSong(song):
            return f"add-song {song.id:02} {song_text(song)}"
        case m.RemoveSong(number):
            return f"remove-song {number:02}"
        case m.StrikeCard(card):
            return f"strike {word(str(card))}"
        case m.AmendCard():
            values = {
                "card": word(str(change.card)),
                "song": change.song and f"{change.song:02}",
                "do": change.do and change.do.value,
                "instrument": change.instrument and change.instrument.value,
                "effects": change.effects and "+".join(e.value for e in change.effects),
                "track": change.track and quoted(change.track),
                "note": None if change.note is None else quoted(change.note),
            }
            return " ".join(f"{name} {value}" for name, value in values.items() if value)


def _read_change(kind: str, words: list[str], setup: Setup) -> m.Change:
    match kind.lower(), words:
        case "bonus", [player, points]:
            return m.AmendBonus(
                setup.player(player), number_in(POINTS_AMENDED, points, "the points")
            )
        case "round-days", [days]:
            return m.AmendRoundDays(parse_round_days(days))
        case "add-song", [number, *facts]:
            return m.AddSong(PoolSong(_song(number), *read_song(facts)))
        case "remove-song", [number]:
            return m.RemoveSong(_song(number))
        case "strike", [card]:
            return m.StrikeCard(CardId.parse(card))
        case "card", [card, *rest]:
            given = {name: tidy(value) for name, value in pairs(rest)}
            song, do, instrument, effects, track, note = (
                given.pop(name, None)
                for name in ("song", "do", "instrument", "effects", "track", "note")
            )
            if not given:
                return m.AmendCard(
                    CardId.parse(card),
                    _song(song) if song else None,
                    one_of(Do, do) if do else None,
                    one_of(Instrument, instrument) if instrument else None,
                    tuple(one_of(Effect, e) for e in effects.split("+")) if effects else None,
                    track,
                    note,
                )
    raise CompanionError(_UNREADABLE)


def _song(text: str) -> int:
    if not re.fullmatch("[0-9]{2}", text):
        raise CompanionError("a song's number has two digits, such as 07.")
    return int(text)

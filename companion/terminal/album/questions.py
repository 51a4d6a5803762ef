"""What a turn asks at each step, so that nobody needs the rule book."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import permutations

from companion.games.album.rules import moves as m
from companion.games.album.rules.dice import read_dice
from companion.games.album.rules.directives import CHOOSE, Column, chosen_by, described, shifted
from companion.games.album.rules.songs import find_song
from companion.games.album.rules.state import ADDITIONS_TO_LOCK, DEMO, Step
from companion.games.album.view import PickView, PoolSongView, TurnView
from companion.terminal.album.board import song_line
from companion.terminal.album.layout import on_one_screen, wrapped
from companion.wording import counted, listed
from generators.music.errors import CompanionError


@dataclass(frozen=True)
class Question:
    lines: list[str]
    prompt: str
    read: Callable[[str], m.Move | Question]
    """The typed answer as a move, or one more question. Raises CompanionError to ask again."""
    takes_enter: bool = False


def question(view: TurnView) -> Question:
    """Put the next question to the player whose turn it is."""
    if not (pick := view.pick):
        return _polish(view)
    ask = {
        Step.PLACE: _placement,
        Step.SHIFT: _shift,
        Step.CHOOSE: _choice,
        Step.ALTER: _alteration,
    }
    asked = _song(view) if pick.step is Step.SONG else ask.get(pick.step, _dice)(pick)
    return replace(asked, lines=[*asked.lines, wrapped(pick.caution)]) if pick.caution else asked


def _song(view: TurnView) -> Question:
    def read(typed: str) -> m.Move:
        return m.PickSong(_named(view, typed))

    lines = [
        f"Pick a song to add a track to. Each ● is an addition, and {ADDITIONS_TO_LOCK} lock it."
    ]
    return Question(lines + _pool(view), "Song (number or title)", read)


def _polish(view: TurnView) -> Question:
    def read(typed: str) -> m.Move:
        song, note = _numbered(typed)
        if not song or any(typed.casefold() == s.song.title.casefold() for s in view.songs):
            return m.Polish(_named(view, typed))
        return m.Polish(_named(view, str(song)), note)

    left = counted(view.polish_left, "more song")
    advice = (
        f"No dice now: name a song, then add or alter one track as you like. You may name {left}, "
        "one a turn. Type pass to name no more."
    )
    return Question([wrapped(advice), *_pool(view)], "Song (a note may follow its number)", read)


def _pool(view: TurnView) -> list[str]:
    """The songs that may be named, what naming some would mean, and why not the rest."""
    lines = []
    remarks: dict[str, list[str]] = {}
    refused: dict[str, list[str]] = {}
    for item in view.songs:
        song = item.song
        if reason := item.refusal:
            refused.setdefault(reason, []).append(song.title)
            continue
        lines.append(song_line(song, item.additions))
        for remark in _remarks(item):
            remarks.setdefault(remark, []).append(f"{song.id} {song.title}")
    notes = [f"{remark}: {listed(songs)}." for remark, songs in remarks.items()]
    notes += [
        f"Not {listed(titles)}: {reason.replace('it ', 'each ', len(titles) > 1)}."
        for reason, titles in refused.items()
    ]
    notes = [wrapped(note, "", 2) for note in notes]
    return on_one_screen(lines, sum(note.count("\n") + 1 for note in notes)) + notes


def _remarks(item: PoolSongView) -> list[str]:
    remarks = []
    if item.blind_with:
        remarks.append(f"You would be double blind with {listed(item.blind_with)} on")
    if item.would_lock:
        remarks.append("You would have a free shift, for locking")
    return remarks


def _named(view: TurnView, typed: str) -> int:
    return find_song([item.song for item in view.songs], typed).id


def _dice(pick: PickView) -> Question:
    if pick.step is Step.RANDOM_SONG:
        line = (
            "You owe a random pick. Roll one die for the set of six songs, then one for the song."
        )
    elif pick.step is Step.TWO_DICE:
        line = "Roll two dice."
    else:
        line = f"Roll one die for {pick.columns[0].name}."
    prompt = "Dice (such as 3 5)" if pick.dice_due == 2 else "Die"
    return Question([wrapped(line)], prompt, lambda typed: m.Roll(read_dice(typed), at_table=True))


def _placement(pick: PickView) -> Question:
    pair = pick.pair
    options: dict[str, m.Move] = {}
    for first, second in permutations(Column, 2):
        faces = dict(zip((first, second), pair, strict=True))
        cells = (column.meaning(faces[column]) if column in faces else "?" for column in Column)
        options.setdefault(_columns(*cells), m.Place(first, second))
    lines = [
        "Put them on two columns. The third die is rolled afterwards, for the ?.",
        "     " + _columns(*(column.name for column in Column)),
    ]
    if pick.prices:
        lines.insert(1, "You can shift a die by one step once it is placed.")
    offered = (column.cell(face) for column in Column for face in sorted(set(pair)))
    legend = [wrapped(described(cell), "     ", 7) for cell in offered if cell]
    lines += _menu(list(options))
    if legend:
        lines += ["where", *legend]
    return Question(lines, "Placement", _one_of(list(options.values())))


def _columns(*cells: str) -> str:
    return "".join(f"{cell:24}" for cell in cells).rstrip()


def _shift(pick: PickView) -> Question:
    ways = list(pick.prices)
    shifts = [(column, steps) for column in pick.columns for steps in (-1, 1)]
    prices = [f"{pay.value}: {pick.prices[pay]}" for pay in ways]

    def read(typed: str) -> m.Move | Question:
        if typed.lower() in ("", "0", "keep", "k", "no", "n"):
            return m.Keep()
        number, way = _numbered(typed)
        if not 1 <= number <= len(shifts):
            raise CompanionError(f"Type 1 to {len(shifts)} to shift, or just Enter to keep.")
        moves: list[m.Move] = [m.Shift(*shifts[number - 1], pay) for pay in ways]
        pay = _one_of(moves, [pay.value for pay in ways])
        if way or m.Pay.GRACE in ways or len(ways) == 1:
            return pay(way or ways[0].value)
        return Question(["How will you pay?", *_menu(prices)], "Pay with", pay)

    options = []
    for column, steps in shifts:
        face = shifted(pick.faces[column], steps)
        options.append(
            f"{column.name} {'up' if steps > 0 else 'down'} to {face}: {column.meaning(face)}"
        )
    so_far = (f"{c.name}: {c.meaning(pick.faces[c]) if c in pick.faces else '?'}" for c in Column)
    lines = [wrapped(" / ".join(so_far)), "Keep that, or shift a die?", *_menu(options)]
    if m.Pay.GRACE in ways:
        lines.append("You have a grace move: this shift is free, and is not saved for later.")
        prices_shown = prices[1:]
        if prices_shown:
            lines.append("On top of it you may pay for one:")
    else:
        prices_shown = prices
        lines.append("A shift costs one of these:" if len(ways) > 1 else "A shift costs:")
    return Question(
        [*lines, *(f"     {p}" for p in prices_shown)], "Shift (Enter keeps)", read, True
    )


def _choice(pick: PickView) -> Question:
    cells = pick.cells
    choose = _one_of([m.Choose(cell) for cell in cells], [cell.value for cell in cells])

    def read(typed: str) -> m.Move:
        if not _numbered(typed)[0] and (named := chosen_by(typed, cells)):
            return m.Choose(*named)
        answer, _, note = typed.partition(" ")
        move = choose(answer.rstrip(".:,"))
        return m.Choose(move.cell, note) if isinstance(move, m.Choose) else move

    lines = [
        f"A {CHOOSE}: you choose the {pick.columns[0].name}.",
        *_menu(list(map(described, cells))),
    ]
    return Question(lines, "Choice (a note of your own may follow it)", read)


def _alteration(pick: PickView) -> Question:
    options: dict[str, m.Move] = {f"Alter {DEMO}": m.Alter(DEMO)}
    options |= {f"Alter {told}": m.Alter(told.card_id) for told in pick.tracks}
    if may_reroll := pick.may_reroll:
        options["Re-roll the INSTRUMENT die, for free"] = m.Reroll()

    def read(typed: str) -> m.Move:
        if re.fullmatch("r|re-? ?roll", typed.lower()) and may_reroll:
            return m.Reroll()
        if len(typed) < 3 or typed.isdecimal() or _numbered(typed)[0]:
            return _one_of(list(options.values()))(typed)
        return m.Alter(typed)

    lines = ["Alter: you change a track that is already there. Which one?", *_menu(list(options))]
    return Question(lines, "A number, or the track in your own words", read)


def _menu(options: list[str]) -> list[str]:
    return [wrapped(option, f"{number:3}  ") for number, option in enumerate(options, 1)]


def _numbered(typed: str) -> tuple[int, str]:
    """The number that an answer starts with, or 0, and the words after it."""
    match = re.fullmatch(r"(\d{1,3})[.:,]?(?: (.*))?", typed)
    return (int(match[1]), match[2] or "") if match else (0, "")


def _one_of(moves: list[m.Move], names: list[str] | None = None) -> Callable[[str], m.Move]:
    def read(typed: str) -> m.Move:
        if names and typed.lower() in names:
            return moves[names.index(typed.lower())]
        number, rest = _numbered(typed)
        if rest or not 1 <= number <= len(moves):
            also = f", or one of: {', '.join(names)}" if names else ""
            raise CompanionError(f"Type a number from 1 to {len(moves)}{also}.")
        return moves[number - 1]

    return read

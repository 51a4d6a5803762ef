"""What a turn asks at each step, so that nobody needs the rule book."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

from companion.games.album import moves as m
from companion.games.album.album import Album
from companion.games.album.board import song_line
from companion.games.album.cards import tell
from companion.games.album.costs import price
from companion.games.album.dice import choices, dice_due, ways_to_shift
from companion.games.album.rules import polish_left
from companion.games.album.songs import Song
from companion.games.album.state import ADDITIONS_TO_LOCK, DEMO, Phase, State, Step
from companion.games.album.table import CHOOSE, Column, described, shifted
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


def question(album: Album) -> Question:
    if album.state.phase is Phase.POLISH:
        return _polish(album)
    ask = {
        Step.SONG: _song,
        Step.PLACE: _placement,
        Step.SHIFT: _shift,
        Step.CHOOSE: _choice,
        Step.ALTER: _alteration,
    }
    return ask.get(album.state.pick.step, _dice)(album)


def read_dice(typed: str) -> tuple[int, ...]:
    digits = re.sub(r"and|[\s,;+&/-]", "", typed.lower())
    return tuple(map(int, digits)) if digits.isdecimal() else ()


def _song(album: Album) -> Question:
    def read(typed: str) -> m.Move:
        return m.PickSong(legal_song(album, typed).id)

    lines = [
        f"Pick a song to add a track to. Each ● is an addition, and {ADDITIONS_TO_LOCK} lock it."
    ]
    return Question(lines + _pool(album), "Song (number or title)", read)


def _polish(album: Album) -> Question:
    def read(typed: str) -> m.Move:
        song, note = _numbered(typed)
        if not song or any(typed.casefold() == s.title.casefold() for s in album.songs):
            return m.Polish(legal_song(album, typed).id)
        return m.Polish(legal_song(album, str(song)).id, note)

    left = counted(polish_left(album.state, album.state.player), "more song")
    advice = (
        f"No dice now: name a song, then add or alter one track as you like. You may name {left}, "
        "one a turn. Type pass to name no more."
    )
    return Question([wrapped(advice), *_pool(album)], "Song (a note may follow its number)", read)


def legal_song(album: Album, typed: str) -> Song:
    song = album.find_song(typed)
    if reason := album.state.why_not(song.id):
        raise CompanionError(f"Not {song.title}: {reason}. Name another song.")
    return song


def _pool(album: Album) -> list[str]:
    """The songs that may be named, what naming some would mean, and why not the rest."""
    state, lines = album.state, []
    remarks: dict[str, list[str]] = {}
    refused: dict[str, list[str]] = {}
    for song in album.songs:
        if reason := state.why_not(song.id):
            refused.setdefault(reason, []).append(song.title)
            continue
        lines.append(song_line(state, song))
        for remark in _remarks(state, song.id):
            remarks.setdefault(remark, []).append(f"{song.id} {song.title}")
    notes = [f"{remark}: {listed(songs)}." for remark, songs in remarks.items()]
    notes += [
        f"Not {listed(titles)}: {reason.replace('it ', 'each ', len(titles) > 1)}."
        for reason, titles in refused.items()
    ]
    notes = [wrapped(note, "", 2) for note in notes]
    return on_one_screen(lines, sum(note.count("\n") + 1 for note in notes)) + notes


def _remarks(state: State, song: int) -> list[str]:
    if state.phase is not Phase.ROUNDS:
        return []
    this_round = (c for c in state.additions if c.song == song and c.id.round == state.round)
    others = list(dict.fromkeys(c.player for c in this_round if c.player != state.player))
    locks = state.counts[song] == ADDITIONS_TO_LOCK - 1
    remarks = [f"You would be double blind with {listed(others)} on"] * bool(others)
    return remarks + ["You would have a free shift, for locking"] * locks


def _dice(album: Album) -> Question:
    pick = album.state.pick
    if pick.step is Step.RANDOM_SONG:
        line = (
            "You owe a random pick. Roll one die for the set of six songs, then one for the song."
        )
    elif pick.step is Step.TWO_DICE:
        line = "Roll two dice."
    else:
        line = f"Roll one die for {pick.columns[0].name}."
    prompt = "Dice (such as 3 5)" if len(dice_due(album.state)) == 2 else "Die"
    return Question([wrapped(line)], prompt, lambda typed: m.Roll(read_dice(typed), at_table=True))


def _placement(album: Album) -> Question:
    pair = album.state.pick.pair
    options: dict[str, m.Move] = {}
    for first, second in permutations(Column, 2):
        faces = dict(zip((first, second), pair, strict=True))
        cells = (column.meaning(faces[column]) if column in faces else "?" for column in Column)
        options.setdefault(_columns(*cells), m.Place(first, second))
    lines = [
        "Put them on two columns. The third die is rolled afterwards, for the ?.",
        "     " + _columns(*(column.name for column in Column)),
    ]
    if ways_to_shift(album.state):
        lines.insert(1, "You can shift a die by one step once it is placed.")
    offered = (column.cell(face) for column in Column for face in sorted(set(pair)))
    legend = [wrapped(described(cell), "     ", 7) for cell in offered if cell]
    lines += [*_menu(list(options)), *["where"] * bool(legend), *legend]
    return Question(lines, "Placement", _one_of(list(options.values())))


def _columns(*cells: str) -> str:
    return "".join(f"{cell:24}" for cell in cells).rstrip()


def _shift(album: Album) -> Question:
    state = album.state
    pick, ways = state.pick, ways_to_shift(state)
    shifts = [(column, steps) for column in pick.columns for steps in (-1, 1)]
    prices = [f"{pay.value}: {price(state, state.player, pay, state.next_player)}" for pay in ways]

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
        lines += ["On top of it you may pay for one:"] * bool(prices_shown)
    else:
        prices_shown = prices
        lines.append("A shift costs one of these:" if len(ways) > 1 else "A shift costs:")
    return Question(
        [*lines, *(f"     {p}" for p in prices_shown)], "Shift (Enter keeps)", read, True
    )


def _choice(album: Album) -> Question:
    pick = album.state.pick
    cells = choices(pick)
    choose = _one_of([m.Choose(cell) for cell in cells], [cell.value for cell in cells])

    def read(typed: str) -> m.Move:
        answer, _, note = typed.partition(" ")
        move = choose(answer.rstrip(".:,"))
        return m.Choose(move.cell, note) if isinstance(move, m.Choose) else move

    lines = [
        f"A {CHOOSE}: you choose the {pick.columns[0].name}.",
        *_menu(list(map(described, cells))),
    ]
    return Question(lines, "Choice (a note of your own may follow it)", read)


def _alteration(album: Album) -> Question:
    state = album.state
    options: dict[str, m.Move] = {f"Alter {DEMO}": m.Alter(DEMO)}
    for card in state.additions:
        if card.song == state.pick.song:
            told = tell(album, card, state.player)
            if not told.is_secret and told.status != "dropped":
                options[f"Alter {told}"] = m.Alter(told.card_id)
    if may_reroll := state.pick.faces[Column.INSTRUMENT] != CHOOSE:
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

"""Reading what a player types: moves, and the hook and themes of a paper sheet."""

import re
from collections.abc import Iterable

from companion.games.notebook.cards import Suit, plain, read_card, read_suit
from companion.games.notebook.rules import Action, Move, NotebookDeal, Play, legal_plays
from companion.games.notebook.sheet import BOXES, MEASURES, Sheet
from generators.compose.brief import HookNote, Value
from generators.music.errors import CompanionError

_ACTIONS = {action.name: action for action in Action}
_EXAMPLES = {Action.NOTE: " 5", Action.EDIT: " 1", Action.BEAM: " 3 4"}
_VALUES = {name: value for value in Value for name in (value.name, value.name[0])}


class AmbiguousMoveError(CompanionError):
    """A move that leaves out a line or a measure where there is a choice."""


def read_move(text: str, sheet: Sheet) -> Move:
    """Read a typed deal or play. A line or a measure may be left out where only one is legal."""
    joined = re.sub(r"\b(10|[2-9ATJQK]) ([HDCS])\b", r"\1\2", plain(text))
    words = re.findall(r"(?:(?<!\d)-|[^\s,;&+-])+", joined.rstrip("."))
    if words[:1] == ["DEAL"]:
        if len(words) != 3:
            raise CompanionError("a deal is two cards, as in 'deal 5H KS'.")
        return NotebookDeal(read_card(words[1]), read_card(words[2]))
    if len(words) == 2 and not sheet.hand and all(len(word) <= 3 for word in words):
        return NotebookDeal(read_card(words[0]), read_card(words[1]))
    if len(words) == 1 and (plays := [p for p in legal_plays(sheet) if str(p.card) == words[0]]):
        choices = " or ".join(f"'{play}'" for play in plays)
        raise AmbiguousMoveError(f"'{words[0]}' could be {choices}. Say which.")
    if len(words) < 2 or words[1] not in _ACTIONS:
        example = (
            "a card, then theme, note, edit, beam or miss" if sheet.hand else "a deal: 'deal 5H KS'"
        )
        raise CompanionError(f"'{text[:40]}' is not a move. Write {example}.")
    card, action, numbers = read_card(words[0]), _ACTIONS[words[1]], words[2:]
    example = _EXAMPLES.get(action, "")
    if len(numbers) > len(example.split()) or not all(re.fullmatch(r"\d\d?", n) for n in numbers):
        raise CompanionError(
            f"'{text[:40]}' is not a move. Write it like '{card} {action.value}{example}'."
        )
    return _completed(Play(card, action, tuple(map(int, numbers))), sheet)


def _completed(typed: Play, sheet: Sheet) -> Play:
    meant = [
        play
        for play in legal_plays(sheet)
        if play._replace(where=play.where[: len(typed.where)]) == typed
    ]
    if len({frozenset(play.where) for play in meant}) > 1:
        choices = " or ".join(f"'{play}'" for play in meant)
        raise AmbiguousMoveError(f"'{typed}' could be {choices}. Say which.")
    return meant[0] if meant else typed


def read_hook(text: str) -> tuple[HookNote, ...]:
    notes = []
    for word in re.findall(r"\d+ ?[A-Z]+|[^\s,;|/-]+", plain(text).strip("\"'“”")):
        match = re.fullmatch("([1-5]) ?([A-Z]+)", word)
        if not match or match[2] not in _VALUES:
            raise CompanionError(
                f"'{word.lower()}' is not a note. "
                "Write its line, 1 to 5, then w, h, q or e: 3w is a whole note on line 3."
            )
        notes.append(HookNote(int(match[1]), _VALUES[match[2]]))
    if len(notes) > MEASURES:
        raise CompanionError(f"a hook has at most {MEASURES} notes, and this has {len(notes)}.")
    return tuple(notes)


def read_themes(text: str) -> tuple[Suit, ...]:
    words = re.findall(r"[HDCS](?=[HDCS]*\b)|[^\s,;|/-]+", plain(text).strip("\"'“”"))
    suits = tuple(map(read_suit, words))
    if len(suits) > len(BOXES):
        raise CompanionError(f"a song has at most {len(BOXES)} themes, and this has {len(suits)}.")
    return suits


def hook_text(hook: Iterable[HookNote]) -> str:
    return " ".join(f"{note.line}{str(note.value)[0]}" for note in hook)

"""The game that the song came from, as it stands on the table."""

from collections.abc import Iterable, Sequence
from typing import Any

from companion.games.loading import Game
from companion.games.notebook.cards import FACES, Suit
from companion.games.notebook.game import Notebook
from companion.games.notebook.settings import LINES
from companion.games.notebook.sheet import BOXES, MEASURES, Sheet, score
from companion.pages.shell import escape, isolated
from generators.compose.brief import HookNote, Value

_GAP, _MEASURE, _MARGIN = 16, 70, 84
"""In the picture of the notebook's staff: between lines, between bar lines, and for the ranks."""
_CARDS = {"h": "half", "q": "quarter", "e": "eighths"}


def game_sheet(game: Game) -> str:
    if isinstance(game, Notebook):
        return _notebook(game)
    return _players(game.as_json().get("players", ()))


def _notebook(game: Notebook) -> str:
    sheet = game.sheet
    themes = [
        f"{_suit(suit)} {isolated(sheet.settings.themes[suit].words)}" for suit in sheet.themes
    ]
    blocks = [_staff(sheet), _boxes(zip(BOXES, [*themes, *["–"] * len(BOXES)], strict=False))]
    if not game.on_paper:
        blocks += [_radio(sheet), _points(sheet)]
    if game.rank:
        blocks.append(f'<p class="verdict">{escape(game.rank)}</p>')
    elif not sheet.released:
        blocks.append(f'<p class="verdict">{"Unreleased" if game.finished else "Unfinished"}</p>')
    return f'<figure class="game">{"".join(blocks)}</figure>'


def _staff(sheet: Sheet) -> str:
    """Eight measures of one note each, with the ranks that write on each line."""
    right = _MARGIN + MEASURES * _MEASURE
    rules = [f"M{_MARGIN} {_height(line)}H{right}" for line in LINES]
    rules += [f"M{x} {_height(1)}V{_height(5)}" for x in range(_MARGIN, right + 1, _MEASURE)]
    ranks = (
        f'<text x="{_MARGIN - 8}" y="{_height(line) + 4}">{escape(" ".join(ranks))}</text>'
        for line, ranks in zip(LINES, sheet.settings.ranks, strict=True)
    )
    notes = (_note(note, measure) for measure, note in enumerate(sheet.hook))
    words = ", ".join(f"{note.value} on line {note.line}" for note in sheet.hook)
    return (
        f'<svg viewBox="0 0 {right + 1} {_height(0)}" role="img" aria-label="The hook: {words}">'
        f'<path class="rules" d="{"".join(rules)}"/>{"".join((*ranks, *notes))}</svg>'
    )


def _note(note: HookNote, measure: int) -> str:
    """As the game draws it: a circle, then a stem, then filled in, then a flag."""
    x = _MARGIN + measure * _MEASURE + _MEASURE // 2
    head = "filled" if note.value in (Value.QUARTER, Value.EIGHTH) else "hollow"
    stem = "" if note.value is Value.WHOLE else "M8 -2v-34"
    flag = "c2 10 14 10 9 24" if note.value is Value.EIGHTH else ""
    return (
        f'<g class="drawn" transform="translate({x} {_height(note.line)})"><path d="{stem}{flag}"/>'
        f'<ellipse class="{head}" rx="8.5" ry="6" transform="rotate(-20)"/></g>'
    )


def _height(line: int) -> int:
    return 40 + (5 - line) * _GAP


def _radio(sheet: Sheet) -> str:
    suits = [
        (
            f"radio {_suit(suit)}",
            f"{sheet.radio[suit]}{' · popular' if sheet.is_popular(suit) else ''}",
        )
        for suit in Suit
    ]
    faces = zip(FACES, sheet.melodic, strict=True)
    melodic = " · ".join(f"{face} {marks}" for face, marks in faces)
    return _boxes([*suits, (f"trend {sheet.trend or 'none'}", melodic)])


def _points(sheet: Sheet) -> str:
    points = score(sheet)
    items = {
        "notes": points.notes,
        "misses": points.missed,
        "trend": points.melodic,
        "themes": points.lyrical,
        "preview": points.preview,
        **({"score": points.total} if sheet.finished else {"so far": points.earned}),
    }
    return _boxes((name, str(value).replace("-", "−")) for name, value in items.items())


def _boxes(items: Iterable[tuple[str, str]]) -> str:
    boxes = "".join(f"<div><dt>{name}</dt><dd>{content}</dd></div>" for name, content in items)
    return f'<dl class="boxes">{boxes}</dl>'


def _suit(suit: Suit) -> str:
    return f'<span class="suit-{suit.letter}">{suit.sign}\ufe0e</span>'


def _players(players: Sequence[dict[str, Any]]) -> str:
    """A table of Meter Maids. Hands stay secret."""
    rows = "".join(
        f"<tr><td>{isolated(player['name'])}</td>"
        f"<td>{''.join(map(_claim, player['claims'])) or '–'}</td>"
        f'<td class="number">{player["teamwork"]}</td>'
        f'<td class="number">{player["score"]}</td></tr>'
        for player in players
    )
    head = '<th>Player</th><th>Claims</th><th class="number">Teamwork</th><th class="number">Score'
    return f"<table><thead><tr>{head}</th></tr></thead>{rows}</table>" if rows else ""


def _claim(claim: dict[str, Any]) -> str:
    name = "Chord" if "chord" in claim else f"{claim['meter']}/4"
    measures = [claim["chord"]] if "chord" in claim else claim["measures"]
    cards = " | ".join(" ".join(map(_card, measure)) for measure in measures)
    return f'<p class="claim"><b>{name}</b> {cards}{" ×2" * claim.get("repeat", False)}</p>'


def _card(card: str) -> str:
    """From the record's qA, eBC or rh."""
    value, face = (card[1], "rest") if card.startswith("r") else (card[0], card[1:])
    return f'<span class="card">{escape(face)}<small>{_CARDS[value]}</small></span>'

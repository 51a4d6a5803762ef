"""Listening to a claim in the middle of a game: once, slowly, or round and round over a click."""

import re
from dataclasses import replace

from rich.text import Text

from companion import terminal
from companion.games.maids.game import Maids, as_music
from companion.games.maids.notation import named_seat
from companion.songs.headers import read_settings
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.terminal.maids.staff import bars_of, on_a_staff
from companion.terminal.maids.view import claim_rows, tidy
from generators.compose.maids.practice import SLOW_TEMPO, TEMPO, practice
from generators.music.errors import CompanionError
from generators.music.score import Role, Score
from generators.perform.tracks import perform

WORDS = ("listen", "slow", "loop")
_SYNONYMS = {"slowly": "slow", "looped": "loop", "hear": "listen"}


def is_asked_for(words: list[str]) -> bool:
    return bool(words) and _SYNONYMS.get(words[0], words[0]) in WORDS


def listen_to(game: Maids, words: list[str]) -> None:
    """`listen`, `slow 3`, `slow loop #3.2`, `listen Ana` or `listen all`."""
    from companion.terminal.playback.play import listen

    words = [_SYNONYMS.get(word, word) for word in words]
    which, loop = [word for word in words if word not in WORDS], "loop" in words
    if not game.state.table.claims:
        raise CompanionError("Nothing is claimed yet. Claim a measure or a chord, then listen.")
    if which == ["all"]:
        flags = SongFlags(tempo=SLOW_TEMPO if "slow" in words else None)
        listen(Source.of(game.record, flags).hook_performance(), loop=loop)
        return
    number, measure = _chosen(game, which)
    tempo = read_settings(game.record).tempo or TEMPO
    score = _practice(
        game, number, measure, min(tempo, SLOW_TEMPO) if "slow" in words else tempo, loop
    )
    _draw(game, number, measure, score)
    listen(perform(score), loop=loop)


def _chosen(game: Maids, words: list[str]) -> tuple[int, int | None]:
    """A claim's number, and perhaps one of its measures. Unless named, the one last played on."""
    table = game.state.table
    if match := re.fullmatch(r"#?([0-9]{1,4})(?:\.([0-9]{1,4}))?", ".".join(words)):
        number, measure = int(match[1]), int(match[2]) if match[2] else None
        if measure is not None and not 1 <= measure <= len(bars_of(table.claim(number))):
            raise CompanionError(f"#{number} has no measure {measure}.")
        return number, measure
    seat, others = named_seat(words, table.settings.players)
    if others:
        raise CompanionError("Name a claim by its number, as in 'listen 1', or say 'listen all'.")
    played_on = game.claims_played_on(seat)
    if not played_on:
        raise CompanionError("That player has claimed nothing yet.")
    return played_on[-1], None


def _practice(game: Maids, number: int, measure: int | None, tempo: float, loop: bool) -> Score:
    table = game.state.table
    claim = table.claim(number)
    score = practice(as_music(claim, table), claim.seat, tempo, measure, count_in=not loop)
    return replace(score, title=f"#{number}" + (f".{measure}" if measure else ""))


def _draw(game: Maids, number: int, measure: int | None, score: Score) -> None:
    table, notes = game.state.table, score.notes(Role.HOOK)
    bars = bars_of(table.claim(number))
    size, rows = score.bars[0].ticks(), claim_rows(table, number)
    for count, cards in enumerate(bars[measure - 1 : measure] if measure else bars):
        start = notes[0].start + count * size
        own = [n.later(-start) for n in notes if start <= n.start < start + size]
        rows += [Text(), *on_a_staff(own, cards, score.bars[0].beats)]
    terminal.show(tidy(rows))

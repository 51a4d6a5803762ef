"""The lead's turn in a trade: from what the player has just played to its answer, bar by bar."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.playback.jam.live_bar import LeadAnswer, LiveBar, chords_between, untransposed_chords
from companion.playback.jam.takes import Take
from generators.music.chords import ChordChange
from generators.music.performance import PlayedNote
from generators.music.score import STRAIGHT
from generators.perform.feel import swung
from generators.perform.listening import Listener
from generators.perform.trading import Turn, answer, development_for


def lead_answer(
    bar: LiveBar, numbers: Sequence[int], listener: Listener, turn_length: int, given: int
) -> LeadAnswer | None:
    """Make up the answer for a turn that begins with `bar`, and goes over these bars of the song.

    It answers at least the last `turn_length` ticks. `given` counts the answers before it. If the
    player was silent, the lead plays on the hook where the song leaves the bars open.
    """
    assert bar.turn
    turn = _turn_over(bar, numbers)
    if turn is None:
        return None
    start = bar.played - max(turn.length, turn_length)
    early = turn.quarter // 4
    phrase = [
        PlayedNote(n.start - start, n.end - start, n.pitch - bar.step.transposition, n.velocity)
        for n in listener.notes(start - early, bar.played)
    ]
    notes = answer(phrase, turn, given)
    development = development_for(given, turn) if notes else ""
    if not notes and turn.hook and not bar.take.form.open_bars.isdisjoint(numbers):
        notes = answer(turn.hook, turn, numbers[0] // bar.turn.bars + bar.step.passes)
    if not notes:
        return None
    return LeadAnswer(tuple(_by_bar(notes, bar.take, numbers)), development)


def _turn_over(first: LiveBar, numbers: Sequence[int]) -> Turn | None:
    """Describe the lead's turn over these bars, put end to end."""
    take, song, lead = first.take, first.take.cues.song, first.take.form.lead
    key = song.key_at(first.ticks.start)
    if lead is None or key is None:
        return None
    chords: list[ChordChange] = []
    length = 0
    for start, end, _ in (song.bars[number] for number in numbers):
        own = chords_between(song.chords, start, end)
        chords += [replace(change, tick=length + change.tick) for change in own]
        length += end - start
    return Turn(
        length,
        song.resolution,
        first.ticks.meter,
        key,
        untransposed_chords(first) or chords,
        lead.centre,
        lead.channel,
        take.hook.notes if take.hook else (),
        swings=bool(take.players and take.players.score.swings[numbers[0]] != STRAIGHT),
    )


def _by_bar(
    notes: Sequence[PlayedNote], take: Take, numbers: Sequence[int]
) -> Iterator[tuple[int, tuple[PlayedNote, ...]]]:
    """Share a turn's notes among its bars, in the song's ticks and with its swing."""

    def felt(tick: int) -> int:
        return swung(take.players.score, tick) if take.players else tick

    first = 0
    for number in numbers:
        start, end, _ = take.cues.song.bars[number]
        moved = start - first
        own = [
            note._replace(start=felt(note.start + moved), end=felt(note.end + moved))
            for note in notes
            if start <= note.start + moved < end
        ]
        yield number, tuple(own)
        first += end - start

"""Keep that: the player's last phrase, the places in the song that it could have, and saving it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from companion.playback.jam.live_band import LiveBand
from companion.playback.jam.live_bar import LiveBar
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.records import Record
from companion.wording import counted
from generators.music.chart import bar_symbols
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, SIXTEENTH
from generators.music.performance import PlayedNote
from generators.music.score import SectionKind
from generators.songwriting.composing import completed
from generators.transcribe.phrase import (
    PlayedPhrase,
    as_new_section,
    into_section,
    pickup_bars,
)

_LONGEST = 8
"""Bars."""
_BREATH = 2 * QUARTER
"""A silence of this length ends a phrase."""


class PhrasePlace(NamedTuple):
    name: str
    """Such as "the melody of Verse 1"."""
    section: str | None
    """The id of the section that it goes into, or that a new one comes after."""
    bar: int | None = None
    """The bar of that section, from 0, at which it begins. None for a new section."""
    kind: SectionKind = SectionKind.BRIDGE
    """What a new section is."""


@dataclass(frozen=True)
class KeptPhrase:
    news: str
    before: Record
    after: Record

    def undo(self) -> str:
        """Put the record back as it was, unless something else has changed it since."""
        with locked(self.before.path):
            if Record.load(self.before.path).text.rstrip() != self.after.text.rstrip():
                raise CompanionError("The song has changed since, so the phrase stays in it.")
            self.before.save()
        return "The phrase is out of the song again."


@dataclass(frozen=True)
class Offer:
    path: Path
    phrase: PlayedPhrase
    places: tuple[PhrasePlace, ...]

    @property
    def summary(self) -> str:
        """Such as "2 bars of yours over C | Am"."""
        chart = self.phrase.chart[pickup_bars(self.phrase) :]
        chords = " | ".join(map(bar_symbols, chart))
        if self.phrase.notes:
            return f"{counted(len(chart), 'bar')} of yours over {chords}"
        return f"your chords {chords}"

    def keep(self, index: int) -> KeptPhrase:
        """Save the phrase in one of its places, in the record as it is now."""
        place = self.places[index]
        with locked(self.path):
            source = GameSource(Record.load(self.path))
            if place.section is None or place.bar is None:
                song = as_new_section(source.written, self.phrase, place.section, place.kind)
            else:
                song = into_section(source.written, self.phrase, place.section, place.bar)
            edited = source.holding(completed(song, source.brief))
            edited.score()  # what the band refuses is not saved
            edited.record.save()
        news = f"Kept as {place.name}."
        return KeptPhrase(news, source.record, edited.record)


def offer_of(band: LiveBand) -> Offer | None:
    """Offer the last phrase with its chords, or the left hand's chords if they came after it."""
    heard = band.bars_heard
    if not heard:
        return None
    take, size = heard[-1].take, heard[-1].length
    if not (take.players and take.recipe):
        return None
    notes = band.listener.last_phrase(_BREATH, _LONGEST * size, band.now)
    bars = _bars_under(notes, heard)
    is_later = not notes or band.chord_struck > notes[-1].end + 2 * size
    if is_later and (led := _left_hand_bars(heard, band.chord_struck)):
        bars, notes = led, []
    phrase = _phrase(bars, notes) if bars else None
    if phrase is None:
        return None
    first = bars[pickup_bars(phrase)]
    places = _places(first, phrase)
    return Offer(take.recipe.record.path, phrase, places) if places else None


def _bars_under(notes: Sequence[PlayedNote], heard: Sequence[LiveBar]) -> list[LiveBar]:
    """List the bars that these notes lie in. One that is a little early is in the next."""
    if not notes:
        return []
    first, last = notes[0].start + SIXTEENTH // 2, notes[-1].start + SIXTEENTH // 2
    return _last_run([b for b in heard if b.played + b.length > first and b.played <= last])


def _left_hand_bars(heard: Sequence[LiveBar], last_struck: int) -> list[LiveBar]:
    """Give the left hand's last eight bars, or four or two, so that they can go round."""
    led = (bar for bar in heard if bar.hand_chords and bar.played <= last_struck + bar.pulse // 2)
    bars = _last_run(list(led))
    size = next((size for size in (_LONGEST, 4, 2) if size <= len(bars)), 1)
    return bars[-size:]


def _last_run(bars: list[LiveBar]) -> list[LiveBar]:
    """Keep the last bars that followed each other in one meter."""
    for index in range(len(bars) - 1, 0, -1):
        before, bar = bars[index - 1 : index + 1]
        goes_on = before.played + before.length == bar.played and before.length == bar.length
        if not goes_on:
            return bars[index:]
    return bars


def _phrase(bars: Sequence[LiveBar], notes: Sequence[PlayedNote]) -> PlayedPhrase | None:
    first, players = bars[0], bars[0].take.players
    assert players
    length = len(bars) * first.length
    own = [
        note._replace(start=max(0, note.start - first.played), end=note.end - first.played)
        for note in notes
        if first.played - SIXTEENTH <= note.start < first.played + length
    ]
    if notes and not own:
        return None
    chords = [
        ChordChange(bar.played - first.played + change.tick, change.chord)
        for bar in bars
        for change in bar.chords
    ]
    last = bars[-1]
    return PlayedPhrase(
        players.score.key_at(last.ticks.start).moved(last.step.transposition),
        (first.ticks.meter,) * len(bars),
        players.score.swings[first.step.bar],
        tuple(chords),
        tuple(note._replace(end=min(length, max(note.end, note.start + 1))) for note in own),
    )


def _places(first: LiveBar, phrase: PlayedPhrase) -> tuple[PhrasePlace, ...]:
    """List a new bridge, the bars played over, the start of each sung kind, and other new ones.

    The cards decide all of a Meter Maids piece but its solo.
    """
    take = first.take
    assert take.players and take.recipe
    song, thing = take.players.song, "melody" if phrase.notes else "chords"
    here = None if take.recipe.flags.improvise else song.sections[first.section]
    kinds = () if song.players else (SectionKind.BRIDGE, SectionKind.VERSE, SectionKind.CHORUS)
    after = here.id if here else None
    new = [PhrasePlace(f"a new {kind.value.lower()}", after, kind=kind) for kind in kinds]
    places = new[:1]
    if song.players and here and here.kind is not SectionKind.SOLO:
        here = None
    if here and phrase.notes:
        begins = take.form.sections[first.section].bars.stop - here.bars
        bar = max(0, first.step.bar - begins)
        places.append(PhrasePlace(f"the melody of {here.name}, from bar {bar + 1}", here.id, bar))
    elif here:
        places.append(PhrasePlace(f"the chords of {here.name}", here.id, 0))
    for name, section in take.recipe.homes:
        if all((section, 0) != (other.section, other.bar) for other in places):
            places.append(PhrasePlace(f"the {thing} of {name}", section, 0))
    return (*places, *new[1:])

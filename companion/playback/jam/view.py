"""All that a music stand shows, as plain values. What lies ahead follows loops and jumps."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from companion.playback.jam.jam import Jam
from companion.playback.jam.keep_that import Offer
from companion.playback.jam.live_band import LiveBand
from companion.playback.jam.steering import BarAhead, Steering
from companion.playback.jam.takes import Hook
from generators.improvise.ideas import idea_on_pass
from generators.music.chords import NO_CHORD, Chord, chord_at
from generators.music.performance import PlayedNote
from generators.music.pitch import Key, NoteName
from generators.music.song import interval
from midi_out.live.transposing import moved_chord

_BARS_AHEAD = 16
_CUE_BARS = 2
"""Time to lift the instrument and breathe."""
_C_MAJOR = Key(NoteName(0))
_HARMONIES = 4
"""This chord and the three after it."""
_PLAYED_BARS, _MOST_PLAYED = 2, 64
"""How much of the player's line stays in view."""
BARS_A_ROW, CHART_ROWS = 4, 2


@dataclass(frozen=True)
class JamSectionView:
    name: str
    bars: int
    is_yours: bool
    """Whether it ends with bars that are left to the player."""


@dataclass(frozen=True)
class BarView:
    number: int
    """In the song, from 1."""
    chords: tuple[str, ...]
    """Empty if the song names none."""
    is_yours: bool


@dataclass(frozen=True)
class HarmonyView:
    chord: str
    guide_tones: tuple[str, ...]
    scale: tuple[str, ...]
    """From the chord's root, or else the key's."""


@dataclass(frozen=True)
class JamPartView:
    name: str
    is_muted: bool


@dataclass(frozen=True)
class LineNoteView:
    """A note of the hook or of the player. Its times are shares of the line that is shown."""

    start: float
    end: float
    midi: int
    name: str


@dataclass(frozen=True)
class OfferView:
    phrase: str
    """Such as "4 bars of yours over C | Am | F | G"."""
    places: tuple[str, ...]


@dataclass(frozen=True)
class JamView:
    title: str
    take: str | None
    """Such as "2, bridge=3". None for a MIDI file."""
    key: str | None
    """After the transposition."""
    transposition: int
    tempo: float
    """Quarter notes a minute."""
    seconds: float
    length: float
    """The song's. Both are in seconds at the speed of the moment."""
    sections: tuple[JamSectionView, ...]
    section: int
    """From 0."""
    bar: int
    """In the section, from 1."""
    beat: int
    """In the bar, from 1. A count-in has beats too."""
    beats: int
    loop: str | None
    """What goes round: a section's name, "bars 9-16", or "" for this section."""
    loop_pass: int
    """From 1."""
    faster: float
    modulate: int
    """What each pass adds, in beats a minute and in semitones."""
    jump: str | None
    """The section that the next bar line leads to."""
    chart: tuple[BarView, ...]
    """Rows of bars, which hold still while the place moves through the first row."""
    chart_place: int
    """This bar in `chart`."""
    harmonies: tuple[HarmonyView, ...]
    """This chord, and the next changes."""
    has_chords: bool
    is_by_ear: bool
    """Whether the chords were found in a file that names none."""
    is_paused: bool
    leader: str | None
    """The port whose clock is followed. A pause is then a wait for it."""
    count_in: int
    """Bars of clicks after a pause."""
    is_counting_in: bool
    is_your_turn: bool
    turn_changes_in: int | None
    """In how many bars the player's turn begins or ends, counting this one, if that is soon."""
    answer: str
    """How the lead is answering the player, if it is: "upside down"."""
    steady: bool
    trade: int
    left_hand: int
    """These three are the jam's `Interplay`."""
    is_led: bool
    """Whether the chord is the left hand's."""
    energy: int | None
    """The band's, from 1 to 5, while it follows the player."""
    band: str
    """What the band is doing about the player, in a few words."""
    hook: tuple[LineNoteView, ...]
    """In the key that is sounding."""
    played: tuple[LineNoteView, ...] | None
    """The player's latest notes, up to now. None without an instrument."""
    offer: OfferView | None
    words: tuple[str, ...]
    """The syllables of the line that is being sung or comes next, with a space after each word."""
    sung: int
    """How many of them have begun."""
    next_words: str
    """The line after it."""
    prompt: str
    """What this section's words could be about."""
    idea: str
    """What to try when playing over it."""
    parts: tuple[JamPartView, ...]
    is_recording: bool
    news: str


def view_of(jam: Jam) -> JamView:
    """Return what to show at this moment. It takes well under a millisecond."""
    steering, transport = jam.steering, jam.transport
    song, wanted, form, take = transport.song, transport.wanted, steering.form, steering.take
    ahead = _Ahead.of(steering, jam.band)
    section = form.section_at(ahead.tick)
    beat, beats = ahead.beats
    behind = (ahead.bar - section.bars.start) % BARS_A_ROW
    words, sung, next_words = form.lyrics.at(ahead.tick, ahead.spans())
    key = song.key_at(ahead.tick)
    sounding = key and key.moved(transport.settings.transposition)
    interplay = steering.interplay
    return JamView(
        title=song.title,
        take=take.recipe.name if take.recipe else None,
        key=str(key.moved(wanted.transposition)) if key else None,
        transposition=wanted.transposition,
        tempo=round(steering.tempo, 3),
        seconds=song.seconds_at(ahead.tick) / wanted.speed,
        length=song.seconds / wanted.speed,
        sections=tuple(
            JamSectionView(s.name, len(s.bars), s.bars[-1] in form.open_bars) for s in form.sections
        ),
        section=form.section_index(ahead.bar),
        bar=ahead.bar - section.bars.start + 1,
        beat=beat + 1,
        beats=beats,
        loop=_loop(steering, ahead.tick),
        loop_pass=transport.passes + 1,
        faster=steering.practice.faster,
        modulate=steering.practice.modulate,
        jump=None if transport.jump is None else form.section_at(transport.jump).name,
        chart=tuple(ahead.chart(behind)),
        chart_place=behind,
        harmonies=tuple(harmony.view() for harmony in islice(ahead.harmonies(), _HARMONIES)),
        has_chords=bool(song.chords),
        is_by_ear=take.is_by_ear,
        is_paused=transport.is_paused,
        leader=jam.leader.source.name if jam.leader else None,
        count_in=transport.count_in,
        is_counting_in=transport.count_left is not None,
        is_your_turn=steering.is_yours(ahead.steps[0]),
        turn_changes_in=ahead.turn_changes_in(),
        answer=jam.band.answer,
        steady=interplay.steady,
        trade=interplay.trade,
        left_hand=interplay.left_hand,
        is_led=jam.band.chord is not None,
        energy=jam.band.energy,
        band=jam.band.doing if jam.instrument else "",
        hook=_hook(take.hook, sounding) if take.hook and sounding else (),
        played=_played(jam, sounding or _C_MAJOR) if jam.instrument else None,
        offer=offer_view(jam.offer),
        words=words,
        sung=sung,
        next_words=next_words,
        prompt=section.lyric,
        idea=_idea(jam, ahead.bar) or section.idea,
        parts=tuple(JamPartView(name, name in wanted.muted) for name in steering.parts),
        is_recording=jam.recording is not None,
        news=jam.news,
    )


def offer_view(offer: Offer | None) -> OfferView | None:
    return OfferView(offer.summary, tuple(place.name for place in offer.places)) if offer else None


def _loop(steering: Steering, tick: float) -> str | None:
    bars = steering.looped_bars
    if bars is None:
        return None
    if looped := steering.looped_section:
        return "" if looped == steering.form.section_at(tick) else looped.name
    return f"bars {bars.start + 1}-{bars.stop}"


def _idea(jam: Jam, bar: int) -> str | None:
    """Give a solo something new to try each time that it comes round."""
    take = jam.steering.take
    if not take.players:
        return None
    return idea_on_pass(take.players.song, take.form.section_index(bar), jam.band.visit)


@lru_cache(4)
def _hook(hook: Hook, key: Key) -> tuple[LineNoteView, ...]:
    semitones, _ = interval(hook.key, key)
    notes = (note._replace(pitch=note.pitch + semitones) for note in hook.notes)
    return _line(notes, range(hook.notes[-1].end), key)


def _played(jam: Jam, key: Key) -> tuple[LineNoteView, ...]:
    song, now = jam.transport.song, jam.band.now
    bar = song.bars[song.bar_at(jam.transport.position)]
    ticks = range(now - _PLAYED_BARS * (bar.end - bar.start), now)
    notes = jam.band.listener.notes(ticks.start - len(ticks), now)[-_MOST_PLAYED:]
    return _line((note for note in notes if note.end > ticks.start), ticks, key)


def _line(notes: Iterable[PlayedNote], ticks: range, key: Key) -> tuple[LineNoteView, ...]:
    def share(tick: int) -> float:
        return round((tick - ticks.start) / max(1, len(ticks)), 3)

    return tuple(
        LineNoteView(share(n.start), share(n.end), n.pitch, str(key.spell(n.pitch).name))
        for n in notes
    )


class _Harmony(NamedTuple):
    chord: Chord | None
    key: Key | None

    @property
    def scale(self) -> tuple[NoteName, ...]:
        """From the chord's root."""
        if self.chord is None:
            return self.key.scale if self.key else ()
        root = self.chord.root.pitch_class
        names = self.chord.scale(self.key or _C_MAJOR)
        return tuple(sorted(names, key=lambda name: (name.pitch_class - root) % 12))

    def view(self) -> HarmonyView:
        guides = self.chord.guide_tones if self.chord else ()
        symbol = str(self.chord or NO_CHORD)
        return HarmonyView(symbol, tuple(map(str, guides)), tuple(map(str, self.scale)))


@dataclass(frozen=True)
class _Ahead:
    steering: Steering
    band: LiveBand
    tick: float
    steps: tuple[BarAhead, ...]
    """This bar, and those that follow it through loops and jumps."""

    @classmethod
    def of(cls, steering: Steering, band: LiveBand) -> _Ahead:
        tick = steering.transport.position
        coming = steering.bars_ahead(steering.form.bar_at(tick))
        return cls(steering, band, tick, tuple(islice(coming, _BARS_AHEAD)))

    @property
    def bar(self) -> int:
        return self.steps[0].bar

    @property
    def beats(self) -> tuple[int, int]:
        """This beat, from 0, and the number in the bar. A count-in has beats too."""
        transport = self.steering.transport
        bar = transport.song.bars[self.bar]
        size, beats = bar.meter.beat_ticks(transport.song.resolution), bar.meter.beats
        return int((self.tick - (transport.count_left or 0) - bar.start) // size) % beats, beats

    def harmonies(self) -> Iterator[_Harmony]:
        """This chord, and each change that is to come."""
        if self.band.chord:  # only the player knows what comes next
            return iter([self._harmony(None, self.steps[0])._replace(chord=self.band.chord)])
        ahead = (
            self._harmony(chord, step)
            for index, step in enumerate(self.steps)
            for chord in self._chords(step.bar, None if index else self.tick)
        )
        return (harmony for harmony, _ in groupby(ahead))

    def spans(self) -> Iterator[tuple[float, float]]:
        """The ticks of each bar on the way, the first from now."""
        lines = self.steering.form.bar_lines
        for index, step in enumerate(self.steps):
            yield lines[step.bar] if index else self.tick, lines[step.bar + 1]

    def chart(self, behind: int) -> Iterator[BarView]:
        """The bars to show, from so many before this one."""
        past = [self.steps[0]._replace(bar=self.bar - n) for n in range(behind, 0, -1)]
        for place, step in enumerate(
            islice((*past, *self.steps), BARS_A_ROW * CHART_ROWS), -behind
        ):
            yield BarView(step.bar + 1, self._symbols(step, place), self.steering.is_yours(step))

    def _symbols(self, step: BarAhead, place: int) -> tuple[str, ...]:
        """Name the chords of a bar that is so many after this one."""
        if self.band.chord and place > 0:
            return (str(self.band.chord),)
        if self.band.chord and (heard := self.band.chords_of(step.bar)):
            return tuple(change.symbol for change in heard)
        chords = self._chords(step.bar, None) if self.steering.transport.song.chords else ()
        return tuple(str(self._harmony(chord, step).chord or NO_CHORD) for chord in chords)

    def turn_changes_in(self) -> int | None:
        """In how many bars the player's turn begins or ends, counting this one, if that is soon."""
        is_open = [self.steering.is_yours(step) for step in self.steps[: _CUE_BARS + 1]]
        return next((bars for bars, it in enumerate(is_open) if it != is_open[0]), None)

    def _chords(self, bar: int, since: float | None) -> list[Chord | None]:
        chords, lines = self.steering.transport.song.chords, self.steering.form.bar_lines
        start = lines[bar] if since is None else since
        first, last = (
            bisect_left(chords, tick, key=lambda change: change.tick)
            for tick in (int(start) + 1, lines[bar + 1])
        )
        return [chord_at(chords, start), *(change.chord for change in chords[first:last])]

    def _harmony(self, chord: Chord | None, step: BarAhead) -> _Harmony:
        key = self.steering.transport.song.key_at(self.steering.form.bar_lines[step.bar])
        moved = moved_chord(chord, key, step.transposition)
        return _Harmony(moved, key and key.moved(step.transposition))

"""A jam whose sound is rendered ahead and heard somewhere else, as in a browser.

No transport runs. A jam at rest takes the commands, and each pass is rendered whole.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf

from companion.playback.jam.jam import Jam
from companion.playback.jam.plan import JamPlan
from companion.playback.jam.session import JamSession, plan_of
from companion.playback.jam.takes import Take
from companion.playback.jam.view import JamView, view_of
from companion.playback.outputs import OpenRoute, Outputs
from companion.playback.routing import REST, OwnOutput, Wiring
from generators.music.messages import is_note, note_off, starts_note
from generators.music.performance import Event, Performance, Track
from generators.music.score import Role
from generators.music.song_track import SoundPart
from midi_out.live.beats import count_in, next_beat
from midi_out.live.cues import Cue, Cursor
from midi_out.live.pacing import SystemClock
from midi_out.live.transposing import moved_message
from midi_out.parts import melody_parts


def resting_jam(take: Take, plan: JamPlan) -> Jam:
    """Set a jam up with no output, so that every command takes effect at once."""
    nowhere = Outputs((OpenRoute(None, OwnOutput.SYNTH, Wiring((REST,))),))
    return JamSession(take, nowhere, plan, SystemClock()).jam


class RenderedPass:
    """The music from a plan's start to the end of its loop or of the song, after any count-in."""

    def __init__(self, take: Take, plan: JamPlan, *, is_counted_in: bool) -> None:
        self._take, self._plan = take, plan
        self._settings = (transport := resting_jam(take, plan).transport).settings
        self._song, loop = transport.song, transport.loop
        self._start = take.form.bar_lines[plan.start]
        self._turns = loop is not None and self._start < loop.end
        self._end = loop.end if loop and self._turns else max(self._song.length, self._start + 1)
        self._clicks, _ = count_in(self._song, self._start, plan.count_in * is_counted_in)

    @property
    def seconds(self) -> float:
        return self._seconds_at(self._end)

    def following(self) -> JamPlan | None:
        """Return the plan of the loop's next pass. None at the end of the song."""
        if not (self._turns and self._plan.loop):
            return None
        jam = resting_jam(self._take, self._plan)
        jam.steering.practise()
        jam.transport.passes += 1
        jam.transport.go_to(self._take.form.bar_lines[self._plan.loop.start])
        return plan_of(jam)

    def performance(self) -> Performance:
        """Return what is heard: counted in, muted, transposed and at its speed."""
        cues, settings, start = self._settings.cues, self._settings, self._start
        lead, recorded = self._clicks.length, self._recorded()
        band: list[Event] = []
        guide: list[Event] = []  # apart, so that it can give way to a vocal
        melody = melody_parts(cues.parts) if recorded else []
        for tick, _, part, message in (*cues.settings_before(start), *self._cues()):
            if part in settings.muted and is_note(message):
                continue
            moved = moved_message(message, settings.transposition)
            events = guide if part in melody and is_note(message) else band
            events.append(Event(lead + max(0, tick - start), moved))
        length = lead + self._end - start
        tracks = [Track("Band", (*self._clicks.tracks[0].events, *_ended(band, length)))]
        if guide:
            tracks.append(Track("Lead", _ended(guide, length), Role.LEAD))
        later = (t for t in self._song.tempos if start < t.tick < self._end)
        tempos = (*self._clicks.tempos, *(t._replace(tick=lead + t.tick - start) for t in later))
        return replace(
            self._clicks,
            length=length,
            tempos=tuple(
                t._replace(microseconds=round(t.microseconds / settings.speed)) for t in tempos
            ),
            tracks=tuple(tracks),
            recorded=recorded,
        )

    def _cues(self) -> Iterator[Cue]:
        """Let the band play each bar, as it does on a transport."""
        band, lines = resting_jam(self._take, self._plan).band, self._take.form.bar_lines
        cursor = Cursor(self._take.cues, self._start)
        starts = [line for line in lines[:-1] if self._start <= line < self._end]
        for start, stop in pairwise([*starts, self._end if self._turns else inf]):
            band.enter(cursor, int(start), int(start))
            if start == self._start:
                yield from cursor.held_at(self._start)
            while cursor.next and cursor.next.tick < stop:
                yield cursor.next._replace(tick=min(cursor.next.tick, self._end))
                cursor.advance()

    def _recorded(self) -> tuple[SoundPart, ...]:
        """The tracks of sound, which cannot follow another speed or key. A pickup is counted in."""
        settings, song = self._settings, self._song
        if settings.speed != 1 or settings.transposition:
            return ()
        start = song.seconds_at(self._start) - self._clicks.seconds
        end = song.seconds_at(self._end) if self._turns else inf
        return tuple(p.between(start, end) for p in song.recorded if p.name not in settings.muted)

    def views(self) -> Iterator[tuple[float, int | None, JamView]]:
        """Yield each change on the stand: its time in seconds, any bar that it begins, the view."""
        jam, form, song = resting_jam(self._take, self._plan), self._take.form, self._song
        first = replace(view_of(jam), is_paused=False)
        for number, click in enumerate(self._clicks.tracks[0].notes):
            time = self._clicks.seconds_at(click.start) / self._settings.speed
            yield time, None, replace(first, is_counting_in=True, beat=number % first.beats + 1)
        changes = (*(change.tick for change in song.chords), *form.lyrics.ticks)
        ticks = {tick for tick in changes if self._start < tick < self._end}
        beat = self._start
        while beat < self._end:
            ticks.add(beat)
            beat = next_beat(song, beat)
        for tick in sorted(ticks):
            jam.transport.go_to(tick)
            bar = form.bar_at(tick)
            view = replace(view_of(jam), is_paused=False)
            yield self._seconds_at(tick), bar if form.bar_lines[bar] == tick else None, view

    def _seconds_at(self, tick: int) -> float:
        written = self._song.seconds_at(tick) - self._song.seconds_at(self._start)
        return (self._clicks.seconds + written) / self._settings.speed


def _ended(events: list[Event], tick: int) -> tuple[Event, ...]:
    """End at a tick the notes that these events leave sounding."""
    is_held = {(m[0] & 0x0F, m[1]): starts_note(m) for _, m in events if is_note(m)}
    return (*events, *(Event(tick, note_off(*note)) for note, held in is_held.items() if held))

"""The player's instrument: sounded through an output, recorded, and answered in a trade."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from companion.playback.jam.connections import Input
from companion.playback.jam.form import JamForm
from generators.music import messages
from generators.music.messages import CHANNELS, DRUM_CHANNEL
from generators.music.mpe import MpeKeyboard
from generators.music.performance import Event, PlayedNote, Track
from generators.music.score import TAKE_TRACK
from generators.perform.trading import Turn, answer
from midi_out.live.played_path import PlayedPath
from midi_out.live.recorder import Recorder
from midi_out.live.routes import Route
from midi_out.live.sounding import Sounding
from midi_out.live.transport import Transport
from midi_out.parts import PerformedPart, melody_parts

_PIANO = 0
_EVENTS_REMEMBERED = 512
"""The starts and ends of more notes than fit into a turn."""


class PlayerInput:
    """The player's notes, on a channel that the band leaves free. Pads on 10 stay drums."""

    def __init__(
        self,
        source: Input,
        band: Sequence[PerformedPart],
        path: PlayedPath,
        thru: Route | None,
        latency: float,
    ) -> None:
        """`latency` is how late the player hears the band, and so how late they play."""
        self.source = source
        self._path, self._latency = path, latency
        taken = {DRUM_CHANNEL, *(channel for part in band for channel in part.channels)}
        # From the top, since another take may bring in a part from below.
        self._free = max(set(range(CHANNELS)) - taken, default=None)
        self._channel = 0 if self._free is None else self._free
        self._track_name = _unused(TAKE_TRACK, [part.name for part in band])
        # The player's own buttons may change the sound, even where the song's may not.
        self._thru = thru and replace(thru, programs=True)
        self._sets_sound = thru is not None and thru.programs and thru.channel is None
        self._keyboard = MpeKeyboard()
        self._sounding = Sounding()
        self._recorder: Recorder | None = None
        self._recorded = Sounding()
        self._tick = 0
        self._notes: deque[Event] = deque(maxlen=_EVENTS_REMEMBERED)
        self.notes_recorded = 0

    def start(self, recorder: Recorder | None) -> None:
        self._recorder = recorder
        for _, early in self.source.receive():  # it came while the outputs were being opened
            self._keyboard.plain(early)
        if self._thru and self._sets_sound and self._free is not None:
            self._thru.output.send(messages.program(self._channel, _PIANO))

    def poll(self) -> None:
        """Sound and take down what has come in since the last call."""
        for time, sent in self.source.receive():
            received = self._keyboard.plain(sent)
            if received is None:
                continue
            is_pad = messages.channel_of(received) == DRUM_CHANNEL
            status = messages.kind_of(received) | (DRUM_CHANNEL if is_pad else self._channel)
            message = bytes((status,)) + received[1:]
            if self._thru and (carried := self._thru.carried(message)):
                self._sounding.send(self._thru.output, carried)
            played = self._path.played_at(time - self._latency)
            if played is not None or not messages.starts_note(message):
                self._take_down(message, self._path.played if played is None else played)

    def phrase(self, ticks: range, early: int) -> list[PlayedNote]:
        """List the notes struck in these played ticks or `early` before, timed from the first."""
        notes = []
        ends: dict[int, int] = {}
        for tick, message in reversed(self._notes):
            if tick < ticks.start - early:
                break
            if messages.starts_note(message):
                start, end = tick - ticks.start, ends.get(message[1], ticks.stop) - ticks.start
                notes.append(PlayedNote(start, end, message[1], message[2], self._channel))
            ends[message[1]] = tick
        return notes[::-1]

    def let_go(self) -> None:
        """End what the player holds: for a lost keyboard, Ctrl-Z, or the end."""
        self._sounding.silence()
        if self._recorder:
            self._tick = self._recorder.tick_of(self._path.played)
            self._recorded.release()

    def send(self, message: bytes) -> None:
        """Write a message into the recording. `_recorded` calls this."""
        if self._recorder:
            self._recorder.track(self._track_name).write(self._tick, message)

    def _take_down(self, message: bytes, played: float) -> None:
        if messages.is_note(message) and messages.channel_of(message) != DRUM_CHANNEL:
            self._notes.append(Event(round(played), message))
        if self._recorder:
            self._tick = self._recorder.tick_of(played)
            self._recorded.send(self, message)
            self.notes_recorded += messages.starts_note(message)


def _unused(name: str, taken: Iterable[str]) -> str:
    """A take that is recorded over an earlier one is "Take 2"."""
    folded = {other.casefold() for other in taken}
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in names if candidate.casefold() not in folded)


def answer_if_due(transport: Transport, form: JamForm, instrument: PlayerInput) -> range | None:
    """Bring in the lead's answer if its turn begins on this bar line, and return its bars.

    The phrase is whatever the player did for as long before as the turn lasts. If that is
    nothing, the lead plays what is written.
    """
    song, path, voice = transport.song, transport.path, form.lead
    bars = form.lead_turn(form.bar_at(path.tick))
    key = song.key_at(path.tick)
    if bars is None or voice is None or key is None:
        return None
    start, end = form.span(bars)
    if start != path.tick:  # a file's last note hangs over its last bar line
        return None
    heard = range(path.played - (end - start), path.played)
    phrase = [
        note._replace(pitch=note.pitch - transport.settings.transposition)
        for note in instrument.phrase(heard, early=song.resolution // 4)
    ]
    turn = Turn(range(start, end), song.resolution, key, song.chords, voice.centre, voice.channel)
    if not (notes := answer(phrase, turn)):
        return None
    transport.cut_in(Track.of(voice.part, notes), melody_parts(transport.settings.cues.parts), end)
    return bars

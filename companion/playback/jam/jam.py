"""A jam in progress: it takes commands, and does what needs doing between the notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from companion.playback.jam.form import WHOLE_SONG
from companion.playback.jam.inputs import PATIENCE, Device, Leader, Outage, PlayerInput
from companion.playback.jam.keep_that import Offer, offer_of
from companion.playback.jam.live_band import LiveBand
from companion.playback.jam.recording import RecordingFile
from companion.playback.jam.steering import (
    ALLOWED_VALUES,
    LEFT_TO_A_LEADER,
    LONGEST_COUNT_IN,
    NOT_FOR_RECORDINGS,
    SPLITS,
    TEMPO_STEP,
    TURN_LENGTHS,
    Command,
    ControlNames,
    JamAction,
    Steering,
)
from companion.playback.jam.take_queue import TakeQueue
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.live.output import Output, OutputLostError, ReconnectingOutput

_NEWS_SECONDS = 6


class Jam:
    """Everything here belongs to the transport's thread. From another, use `transport.post`."""

    def __init__(self, steering: Steering, now: Callable[[], float]) -> None:
        self.steering = steering
        self.transport = transport = steering.transport
        self.instrument: PlayerInput | None = None
        self.recording: RecordingFile | None = None
        self.leader: Leader | None = None
        self._lost_leader: Outage | None = None
        self.controls = ControlNames()
        self.is_attended = False
        """Whether somebody is at the controls, who can end a wait."""
        self.outage: Outage | None = None
        self.band = LiveBand(steering, now)
        self.offer: Offer | None = None
        """The phrase that waits to be given a place in the song."""
        self.takes = TakeQueue(steering, self.tell, lambda: self.controls)
        self._now = now
        self._news, self._news_until = "", 0.0
        self._notices: list[str] = []
        transport.on_loss, transport.on_bar = self._lose_output, self.band.begin_bar
        transport.on_beat = self.band.begin_beat
        transport.on_pass = lambda _: steering.practise()

    @property
    def news(self) -> str:
        """The latest notice, for as long as it is worth showing."""
        is_current = self.outage or self.takes.is_busy or self._now() < self._news_until
        return self._news if is_current else ""

    def tell(self, news: str) -> None:
        """Add a notice."""
        self._news, self._news_until = printable(news), self._now() + _NEWS_SECONDS
        self._notices.append(self._news)

    def listen_to(self, instrument: PlayerInput) -> None:
        self.instrument, instrument.on_note = instrument, self.band.hear

    def record(self, recording: RecordingFile) -> None:
        self.recording, self.transport.mixer.recording = recording, recording.recorder.track
        self.band.on_chord = recording.recorder.lead

    def poll(self) -> None:
        """Take what the inputs have sent. Call it every few milliseconds."""
        if self.instrument:
            self.instrument.poll()
            self.band.poll()
        if self.leader:
            self.leader.poll(self.instrument.source if self.instrument else None)

    def choices(self) -> list[Command]:
        """List the commands that make sense for this song, with the usual steps as their values."""
        steering, take = self.steering, self.steering.newest
        values: dict[JamAction, Iterable[int | str]] = {
            JamAction.MOVE: (-1, 1),
            JamAction.GO_TO: range(len(take.form.sections)),
            JamAction.LOOP_OVER: (WHOLE_SONG, *take.form.trades),
            JamAction.FASTER: (0, 1, 2, TEMPO_STEP, 2 * TEMPO_STEP),
            JamAction.MODULATE: (0, 1, 2, 5, 7, -1, -2),
            JamAction.TEMPO: (-TEMPO_STEP, TEMPO_STEP),
            JamAction.TRANSPOSE: (-1, 1),
            JamAction.MUTE: steering.parts,
            JamAction.COUNT_IN: range(LONGEST_COUNT_IN + 1),
            JamAction.TAKE: (-1, 1) if take.recipe else (),
            JamAction.KEEP: (0,) if take.recipe else (),
            JamAction.STEADY: (0, 1) if take.players else (),
            JamAction.TRADE: (0, *TURN_LENGTHS) if take.form.lead else (),
            JamAction.LEFT_HAND: (0, *SPLITS) if take.players else (),
            JamAction.KEEP_THAT: (0, 1) if take.players and self.instrument else (),
            JamAction.KEEP_AS: range(len(self.offer.places) if self.offer else 0),
            JamAction.UNDO: (0,) if self.takes.can_undo else (),
        }
        actions = (
            action for action in JamAction if not (self.leader and action in LEFT_TO_A_LEADER)
        )
        return [Command(action, value) for action in actions for value in values.get(action, (0,))]

    def do(self, command: Command) -> list[str]:
        """Carry out a command. Gives the notices since the last call of this or `tend`."""
        try:
            self._obey(command)
        except CompanionError as error:
            self.tell(" ".join(str(error).splitlines()))
        self.transport.pacer.hurry()
        return self._new_notices()

    def tend(self) -> list[str]:
        """Look after the band, ports, another take and the recording. Gives the new notices."""
        self.band.look_ahead()
        now = self._now()
        if self.outage:
            self._wait(self.outage, now)
        elif self.instrument and not self.instrument.source.is_present():
            self._lose(self.instrument.source)
        if self.leader:
            self._look_after(self.leader, now)
        self.takes.tend()
        if self.recording:
            try:
                self.recording.tend(now)
            except CompanionError as error:
                self.tell(str(error))
        return self._new_notices()

    def finish(self) -> None:
        """End the player's notes, and wait for any take that is being kept."""
        if self.instrument:
            self.instrument.let_go()
        self.takes.finish()

    def _obey(self, command: Command) -> None:
        if self.steering.newest.is_fixed and command.action in NOT_FOR_RECORDINGS:
            raise CompanionError("A recording plays as it is, at its own tempo and pitch.")
        steering, (action, value) = self.steering, command
        if self.leader and action in LEFT_TO_A_LEADER and not self.outage:
            raise CompanionError(f"{self.leader.source.name} starts, stops and sets the tempo.")
        allowed = (
            steering.parts if action is JamAction.MUTE else ALLOWED_VALUES.get(action, (value,))
        )
        if value not in allowed:
            raise CompanionError(f"'{value}' is no choice for {action}.")
        number = value if isinstance(value, int) else 0
        acts: dict[JamAction, Callable[[], None]] = {
            JamAction.PAUSE: self._pause_or_play,
            JamAction.MOVE: partial(steering.move, number),
            JamAction.GO_TO: partial(steering.go_to, number),
            JamAction.LOOP: steering.loop_or_go_on,
            JamAction.LOOP_OVER: partial(steering.loop_over, str(value)),
            JamAction.FASTER: partial(self._change_practice, faster=number),
            JamAction.MODULATE: partial(self._change_practice, modulate=number),
            JamAction.TEMPO: partial(steering.change_tempo, number),
            JamAction.TRANSPOSE: partial(steering.transpose, number),
            JamAction.MUTE: partial(steering.mute_or_unmute, str(value)),
            JamAction.COUNT_IN: partial(setattr, self.transport, "count_in", number),
            JamAction.TAKE: partial(self.takes.compose, number),
            JamAction.KEEP: self.takes.keep,
            JamAction.STEADY: partial(self._change_interplay, steady=bool(number)),
            JamAction.TRADE: partial(self._change_interplay, trade=number),
            JamAction.LEFT_HAND: partial(self._change_interplay, left_hand=number),
            JamAction.KEEP_THAT: partial(self._offer, bool(number)),
            JamAction.KEEP_AS: partial(self._keep_as, number),
            JamAction.UNDO: self.takes.undo,
            JamAction.STOP: self.transport.stop,
        }
        acts[action]()

    def _change_practice(self, **changes: int) -> None:
        self.steering.practice = replace(self.steering.practice, **changes)

    def _change_interplay(self, **changes: Any) -> None:
        interplay = replace(self.steering.interplay, **changes)
        interplay.check(self.steering.newest)
        self.band.change_to(interplay)

    def _offer(self, is_wanted: bool) -> None:
        self.offer = offer_of(self.band) if is_wanted else None
        if is_wanted and not self.steering.newest.players:
            raise CompanionError("Only a song's record, played whole, can keep a phrase.")
        if is_wanted and not self.offer:
            raise CompanionError("There is no phrase yet. Play a few notes with the band.")

    def _keep_as(self, place: int) -> None:
        if not (self.offer and 0 <= place < len(self.offer.places)):
            raise CompanionError("There is no such place for a phrase.")
        self.takes.keep_phrase(self.offer, place)
        self.offer = None

    def _pause_or_play(self) -> None:
        if not self.outage:
            self.steering.pause_or_play()
        elif not isinstance(self.outage.lost, ReconnectingOutput):
            self._go_on_without_instrument(self.outage)

    def _look_after(self, leader: Leader, now: float) -> None:
        """A leader that is unplugged sends no pulses, so the song is waiting for it anyway."""
        leader.follower.is_held = self.outage is not None
        if self.outage or not self.transport.is_paused:
            return
        if self._lost_leader is None and not leader.source.is_present():
            self._lost_leader = Outage(leader.source, now, was_playing=False)
            self.tell(f"{leader.source.name} is unplugged. The song waits for it.")
        elif self._lost_leader and self._lost_leader.is_over(now):
            self._lost_leader = None
            self.tell(f"{leader.source.name} is back.")

    def _new_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def _lose_output(self, output: Output) -> None:
        if self.outage is None:
            assert isinstance(output, ReconnectingOutput)
            self._lose(output)

    def _lose(self, lost: Device) -> None:
        transport = self.transport
        self.outage = Outage(lost, self._now(), was_playing=not transport.is_paused)
        transport.pause()
        form = self.steering.form
        transport.go_to(form.bar_lines[form.bar_at(transport.position)])
        if self.instrument:
            self.instrument.let_go()
        if isinstance(lost, ReconnectingOutput) and not lost.has_a_plug:
            self.tell(f"Paused: {lost.name} has stopped, and is being started again.")
            return
        way_out = f"within {PATIENCE:.0f} seconds"
        if self.is_attended:
            way_out = f"or press {self.controls.play} to go on"
            if isinstance(lost, ReconnectingOutput):
                way_out = f"or press {self.controls.stop} to stop"
        self.tell(f"Paused: {lost.name} is unplugged. Plug it in again, {way_out}.")

    def _wait(self, outage: Outage, now: float) -> None:
        if outage.is_over(now):
            self.outage = None
            self.tell(f"{outage.lost.name} is back.")
            if outage.was_playing or self.leader:
                self.transport.resume()
        elif outage.is_too_long(now) and not self.is_attended:
            if isinstance(outage.lost, ReconnectingOutput):
                raise OutputLostError.of(outage.lost)
            self._go_on_without_instrument(outage)

    def _go_on_without_instrument(self, outage: Outage) -> None:
        self.outage = self.instrument = None
        self.band.change_to(replace(self.steering.interplay, left_hand=0))
        self.tell(f"Going on without {outage.lost.name}.")
        self.transport.resume()

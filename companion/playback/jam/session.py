"""One playing of a song from start to end: connect everything, play, and save what was recorded."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from companion.playback.jam.inputs import Leader, PlayerInput
from companion.playback.jam.jam import Jam
from companion.playback.jam.plan import JamPlan
from companion.playback.jam.recording import RecordingFile
from companion.playback.jam.steering import Steering
from companion.playback.jam.takes import Take
from companion.playback.outputs import Outputs
from companion.reviewing import NoTakeError, review_file, review_lines
from companion.wording import counted, listed
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.live.follower import Follower
from midi_out.live.midi_clock import MidiClock
from midi_out.live.mixer import Mixer
from midi_out.live.output import NoAudioDeviceError
from midi_out.live.pacing import Clock
from midi_out.live.recorder import Recorder
from midi_out.live.transport import Transport
from midi_out.ports.inputs import CLOCK_POLL_SECONDS, POLL_SECONDS, PortInput
from midi_out.ports.names import Port

if TYPE_CHECKING:
    from companion.playback.song_sound import SongSound


class JamSession:
    """A jam with its input and its recording open. Close it, and then the outputs."""

    def __init__(self, take: Take, outputs: Outputs, plan: JamPlan, clock: Clock) -> None:
        self.outputs, self.plan = outputs, plan
        self.jam = _set_up(take, outputs, plan, clock)
        self.notices: list[str] = []
        """What to say before the music starts."""
        transport = self.jam.transport
        where = outputs.describe(take.cues.parts, transport.song.title)
        self.greeting = printable(f"{'Looping' if transport.loop else 'Playing'} {where}.")
        """What plays where."""
        self._instrument: PlayerInput | None = None
        self._sound: SongSound | None = None
        with ExitStack() as ports:
            inputs = {  # one port may bring both, and Windows opens a port only once
                port: ports.enter_context(closing(PortInput(port, with_clock=port == plan.leader)))
                for port in dict.fromkeys(filter(None, (plan.input, plan.leader)))
            }
            if plan.input:
                self._connect(inputs[plan.input])
            if plan.leader:
                follower = Follower(transport, outputs.latency)
                self.jam.leader = Leader(inputs[plan.leader], follower, clock.now)
                self.greeting += " " + printable(
                    f"It follows {plan.leader.name}: press play there."
                )
            if plan.record:
                recorder = Recorder(transport.song, transport.path, take.cues.hook)
                recording = RecordingFile(plan.record, recorder)
                self.jam.record(recording)
                if recording.earlier:
                    moved = f"The earlier {plan.record} is now {recording.earlier}."
                    self.notices.append(printable(moved))
            if transport.song.recorded and outputs.devices:
                self._start_sound(ports, clock)
            self._ports = ports.pop_all()

    def remember_outputs(self) -> list[str]:
        """Make outputs that were named the usual ones. Gives a notice if that fails."""
        try:
            self.outputs.remember()
        except CompanionError as error:
            return [f"This output will not be remembered. {error}"]
        return []

    def run(
        self, watch: Callable[[list[str]], None], poll: Callable[[], None], *, paused: bool = False
    ) -> None:
        """Play to the end or until stopped.

        `watch` gets the new notices after each beat and some ten times a second, when there is
        time to draw. `poll` is called every 20 ms or sooner to pass on commands: keep it quick.
        """
        jam, pacer = self.jam, self.jam.transport.pacer

        def on_waking() -> None:
            jam.poll()
            if self._sound and (news := self._sound.follow(jam.transport)):
                jam.tell(news)
            poll()

        try:
            if jam.instrument:
                jam.instrument.start(jam.recording.recorder if jam.recording else None)
                pacer.longest_sleep = POLL_SECONDS
            if jam.leader:
                pacer.longest_sleep = CLOCK_POLL_SECONDS
            pacer.on_waking = on_waking
            gc.freeze()  # a full collection would go through the whole song, for some 20 ms
            jam.transport.run(lambda _: watch(jam.tend()), paused=paused)
        finally:
            gc.unfreeze()
            jam.finish()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """End the player's notes, and drop whatever they play inside the block."""
        instrument = self.jam.instrument
        if instrument:
            instrument.let_go()
        yield
        if instrument:
            instrument.source.receive()

    def save(self) -> list[str]:
        """Finish the recording's file. Gives notices of what was recorded and kept."""
        notices = []
        if recording := self.jam.recording:
            recording.close()
            notes = self._instrument.notes_recorded if self._instrument else None
            yours = "" if notes is None else f", with {counted(notes, 'note')} of yours"
            notices.append(printable(f"Recorded {recording.path}{yours}."))
        return [*notices, *self.jam.takes.outcomes]

    def review(self) -> list[str]:
        """Give a teacher's words on the saved take, if the player played in it."""
        if not (self.jam.recording and self._instrument and self._instrument.notes_recorded):
            return []
        try:
            return review_lines(review_file(self.jam.recording.path))
        except NoTakeError:  # only pads were played
            return []

    def close(self) -> None:
        """Let go of the input ports."""
        self._ports.close()

    def _start_sound(self, stack: ExitStack, clock: Clock) -> None:
        from companion.playback.song_sound import SongSound

        transport = self.jam.transport
        sound = SongSound(transport.settings.cues, self.outputs.latency, clock.now)
        stack.enter_context(closing(sound))
        self.notices += sound.notices
        try:
            sound.start()
            sound.follow(transport)
            self._sound = sound
        except NoAudioDeviceError:
            names = listed(part.name for part in transport.song.recorded)
            self.notices.append(f"There is no audio device, so you do not hear {names}.")

    def _connect(self, source: PortInput) -> None:
        transport, way = self.jam.transport, self.outputs.input_route
        leads_back = isinstance(way.target, Port) and way.target.device == source.port.device
        thru = None if leads_back else way.route()
        self._instrument = PlayerInput(
            source, transport.settings.cues.parts, transport.path, thru, self.outputs.latency
        )
        self.jam.listen_to(self._instrument)
        heard = f"sounds on {way.output.name}" if way.output else "is not heard"
        if leads_back:
            heard = "is not sent back to itself: use its own sound, or ‹route› input=NAME"
        self.greeting += " " + printable(f"{source.name} {heard}.")


def plan_of(jam: Jam) -> JamPlan:
    """Return the plan that would start a jam again where it is heading, as it is steered."""
    transport, form = jam.transport, jam.steering.newest.form
    bar, wanted = form.bar_at(jam.steering.heading), transport.wanted
    written = transport.song.tempo_at(form.bar_lines[bar]).bpm
    return JamPlan(
        start=bar,
        loop=jam.steering.looped_bars,
        muted=tuple(sorted(wanted.muted)),
        count_in=transport.count_in,
        tempo=None if wanted.speed == 1 else written * wanted.speed,
        transposition=wanted.transposition,
        practice=jam.steering.practice,
        interplay=jam.steering.interplay,
        passes=transport.passes,
    )


def _set_up(take: Take, outputs: Outputs, plan: JamPlan, clock: Clock) -> Jam:
    transport = Transport(take.cues, Mixer(outputs.devices, outputs.routes_of, clock.now), clock)
    followers = [] if plan.leader else outputs.clock_routes(plan.clock)
    if plan.clock and not followers:
        raise CompanionError(
            "‹clock› needs a MIDI port to send it to.\n"
            "Add ‹port› NAME or ‹virtual›, or ‹route› clock=NAME for the clock alone."
        )
    transport.midi_clock = MidiClock([transport.mixer.delays.entrance(way) for way in followers])
    transport.is_on_cable = any(isinstance(way.target, Port) for way in outputs.routes)
    transport.count_in, transport.passes = plan.count_in, plan.passes
    transport.loop = take.form.span(plan.loop) if plan.loop else None
    transport.go_to(take.form.bar_lines[plan.start])
    steering = Steering(transport, take)
    steering.mute_or_unmute(*plan.muted)
    steering.transpose(plan.transposition)
    if plan.tempo:
        steering.set_tempo(plan.tempo)
    steering.practice, steering.interplay = plan.practice, plan.interplay
    return Jam(steering, clock.now)

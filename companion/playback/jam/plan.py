"""What playing was asked for, checked against the song before anything is opened or changed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from companion.playback.destination import OutputRequest
from companion.playback.jam.form import WHOLE_SONG
from companion.playback.jam.recording import check_recording_path
from companion.playback.jam.steering import Interplay, Practice
from companion.playback.jam.takes import Take
from companion.playback.routing import check_parts
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.storage.files import read_file
from generators.music.errors import CompanionError
from midi_out.parts import find_among
from midi_out.ports import devices
from midi_out.ports.names import Port, find_port
from midi_out.smf.chunks import LARGEST_FILE, is_midi


@dataclass(frozen=True)
class PlayOptions:
    """How to play a song, as the user gave it: sections, parts and ports by their typed names."""

    hook: bool = False
    start: str | None = None
    loop: str | None = None
    mute: tuple[str, ...] = ()
    count_in: int = 0
    faster: int | None = None
    modulate: int | None = None
    clock: bool = False
    controller: str | None = None
    record: Path | None = None
    follow: str | None = None
    steady: bool = False
    trade: int | None = None
    left_hand: int | None = None

    @property
    def needs_live_sound(self) -> bool:
        """Whether a WAV file would be no use."""
        return bool(self.clock or self.controller or self.record or self.follow)

    @property
    def steers(self) -> bool:
        """Whether it asks for more than the song once through."""
        return replace(self, hook=False, mute=(), steady=False) != PlayOptions()


@dataclass(frozen=True)
class JamPlan:
    """How the jam is to begin. All of it has been checked against the song."""

    start: int = 0
    """A bar, from 0."""
    loop: range | None = None
    muted: tuple[str, ...] = ()
    count_in: int = 0
    tempo: float | None = None
    """For a MIDI file. A game's song is composed at its tempo."""
    transposition: int = 0
    practice: Practice = field(default_factory=Practice)
    interplay: Interplay = field(default_factory=Interplay)
    passes: int = 0
    """How often the loop has gone round already."""
    clock: bool = False
    input: Port | None = None
    record: Path | None = None
    leader: Port | None = None
    """The input whose MIDI clock is followed."""
    at_once: bool = False
    """Whether to start without waiting for a DAW to connect to a virtual port."""


def prepare(
    path: Path, flags: SongFlags, options: PlayOptions, request: OutputRequest
) -> tuple[Source, Take, JamPlan]:
    """Read and compose a song, and check every name in the options against it. Nothing is kept."""
    tempo = flags.tempo if flags.tempo and _is_midi_file(path) else None
    arranging = replace(flags, keep=False, tempo=None if tempo else flags.tempo)
    source = Source.open(path, arranging)
    take = Take.of(source, arranging, options.hook)
    find_among(take.cues.parts, request.wiring.parts)
    check_parts(request.routes, take.cues.parts)
    plan = replace(plan_for(options, take), tempo=tempo)
    if plan.record:
        check_recording_path(plan.record, source.inputs)
    return source, take, plan


def plan_for(options: PlayOptions, take: Take) -> JamPlan:
    """Check the options against a take, and find the bars and ports that they name."""
    form, practice = take.form, Practice(options.faster or 0, options.modulate or 0)
    start = None if options.start is None else form.find(options.start).start
    loop = None if options.loop is None else form.find(options.loop)
    if loop is None and (options.hook or practice):
        loop = form.find(WHOLE_SONG)
    if loop and start is not None and start >= loop.stop:
        raise CompanionError(
            f"From '{options.start}' the song never comes to '{options.loop}'. "
            "Start earlier, or leave ‹from› out."
        )
    led = {"count-in": options.count_in, "faster": options.faster, "clock": options.clock}
    if options.follow is not None and (clash := next(filter(led.get, led), None)):
        raise CompanionError(
            f"With ‹follow›, the other device starts the song and sets its tempo. "
            f"Leave ‹{clash}› out."
        )
    interplay = Interplay(options.steady, options.trade or 0, options.left_hand or 0)
    interplay.check(take)
    if interplay.left_hand and options.controller is None:
        raise CompanionError("‹left-hand› listens to your keyboard. Name that with ‹input› PORT.")
    return JamPlan(
        start=(loop.start if loop else 0) if start is None else start,
        loop=loop,
        muted=tuple(find_among(take.cues.parts, options.mute)),
        count_in=options.count_in,
        practice=practice,
        interplay=interplay,
        clock=options.clock,
        input=input_called(options.controller),
        leader=input_called(options.follow),
        record=options.record,
        at_once=options.hook and not options.clock,
    )


def input_called(name: str | None) -> Port | None:
    """Look up a MIDI input by the name that the user gave, if they gave one."""
    return None if name is None else find_port(name, devices.survey(inputs=True).ports, inputs=True)


def _is_midi_file(path: Path) -> bool:
    """Tell a MIDI file, which can be played at another tempo but not arranged at one."""
    return path.is_file() and is_midi(read_file(path, LARGEST_FILE, "a MIDI file or a game record"))

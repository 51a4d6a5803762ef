"""What `companion play` was asked for, checked against the song before anything is changed."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from companion.playback.cables import check_parts
from companion.playback.destination import Request, open_studio
from companion.playback.jam.form import WHOLE_SONG
from companion.playback.jam.steering import Practice
from companion.playback.jam.takes import Take
from companion.playback.jam.tape import check_tape
from companion.playback.wav_fallback import write_instead
from companion.songs.options import SongFlags
from companion.songs.sources import Source
from companion.storage.outputs import file_name
from companion.terminal import say, warn
from companion.terminal.jam import session
from companion.terminal.jam.session import Plan
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.typed_text import printable
from midi_out.files import read_file
from midi_out.live.pacing import SystemClock
from midi_out.parts import find_among
from midi_out.ports import devices
from midi_out.ports.names import find_port
from midi_out.smf.chunks import LARGEST_FILE, is_midi


@dataclass(frozen=True)
class Wishes:
    """The flags, as they were typed."""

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


def grant(wishes: Wishes, path: Path, flags: SongFlags, request: Request) -> None:
    tempo = flags.tempo if flags.tempo and _is_midi_file(path) else None
    arranging = replace(flags, keep=False, tempo=None if tempo else flags.tempo)
    source = Source.open(path, arranging)
    take = Take.of(source, arranging, wishes.hook)
    find_among(take.cues.parts, request.wiring.parts)
    check_parts(request.cables, take.cues.parts)
    plan = replace(planned(wishes, take), tempo=tempo)
    if plan.record:
        check_tape(plan.record, source.inputs)
    if flags.keep:
        source.kept_record()  # a MIDI file refuses
    for notice in source.notices:
        warn(notice)

    def keep() -> None:
        if flags.keep:
            source.kept_record().save()
            say(printable(f"Kept the options and chords in {path}, where you can edit them."))

    with closing(open_studio(request, say)) as studio:
        if studio.plugs:
            session.run(session.set_up(take, studio, plan, SystemClock()), studio, plan, keep)
            return
        _check_that_a_file_will_do(wishes, tempo)
        keep()
        name = (file_name(path.stem) or "song") + ("-hook" if wishes.hook else "")
        song = source.hook_performance() if wishes.hook else source.performance()
        write_instead(_without(song, plan), studio, Path(f"{name}.wav"), request.soundfont)


def planned(wishes: Wishes, take: Take) -> Plan:
    form, practice = take.form, Practice(wishes.faster or 0, wishes.modulate or 0)
    start = None if wishes.start is None else form.find(wishes.start).start
    loop = None if wishes.loop is None else form.find(wishes.loop)
    if loop is None and (wishes.hook or practice):
        loop = form.find(WHOLE_SONG)
    if loop and start is not None and start >= loop.stop:
        raise CompanionError(
            f"From '{wishes.start}' the song never comes to '{wishes.loop}'. "
            "Start earlier, or leave --from out."
        )
    controller = None
    if wishes.controller is not None:
        controller = find_port(wishes.controller, devices.survey(inputs=True).ports, inputs=True)
    return Plan(
        start=(loop.start if loop else 0) if start is None else start,
        loop=loop,
        muted=tuple(find_among(take.cues.parts, wishes.mute)),
        count_in=wishes.count_in,
        practice=practice,
        clock=wishes.clock,
        input=controller,
        record=wishes.record,
        at_once=wishes.hook and not wishes.clock,
    )


def _is_midi_file(path: Path) -> bool:
    """It cannot be arranged at another tempo, but it can be played at one."""
    return path.is_file() and is_midi(read_file(path, LARGEST_FILE, "a MIDI file or a game record"))


def _check_that_a_file_will_do(wishes: Wishes, tempo: float | None) -> None:
    if wishes.clock or wishes.controller or wishes.record:
        raise CompanionError(
            "There is no audio device or synth port to play on, and --clock, --input and --record "
            "need one.\nName a port with --port. 'companion ports' has advice."
        )
    if tempo or replace(wishes, hook=False, mute=()) != Wishes():
        warn("Only live sound can be steered. The file holds the song once, as it is written.")


def _without(song: Performance, plan: Plan) -> Performance:
    return replace(song, tracks=tuple(t for t in song.tracks if t.name not in plan.muted))

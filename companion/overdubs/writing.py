"""An overdub from end to end: the demo is opened, the part is made, and the new file is written."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from companion.demos.opening import OpenedDemo, open_demo
from companion.overdubs.options import lead_sheet, melody_file, with_melody
from companion.overdubs.request import OverdubRequest, part_only, part_performance, with_demo
from companion.storage.files import write_file
from companion.storage.outputs import check_outputs
from companion.wording import counted
from generators.analysis.corrections import Corrections
from generators.music.errors import CompanionError
from generators.overdub.demo import Demo
from generators.overdub.directive import Effect, Instrument
from generators.overdub.lead_sheet import LOOP_BARS
from midi_out.audio import SOUND_NAMES, WRITTEN_SUFFIXES, Progress, is_recording, stage
from midi_out.smf import WRITTEN_MIDI_SUFFIXES
from midi_out.synth import RATE
from midi_out.synth.soundfonts import choose_soundfont

if TYPE_CHECKING:
    from companion.demos.sound import DemoSound, Stream


_ON_THE_SOUND = {
    Effect.OVERDRIVEN: "overdrive",
    Effect.LAGGED: "echoes in tempo and reverb",
    Effect.OTHERWORLDLY: "tremolo, chorus and sweeps of pan",
}
_OPENING = 0.25
"""Of the work of writing sound: the share that the analysis takes."""


class Written(NamedTuple):
    demo: Demo
    sentence: str
    """What was done."""
    notices: tuple[str, ...]
    """What could not be done as it was asked for."""
    what: str
    """What the file holds, such as "the part alone"."""
    warnings: tuple[str, ...] = ()
    """What had to be mended in the demo, or cannot be relied on."""


class PartSound(NamedTuple):
    sentence: str
    notices: tuple[str, ...]
    what: str
    sound: DemoSound


def write_overdub(
    path: Path,
    output: Path,
    request: OverdubRequest,
    alone: bool,
    corrections: Corrections,
    melody: str | None = None,
    progress: Progress | None = None,
) -> Written:
    """Make a part for a MIDI file or a recording, and write it as MIDI or as sound.

    `melody` is a recording's tune: typed notes, or the name of a file of them or of a voice.
    """
    _check_files(output, path, melody)
    if melody is not None and not is_recording(path):
        raise CompanionError(
            "‹melody› gives a recording its tune. A MIDI demo has its own: name its ‹melody-track›."
        )
    share = 1 if output.suffix.lower() in WRITTEN_MIDI_SUFFIXES else _OPENING
    opened = open_demo(path, corrections, stage(progress, 0, share))
    if melody is not None and opened.measured:
        demo = with_melody(opened.demo, melody, opened.measured.recording.seconds)
        opened = replace(opened, demo=demo)
    return write_part(opened, output, request, alone, stage(progress, share, 1))


def write_part(
    opened: OpenedDemo,
    output: Path,
    request: OverdubRequest,
    alone: bool,
    progress: Progress | None = None,
) -> Written:
    """The same for a demo that is open already."""
    demo = opened.demo
    if output.suffix.lower() not in WRITTEN_MIDI_SUFFIXES:
        part = part_sound(opened, request, choose_soundfont(), alone=alone)
        _write_sound(output, part.sound.blocks(progress), demo)
        return Written(demo, part.sentence, part.notices, part.what, opened.warnings)
    made = request.make(demo, alone=alone or not opened.file)
    if opened.file and not alone:
        write_file(output, with_demo(opened.file, made))
        what = "the demo with the part"
    else:
        write_file(output, part_only(demo, made))
        what = "the part alone" + (", with the recording's tempo map" if opened.measured else "")
    return Written(demo, made.sentence, made.notices, what, opened.warnings)


def part_sound(
    opened: OpenedDemo, request: OverdubRequest, soundfont: Path | None = None, *, alone: bool
) -> PartSound:
    """Make a part that is to be heard. On a recording, `alter` treats the sound itself."""
    from companion.demos.sound import altered_sound, overdub_sound

    directive = request.directive
    effects = [_ON_THE_SOUND[effect] for effect in directive.effects if effect in _ON_THE_SOUND]
    if not (opened.measured and directive.instrument is Instrument.ALTER and effects):
        made = request.make(opened.demo, alone=alone or not opened.file)
        kind = "recording" if opened.measured else "demo"
        return PartSound(
            made.sentence,
            made.notices,
            "the part alone" if alone else f"the {kind} with the part",
            overdub_sound(opened, made, soundfont, alone=alone),
        )
    if request.track is not None:
        raise CompanionError(f"{opened.path} is a recording, and has no tracks. Leave ‹track› out.")
    ticks = request.ticks_in(opened.demo)
    dose = "a light dose of " if Effect.CLEAN in directive.effects else ""
    return PartSound(
        request.in_bars(f"The recording itself gets {dose}{', with '.join(effects)}."),
        (),
        "the altered bars alone" if alone and request.bars else "the altered recording",
        altered_sound(opened, directive, ticks, alone=alone),
    )


def write_for_chart(
    output: Path,
    request: OverdubRequest,
    corrections: Corrections,
    melody: str | None,
    start: float,
    progress: Progress | None = None,
) -> Written:
    """Write the part alone for a song that is only described. It waits `start` seconds."""
    _check_files(output, None, melody)
    if (
        corrections.first_bar
        or corrections.drums
        or corrections.offbeat
        or corrections.tempo_factor != 1
    ):
        raise CompanionError(
            "‹first-bar›, ‹drums›, ‹offbeat› and half or double ‹tempo› correct a demo. "
            "Name its file, or leave them out."
        )
    said = corrections
    sheet = lead_sheet(said.key, said.tempo, said.meter, said.chart, melody, said.melody_track)
    made = request.make(demo := sheet.demo(), alone=True)
    if output.suffix.lower() in WRITTEN_MIDI_SUFFIXES:
        write_file(output, part_only(demo, made, start))
    else:
        from midi_out.synth.render import rendered

        part = part_performance(demo, made, start)
        _write_sound(output, rendered(part, choose_soundfont(), progress), demo)
    what = f"a loop of {LOOP_BARS} bars" if sheet.is_loop else counted(len(demo.bars), "bar")
    return Written(demo, made.sentence, made.notices, f"{what} at {sheet.tempo:g} bpm")


def _write_sound(output: Path, sound: Stream, demo: Demo) -> None:
    from companion.storage.sound_files import write_audio

    write_audio(output, sound, RATE, {"title": demo.performance.title})


def _check_files(output: Path, demo: Path | None, melody: str | None) -> None:
    check_outputs([output], filter(None, [demo, melody_file(melody or "")]))
    if output.suffix.lower() not in (*WRITTEN_MIDI_SUFFIXES, *WRITTEN_SUFFIXES):
        raise CompanionError(
            f"An overdub is MIDI or sound, so {output} has to end in .mid, {SOUND_NAMES}."
        )

"""`companion analyze`"""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import click

from companion.cli.demo_options import demo_options
from companion.cli.parsed_option import PATH
from companion.demos.choices import DemoChoices, choices_path
from companion.demos.opening import OpenedDemo, open_demo
from companion.storage.locks import locked
from companion.storage.outputs import check_outputs
from companion.terminal import say, warn
from companion.terminal.analysis import as_text
from companion.terminal.playback.speakers import needing_speakers
from companion.terminal.progress import progress_bar
from companion.wording import listed
from generators.analysis.corrections import NO_CORRECTIONS, Corrections
from generators.analysis.report import as_json, caveat
from midi_out.audio import check_sound_name
from midi_out.synth import RATE

_PLAY = "play"


@click.command()
@click.argument("path", metavar="DEMO", type=PATH, required=False)
@demo_options
@click.option(
    "--check",
    metavar="[OUT.mp3]",
    is_flag=False,
    flag_value=_PLAY,
    help="Play the demo with a click and the chords on top, or write that to a sound file.",
)
@click.option("--keep", is_flag=True, help="Keep these corrections, for every command.")
@click.option("--forget", is_flag=True, help="Forget the corrections that are kept with the demo.")
@click.option("--json", "wants_json", is_flag=True, help="Print it as JSON, for other programs.")
def analyze(
    path: Path | None,
    corrections: Corrections,
    check: str | None,
    keep: bool,
    forget: bool,
    wants_json: bool,
) -> None:
    """Find the beats, key and chords of a recording or a MIDI file.

    A melody without accompaniment, played or hummed, gets chords that suit it.

    \b
    Examples:
      companion analyze memo.m4a --check
      companion analyze memo.m4a --tempo half --first-bar 0:04.2 --keep
      companion analyze demo.mid --key Em --melody-track flute
    """
    if path is None:
        if check in (None, _PLAY):
            raise click.UsageError("Missing argument 'DEMO'.")
        path, check = Path(str(check)), _PLAY  # as in `analyze --check memo.m4a`
    output = None if check in (None, _PLAY) else Path(str(check))
    if output:
        check_outputs([output], [path])
        check_sound_name(output)
    with progress_bar("Analyzing") as progress:
        opened = open_demo(path, corrections, progress, choices=DemoChoices() if forget else None)
    if keep or forget:
        warn(_keep(path, corrections if keep else NO_CORRECTIONS, afresh=forget))
    found, timed = opened.demo.heard, opened.demo.timed
    warn(*opened.warnings)
    if not opened.corrections.chart and (doubt := caveat(found)):
        warn(f"{path} {doubt}. --key and --chords set them.")
    if wants_json:
        click.echo(json.dumps(as_json(found, timed), indent=2))
    else:
        say(as_text(found, timed, shutil.get_terminal_size().columns))
    if check is not None:
        _check(opened, output)


def _keep(path: Path, corrections: Corrections, *, afresh: bool) -> str:
    with locked(choices_path(path)):
        before = DemoChoices.of(path)
        choices = (before.forgotten() if afresh else before).with_flags(corrections)
        if choices != before:
            choices.save(choices_path(path))
    if not choices.corrected:
        return f"No corrections are kept with {path}."
    return f"Kept with {path}, for every command: {listed(choices.corrected)}."


def _check(opened: OpenedDemo, output: Path | None) -> None:
    """What is said goes to standard error, so that JSON stays JSON."""
    from companion.demos.sound import check_sound
    from companion.storage.sound_files import write_audio
    from midi_out.audio.speakers import play_blocks

    what = "the demo with a click, higher on each bar, and the chords"
    if output:
        with progress_bar("Mixing") as progress:
            write_audio(output, check_sound(opened).blocks(progress), RATE)
        warn(f"Wrote {output}: {what}.")
    else:
        warn(f"Playing {what}. Ctrl-C stops.")
        with suppress(KeyboardInterrupt), needing_speakers("write a file with --check check.mp3"):
            play_blocks(check_sound(opened).blocks(), RATE)

"""FluidSynth with a SoundFont, in place of the built-in synth. It is driven through pipes alone."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from generators.music import messages
from generators.music.errors import CompanionError
from generators.music.messages import is_for_a_channel, is_reset, letting_go
from generators.music.performance import Performance
from midi_out.live.output import Output
from midi_out.smf.write import midi_bytes
from midi_out.synth import RATE
from midi_out.synth.levels import Trim
from midi_out.synth.process import READY, SynthProcess
from midi_out.synth.soundfont_file import copy_for, damaged, read_presets
from midi_out.synth.soundfonts import fluidsynth, synth_name

FILE_GAIN = 1.1
"""About as loud as the built-in synth."""
LIVE_GAIN = 0.6
"""Lower, since no limiter follows."""
RING_OUT_MILLISECONDS = 900
_LOAD_FAILURES = ("Failed to load SoundFont", "Failed to load the SoundFont", "not a SoundFont")
_ONLY_SAMPLES_IN_USE = ("-o", "synth.dynamic-sample-loading=1")
"""It loads an instrument when that is chosen. Live, this would hold up the first notes."""
_RAW_FLOATS = ("-F", "-", "-T", "raw", "-O", "float", "-E", "little", "-r", str(RATE), "-z", "4096")
"""Left to itself, it writes 64 frames at a time, and spends a fifth of its time on that."""
_DRIVERS = {
    "win32": ("wasapi", "dsound"),
    "darwin": ("coreaudio", "portaudio"),
}.get(sys.platform, ("pulseaudio", "alsa", "jack"))
_INSTALL = {
    "win32": "from fluidsynth.org, and add its bin folder to PATH",
    "darwin": "with `brew install fluid-synth`",
}.get(sys.platform, "with your package manager (`sudo apt install fluidsynth`)")


def open_live(soundfont: Path) -> Output | None:
    """None if no audio driver works."""
    read_presets(soundfont)  # given a bad file, FluidSynth would play another, or nothing
    program, *options = [*_command(LIVE_GAIN), str(soundfont.absolute())]
    variables = {"JACK_NO_START_SERVER": "1"}
    # Built without readline, as on Windows, its shell takes the end of input for an empty line.
    farewell = b"".join(map(shell_line, letting_go())) + b"sleep %d\nquit\n" % RING_OUT_MILLISECONDS
    trim = Trim(soundfont)

    def encode(message: bytes) -> bytes:
        return b"".join(map(shell_line, trim(message)))

    for driver in _DRIVERS:
        command = [program, "-a", driver, "-j", "-z", "256", "-c", "4", *options]
        synth = SynthProcess(synth_name(soundfont), command, variables, encode, farewell)
        started = synth.started(f"echo {READY}\n".encode())
        if _failed_to_load(synth.said):
            synth.abandon()
            raise damaged(soundfont)
        if started:
            return synth
    return None


@contextmanager
def rendering(performance: Performance, soundfont: Path) -> Iterator[Callable[[int], bytes]]:
    """Give a function that reads a performance's sound: stereo floats, fewer at the end."""
    performance = Trim(soundfont).applied_to(performance)
    with tempfile.TemporaryDirectory() as folder:
        song, log = Path(folder, "song.mid"), Path(folder, "log")
        song.write_bytes(midi_bytes(performance))
        font = _quick_to_load(soundfont, performance, Path(folder))
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                [*_command(FILE_GAIN), "-i", *_RAW_FLOATS, *_ONLY_SAMPLES_IN_USE, font, song],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as process,
        ):

            def read(size: int) -> bytes:
                assert process.stdout
                sound = process.stdout.read(size)
                said = log.read_text(errors="replace").strip()
                if _failed_to_load(said):
                    raise damaged(soundfont)
                if len(sound) < size and process.wait():
                    reason = said.splitlines()[-1] if said else "it gave no reason"
                    raise CompanionError(
                        f"FluidSynth stopped ({reason}). ‹synth› uses the built-in synth."
                    )
                return sound

            try:
                yield read
            finally:
                process.kill()


def shell_line(message: bytes) -> bytes:
    """A message as a command of FluidSynth's shell. Empty if there is none for it."""
    if not is_for_a_channel(message):
        return b"reset\n" if is_reset(message) else b""
    channel, kind = message[0] & 0x0F, messages.kind_of(message)
    if messages.starts_note(message):
        return b"noteon %d %d %d\n" % (channel, *message[1:])
    if messages.ends_note(message):
        return b"noteoff %d %d\n" % (channel, message[1])
    if kind == messages.CONTROL:
        return b"cc %d %d %d\n" % (channel, *message[1:])
    if kind == messages.PROGRAM:
        return b"prog %d %d\n" % (channel, message[1])
    if kind == messages.BEND:
        return b"pitch_bend %d %d\n" % (channel, message[2] << 7 | message[1])
    return b""


def _quick_to_load(soundfont: Path, performance: Performance, folder: Path) -> Path:
    """Give a SoundFont that sounds the same in a performance of one track.

    FluidSynth unpacks all of a compressed instrument before it plays, and always the piano. With
    MuseScore's that takes over a second, and a song sounds a fifth of those samples at most.
    """
    smaller = copy_for(soundfont, performance.tracks[0].events)
    if smaller is None:
        return soundfont.absolute()
    (folder / "played.sf3").write_bytes(smaller)
    return folder / "played.sf3"


def _command(gain: float) -> list[str]:
    program = fluidsynth()
    if program is None:
        raise CompanionError(
            f"‹soundfont› needs the program FluidSynth. Install it {_INSTALL},\n"
            "or leave ‹soundfont› out to use the built-in synth."
        )
    return [program, "-n", "-q", "-g", str(gain)]


def _failed_to_load(said: str) -> bool:
    return any(words in said for words in _LOAD_FAILURES)

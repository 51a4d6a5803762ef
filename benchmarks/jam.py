"""How well `companion play` keeps time with its display running, beside a bare mido loop.

    python benchmarks/jam.py [--seconds 180]

It needs Linux, jackd and JACK-Client, and takes four times the song's length. Each player sends
to the same probe, which times a message by the JACK cycle that brings it, so every error includes
up to one period. An error is the distance from where a message belongs, less the player's median.
Exits with status 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

import mido
from jack_rig import KEYBOARD, PORT, Probe, Terminal, probing
from timing import COMPANION, Command

from generators.music.messages import starts_note
from midi_out.live.midi_clock import PULSE, PULSES_A_QUARTER, START
from midi_out.synth.player import PERIOD_MILLISECONDS, PERIODS

SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
TEMPO = 120
MIDI_PERIOD, AUDIO_PERIOD = 128, 256
MOST_BEYOND_BARE, MOST_DRIFT = 1.0, 2.0
"""Milliseconds."""
MOST_CPU = 0.1
SECONDS_A_TAKE = 4
OFFER = b"Enter to let it go"
"""At the end of a song, `play` offers to keep the player's last phrase."""
LOST_AFTER = 0.2
"""Seconds. What comes later is the next note like it, and this one was dropped."""
CARD_BUFFER = PERIOD_MILLISECONDS * PERIODS / 1000
"""A sound card that gets nothing for this long drops out."""

BARE_LOOP = f"""
import sys, time, mido
port = mido.Backend("mido.backends.rtmidi/UNIX_JACK").open_output("{PORT}")
file = mido.MidiFile(sys.argv[1])
file.merged_track  # or the first notes would wait for it
time.sleep(0.2)
for message in file.play():
    port.send(message)
time.sleep(0.2)
"""


@dataclass(frozen=True)
class Timing:
    offsets: Sequence[float]
    """Milliseconds from where each message belongs to where it came, in order."""
    missing: int
    cpu: float

    @property
    def errors(self) -> list[float]:
        usual = median(self.offsets)
        return [abs(offset - usual) for offset in self.offsets]

    @property
    def p95(self) -> float:
        return quantiles(self.errors, n=20)[-1]

    @property
    def drift(self) -> float:
        tenth = len(self.offsets) // 10
        return median(self.offsets[-tenth:]) - median(self.offsets[:tenth])

    def __str__(self) -> str:
        return (
            f"p95 {self.p95:5.2f} ms  worst {max(self.errors):6.1f} ms  drift {self.drift:+5.2f} ms"
            f"  CPU {self.cpu:5.1%}  missing {self.missing}/{len(self.offsets) + self.missing}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=180, help="the song's length, from 20")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["COMPANION_HOME"] = name
        record, file = folder / "song.txt", folder / "song.mid"
        record.write_text(f"{SHEET}tempo: {TEMPO}\nlength: {seconds}\n")
        subprocess.run([*COMPANION, "export", record, "-o", file], check=True)
        seconds = mido.MidiFile(file).length
        play = (*COMPANION, "play", record)
        with probing(MIDI_PERIOD) as probe:
            bare = _notes(probe, (sys.executable, "-c", BARE_LOOP, file), file, seconds)
            print(f"bare mido loop       {bare}")
            stalls = _gaps(probe.cycles)
            ours = _notes(probe, (*play, "--port", PORT), file, seconds)
            print(f"play, with the stand {ours}")
            studio = ("--clock", "--input", KEYBOARD, "--record", folder / "take.mid")
            jam = _pulses(probe, (*play, "--port", PORT, *studio), seconds)
            print(f"clock, in a jam      {jam}")
            print(f"  (with --input and --record, and another take every {SECONDS_A_TAKE} s)")
        with probing(AUDIO_PERIOD) as probe:
            cycles, silent = _synth_blocks(probe, (*play, "--synth"), seconds, folder)
    longest = max(later - earlier for earlier, later in pairwise(cycles))
    print(
        f"built-in synth       {_gaps(cycles)} gaps over the card's {CARD_BUFFER * 1000:.0f} ms "
        f"(longest {longest * 1000:.1f} ms), {silent} silent blocks of {len(cycles)}\n"
        f"  (under the bare loop, with no synth at all, the machine made {stalls} such gaps)"
    )
    targets = {
        "p95": max(ours.p95, jam.p95) <= bare.p95 + MOST_BEYOND_BARE,
        "drift": max(abs(ours.drift), abs(jam.drift)) < MOST_DRIFT,
        "CPU": max(ours.cpu, jam.cpu) < MOST_CPU,
        "every message": ours.missing == jam.missing == 0,
        "no drop-outs": _gaps(cycles) == silent == 0,
    }
    if missed := [target for target, is_met in targets.items() if not is_met]:
        sys.exit(f"Missed: {', '.join(missed)}.")


def _notes(probe: Probe, command: Command, file: Path, seconds: float) -> Timing:
    return note_timing(probe, file, play_through(probe, command, seconds))


def note_timing(probe: Probe, file: Path, cpu: float) -> Timing:
    """Compare the notes that the probe got with those of the file."""
    came: defaultdict[bytes, deque[float]] = defaultdict(deque)
    for arrived, message in probe.messages:
        came[message].append(arrived)
    due, now = [], 0.0
    for written in mido.MidiFile(file):
        now += written.time
        if not written.is_meta and starts_note(message := bytes(written.bytes())):
            due.append((now, message))
    began = came[due[0][1]][0] - due[0][0]
    offsets = []
    for when, message in due:
        while came[message] and came[message][0] - began - when < -LOST_AFTER:
            came[message].popleft()  # an earlier one, which came too late to count
        if came[message] and came[message][0] - began - when < LOST_AFTER:
            offsets.append((came[message].popleft() - began - when) * 1000)
    return Timing(offsets, len(due) - len(offsets), cpu)


def _pulses(probe: Probe, command: Command, seconds: float) -> Timing:
    """Another take has other notes, but the clock's pulses stay where they belong."""
    cpu = play_through(probe, command, seconds, each_while=lambda terminal: terminal.press("t"))
    started = [message for _, message in probe.messages].index(START)
    came = [arrived for arrived, message in probe.messages[started:] if message == PULSE]
    step = 60 / TEMPO / PULSES_A_QUARTER
    offsets = [(arrived - number * step) * 1000 for number, arrived in enumerate(came)]
    return Timing(offsets, round(seconds / step) - len(came), cpu)


def play_through(
    probe: Probe,
    command: Command,
    seconds: float,
    each_while: Callable[[Terminal], None] = lambda _: None,
) -> float:
    """Play the song through. Gives the share of one core that it took once it had started."""
    probe.messages.clear()
    terminal = Terminal(command)
    while not probe.messages:
        terminal.check()
        time.sleep(0.05)
    began, before = time.perf_counter(), terminal.cpu_seconds
    for _ in range(int(seconds - 1) // SECONDS_A_TAKE):
        each_while(terminal)
        time.sleep(SECONDS_A_TAKE)
    share = (terminal.cpu_seconds - before) / (time.perf_counter() - began)
    while terminal.process.poll() is None and OFFER not in terminal.shown:
        time.sleep(0.1)
    if OFFER in terminal.shown:
        terminal.press("\n")
    terminal.wait()
    if "play" in command and b"Chord" not in terminal.shown:
        sys.exit("The music stand was not drawn.")
    if "--clock" in command and b"take 2" not in terminal.shown:
        sys.exit("No other take came.")
    return share


def _synth_blocks(
    probe: Probe, command: Command, seconds: float, folder: Path
) -> tuple[list[float], int]:
    """When each block of the song's sound came, and how many of them were silent."""
    # No card and no sound server, even on a machine that has them, so that it plays to JACK.
    (folder / "alsa.conf").touch()
    os.environ.update(ALSA_CONFIG_PATH=str(folder / "alsa.conf"), PULSE_SERVER=f"unix:{folder}/no")
    terminal = Terminal(command)
    while b"Chord" not in terminal.shown:
        terminal.check()
        time.sleep(0.05)
    began = time.perf_counter()
    probe.client.connect(probe.client.get_ports("Companion", is_output=True)[0], probe.ear)
    terminal.wait()
    heard = [
        (when, is_silent)
        for when, is_silent in zip(probe.cycles, probe.is_silent, strict=False)
        if began + 1 < when < began + seconds - 1
    ]
    return [when for when, _ in heard], sum(is_silent for _, is_silent in heard)


def _gaps(cycles: Sequence[float]) -> int:
    return sum(later - earlier > CARD_BUFFER for earlier, later in pairwise(list(cycles)))


if __name__ == "__main__":
    main()

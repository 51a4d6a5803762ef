"""How closely `companion play --follow` keeps to a leader's MIDI clock, with its stand drawn.

    python benchmarks/follow.py

It needs Linux, jackd and JACK-Client, and takes a minute. The leader and the receiver use the
JACK-Client package, and time everything in JACK's frames. An error is the distance of a note from
where its pulse belongs, jitter apart, with nothing taken off. Exits with status 1 if the target
is missed.
"""

from __future__ import annotations

import os
import signal
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import mido
from jack_leader import START, STOP, JackLeader, Script
from jack_rig import Terminal
from jack_server import RATE, JackServer
from timing import COMPANION

PERIOD = 128
TARGET = 5.0
"""Milliseconds, at the 95th percentile."""
JITTER = 0.002
PULSES_A_NOTE = 6
JUMPS = (120, 160, 90, 140, 70, 180)
BEATS_A_TEMPO, BEATS_TO_SETTLE = 6, 2


def main() -> None:
    worst = 0.0
    with tempfile.TemporaryDirectory() as name, closing(JackServer(PERIOD)) as server:
        os.environ.update(server.variables, COMPANION_HOME=name)
        _write_sixteenths(file := Path(name, "sixteenths.mid"))
        leader, notes = JackLeader(server.client("leader")), _receiver(server.client("receiver"))
        terminal = Terminal((*COMPANION, "play", file, "--port", "receiver", "--follow", "leader"))
        while b"Waiting for" not in terminal.shown:
            terminal.check()
            time.sleep(0.05)
        for label, tempos, jitter in [
            ("steady", (120,) * 3, 0),
            ("2 ms of jitter", (120,) * 3, JITTER),
            ("jumps in tempo, and jitter", JUMPS, JITTER),
        ]:
            errors = _errors(leader, notes, tempos, jitter)
            p95 = quantiles(map(abs, errors), n=20)[-1]
            worst = max(worst, p95)
            print(
                f"{label:28} p95 {p95:5.2f} ms  median {median(errors):+5.2f} ms  "
                f"worst {max(map(abs, errors)):6.2f} ms  of {len(errors)} notes"
            )
        terminal.process.send_signal(signal.SIGINT)
        terminal.wait()
    print(f"JACK's period is {PERIOD / RATE * 1000:.1f} ms. Load: {os.getloadavg()[0]:.1f}.")
    if worst > TARGET:
        sys.exit(f"Missed: a p95 of {TARGET} ms.")


def _errors(
    leader: JackLeader, notes: dict[int, int], tempos: tuple[int, ...], jitter: float
) -> list[float]:
    """Milliseconds, for each note but those within two beats of a jump. A lost one is 1000."""
    script = Script(RATE, jitter).pulses(2, tempos[0], is_playing=False).send(START)
    counted: list[int] = []
    for tempo, before in zip(tempos, (tempos[0], *tempos), strict=False):
        first = len(script.pulse_frames) + 24 * BEATS_TO_SETTLE * (tempo != before)
        script.pulses(BEATS_A_TEMPO, tempo)
        counted += range(first, len(script.pulse_frames), PULSES_A_NOTE)
    notes.clear()
    leader.play(script.send(STOP))
    while not leader.is_done:
        time.sleep(0.2)
    due = {pulse // PULSES_A_NOTE: leader.began + script.pulse_frames[pulse] for pulse in counted}
    return [(notes.get(n, frame + RATE) - frame) / RATE * 1000 for n, frame in due.items()]


def _receiver(client: Any) -> dict[int, int]:
    """Each note's frame, by the number that its pitch and velocity spell."""
    port, notes = client.midi_inports.register("in"), dict[int, int]()

    def process(_frames: int) -> None:
        for offset, data in port.incoming_midi_events():
            if (message := bytes(data))[0] == 0x90:
                notes[(message[2] - 1) * 128 + message[1]] = client.last_frame_time + offset

    client.set_process_callback(process)
    client.activate()
    return notes


def _write_sixteenths(path: Path) -> None:
    track = mido.MidiTrack()
    for number in range(4 * BEATS_A_TEMPO * len(JUMPS)):
        velocity, pitch = divmod(number, 128)
        track.append(
            mido.Message("note_on", note=pitch, velocity=velocity + 1, time=60 * bool(number))
        )
        track.append(mido.Message("note_off", note=pitch, time=60))
    mido.MidiFile(tracks=[track]).save(path)


if __name__ == "__main__":
    main()

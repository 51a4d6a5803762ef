"""How well the band keeps time while it listens to a player at 20 notes a second, and its memory.

    python benchmarks/listening.py [--seconds 180] [--minutes 30]

The timing needs what jam.py needs, and takes twice the song's length. The band's notes are compared
with the recording of that very jam, which has each where it was due. The memory is that of a loop
on a fake clock, with the stand drawn. Exits with status 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import gc
import os
import subprocess
import sys
import tempfile
from functools import lru_cache
from pathlib import Path
from random import Random

import mido
from jack_rig import KEYBOARD, PORT, probing
from jam import BARE_LOOP, MIDI_PERIOD, MOST_BEYOND_BARE, SHEET, TEMPO, note_timing, play_through
from timing import COMPANION

from companion.playback.jam.inputs import PlayerInput
from companion.playback.jam.plan import JamPlan
from companion.playback.jam.session import JamSession
from companion.playback.jam.steering import Interplay
from companion.playback.jam.takes import Take
from companion.playback.outputs import OpenRoute, Outputs
from companion.playback.routing import REST, OwnOutput, Wiring
from companion.songs.options import NO_FLAGS
from companion.sources import Source
from companion.terminal.jam.stand import Stand
from generators.music.messages import note_off, note_on
from generators.music.score import TAKE_TRACK
from midi_out.ports.inputs import TimedMessage

NOTES_A_SECOND = 20
MOST_CPU = 0.15
MOST_GROWTH = 0.02
"""From the first sixth of the loop to its end."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=180, help="the song's length; 0 skips it")
    parser.add_argument("--minutes", type=int, default=30, help="of the loop; 0 skips it")
    options = parser.parse_args()
    targets: dict[str, bool] = {}
    with tempfile.TemporaryDirectory() as name:
        os.environ["COMPANION_HOME"] = name
        record = Path(name) / "song.txt"
        record.write_text(f"{SHEET}tempo: {TEMPO}\nlength: {options.seconds or 180}\n")
        if options.seconds:
            targets |= _timing(record)
        if options.minutes:
            targets |= _memory(record, options.minutes)
    if missed := [target for target, is_met in targets.items() if not is_met]:
        sys.exit(f"Missed: {', '.join(missed)}.")


def _timing(record: Path) -> dict[str, bool]:
    file, take = record.with_suffix(".mid"), record.with_name("take.mid")
    subprocess.run([*COMPANION, "export", record, "-o", file], check=True)
    seconds = mido.MidiFile(file).length
    with probing(MIDI_PERIOD, NOTES_A_SECOND) as probe:
        cpu = play_through(probe, (sys.executable, "-c", BARE_LOOP, file), seconds)
        bare = note_timing(probe, file, cpu)
        print(f"bare mido loop    {bare}")
        play = (*COMPANION, "play", record, "--port", PORT, "--input", KEYBOARD, "--record", take)
        cpu = play_through(probe, play, seconds)
        band = mido.MidiFile(take)
        band.tracks = [track for track in band.tracks if track.name != TAKE_TRACK]
        band.save(file)
        ours = note_timing(probe, file, cpu)
        print(f"a listening band  {ours}")
    return {
        "p95": ours.p95 <= bare.p95 + MOST_BEYOND_BARE,
        "CPU": ours.cpu < MOST_CPU,
        "every note": not ours.missing,
    }


class FakeStudio:
    """A clock that never waits, and a keyboard on which a run is played and then a chord."""

    name = "the keyboard"

    def __init__(self) -> None:
        self._time, self._count, self._dice = 0.0, 0, Random(1)

    def now(self) -> float:
        return self._time

    def sleep(self, seconds: float) -> None:
        self._time += max(seconds, 0.01)

    def receive(self) -> list[TimedMessage]:
        if self._time < self._count / NOTES_A_SECOND:
            return []
        self._count += 1
        low = self._dice.randrange(60, 84)
        pitches = [low - 24, low - 20] if self._count % 50 == 0 else [low]
        starts = [note_on(0, pitch, self._dice.randint(30, 120)) for pitch in pitches]
        ends = [note_off(0, pitch) for pitch in range(36, 84) if self._count % 5 == 2]
        return [TimedMessage(self._time, message) for message in (*ends, *starts)]

    def is_present(self) -> bool:
        return True

    reconnect = is_present


def _memory(record: Path, minutes: int) -> dict[str, bool]:
    take, studio = Take.of(Source.open(record), NO_FLAGS), FakeStudio()
    nowhere = Outputs((OpenRoute(None, OwnOutput.SYNTH, Wiring((REST,))),))
    solo = take.form.find("solo")
    plan = JamPlan(solo.start, solo, interplay=Interplay(left_hand=60))
    jam = JamSession(take, nowhere, plan, studio).jam
    transport, stand = jam.transport, Stand(jam)
    jam.listen_to(PlayerInput(studio, take.cues.parts, transport.path, None, 0))
    transport.pacer.on_waking = jam.poll
    blocks: list[int] = []
    resident: list[int] = []

    def watch(_: object) -> None:
        jam.tend()
        stand.rows(79, 24)
        if studio.now() >= (len(resident) + 1) * minutes * 10:
            resident.append(_resident_kilobytes())
            if len(resident) in (1, 6):
                blocks.append(_blocks_outside_caches())
        if len(resident) == 6:
            transport.stop()

    transport.run(watch)
    print(f"memory every {minutes / 6:g} minutes, in kB: {resident}")
    print(f"  objects outside the caches, which are bounded, first and last: {blocks}")
    return {"memory": all(each[-1] / each[0] - 1 < MOST_GROWTH for each in (resident, blocks))}


def _resident_kilobytes() -> int:
    return int(Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0])


def _blocks_outside_caches() -> int:
    cache_type = type(lru_cache(print))
    for thing in gc.get_objects():
        if isinstance(thing, cache_type) and thing.cache_info().maxsize:
            thing.cache_clear()
    gc.collect()
    return sys.getallocatedblocks()


if __name__ == "__main__":
    main()

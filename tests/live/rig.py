"""A studio without a sound card: a JACK server of our own, FluidSynth, and receivers.

Receivers use the JACK-Client package, so they share no code with what they check.
Use RtMidi only in other processes: it holds the interpreter's lock while it waits for the server,
which is waiting for a receiver here.
"""

import os
import subprocess
import sys
import time
from bisect import bisect_right
from collections import deque
from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.jack_server import RATE, JackServer, end
from tests.needs import cannot_run, program
from tests.playing import left_sounding

PERIOD = 512
PATIENCE = 60
"""Seconds. Nothing waits this long unless it is broken."""
FLUIDSYNTH_PORT = "fluidsynth-midi:midi_00"


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.01)
    return result


def soundfont():
    found = sorted(Path("/usr/share/sounds/sf2").glob("TimGM6mb.sf2"))
    return found[0] if found else cannot_run("the TimGM6mb SoundFont is not installed")


class Received(NamedTuple):
    seconds: float
    """By JACK's own clock, which falls behind on a busy machine."""
    arrived: float
    """By `time.monotonic`, which does not."""
    message: bytes


class Receiver:
    """A MIDI input that keeps whatever it is sent. Its port is called `name`."""

    def __init__(self, client, port):
        self.received = []
        self.client = client
        self.port = client.midi_inports.register(port)
        self.name = self.port.name
        self._cycles = 0
        client.set_process_callback(self._process)
        client.activate()

    def _process(self, _frames):
        start, now = self.client.last_frame_time, time.monotonic()
        for offset, data in self.port.incoming_midi_events():
            self.received.append(Received((start + offset) / RATE, now, bytes(data)))
        self._cycles += 1

    @property
    def messages(self):
        return [received.message for received in list(self.received)]

    @property
    def struck(self):
        """The note-ons, with their times."""
        return [r for r in list(self.received) if r.message[0] >> 4 == 9 and r.message[2]]

    def sounding(self):
        return left_sounding(self.messages)

    def settle(self):
        """Wait until all that has been sent is here."""
        enough = self._cycles + 4
        wait_for(lambda: self._cycles >= enough, "JACK to run")

    def unplug(self):
        self.client.deactivate()
        self.client.close()


class Sender:
    """A player's keyboard. `sent` holds when each message really went."""

    def __init__(self, client, port):
        self.sent = []
        self._cycles = []
        self.client = client
        self.port = client.midi_outports.register(port)
        self.name = self.port.name
        self._waiting = deque()
        client.set_process_callback(self._process)
        client.activate()

    def play(self, messages):
        """Each is (when, message), by `time.monotonic`."""
        self._waiting.extend(sorted(messages))

    def delivered_by(self, sent):
        """When the next cycle began, which the server holds back until every client has had it."""
        return self._cycles[bisect_right(self._cycles, sent.arrived)]

    def _process(self, _frames):
        self.port.clear_buffer()
        start, now = self.client.last_frame_time, time.monotonic()
        self._cycles.append(now)
        while self._waiting and self._waiting[0][0] <= now:
            message = self._waiting.popleft()[1]
            self.port.write_midi_event(0, message)
            self.sent.append(Received(start / RATE, now, message))

    def unplug(self):
        self.client.deactivate()
        self.client.close()


class Microphone:
    """Records an audio port, by the same clock as the receivers."""

    def __init__(self, client, source):
        self._blocks = []
        self._client = client
        self._port = client.inports.register("in")
        client.set_process_callback(self._process)
        client.activate()
        client.connect(source, self._port)

    def _process(self, _frames):
        self._blocks.append((self._client.last_frame_time / RATE, self._port.get_array().copy()))

    def between(self, start, stop):
        return np.concatenate([block for time, block in list(self._blocks) if start <= time < stop])


class Rig:
    """Use it in a `with` block, which ends whatever it started."""

    def __init__(self, folder, period=PERIOD):
        self.period = period
        self.folder = folder
        self._cleanup = ExitStack()

    def __enter__(self):
        program("jackd")
        try:
            import_module("jack")
        except (ImportError, OSError):
            cannot_run("the JACK-Client package is not installed")
        server = self._cleanup.enter_context(closing(JackServer(self.period)))
        self.variables, self.client = server.variables, server.client
        self.port_names, self.stop_server = server.port_names, server.close
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def receiver(self, name="receiver", port="in"):
        return Receiver(self.client(name), port)

    def sender(self, name="keys", port="out"):
        return Sender(self.client(name), port)

    def fluidsynth(self):
        """Start FluidSynth, dry so that pitches are plain, and give a microphone on it."""
        synth = self._start(
            *(program("fluidsynth"), "-a", "jack", "-m", "jack", "-r", RATE),
            *("-R", 0, "-C", 0, "-g", 0.6, soundfont()),
        )
        # It is asked to quit, since the server waits a long time for a client that was killed.
        self._cleanup.callback(synth.communicate, b"quit\n", PATIENCE)
        ports = {FLUIDSYNTH_PORT, "fluidsynth-midi:left"}
        wait_for(lambda: synth.poll() is not None or ports <= {*self.port_names()}, "FluidSynth")
        assert synth.poll() is None, "FluidSynth did not start"
        return Microphone(self.client("microphone"), "fluidsynth-midi:left")

    def companion(self, *args, **options):
        """Start the real command, and do not wait for it."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return self._start(sys.executable, "-m", "companion", *args, encoding="utf-8", **options)

    def _start(self, *command, **options):
        quiet = {"stdin": subprocess.PIPE} | dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=self.folder,
            env=os.environ | self.variables,
            **quiet | options,
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(end, process)
        return process

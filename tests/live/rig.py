"""A studio without a sound card: a JACK server of our own, FluidSynth, and receivers.

Receivers use the JACK-Client package, so they share no code with what they check. The server is
synchronous: on a busy machine it waits for a slow client instead of losing its messages.
Use RtMidi only in other processes: it holds the interpreter's lock while it waits for the server,
which is waiting for a receiver here.
"""

import os
import subprocess
import sys
import time
import uuid
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.needs import cannot_run, program
from tests.playing import left_sounding

RATE = 48_000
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
        self.client = client
        self.port = client.midi_outports.register(port)
        self.name = self.port.name
        self._waiting = deque()
        client.set_process_callback(self._process)
        client.activate()

    def play(self, messages):
        """Each is (when, message), by `time.monotonic`."""
        self._waiting.extend(sorted(messages))

    def _process(self, _frames):
        self.port.clear_buffer()
        start, now = self.client.last_frame_time, time.monotonic()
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

    def between(self, start, end):
        return np.concatenate([block for time, block in list(self._blocks) if start <= time < end])


class Rig:
    """Use it in a `with` block, which ends whatever it started."""

    def __init__(self, folder, period=PERIOD):
        self.period = period
        self.folder = folder
        self.server_name = f"companion-{uuid.uuid4().hex[:8]}"
        self.variables = {
            "JACK_DEFAULT_SERVER": self.server_name,
            "JACK_NO_START_SERVER": "1",
            "JACK_NO_AUDIO_RESERVATION": "1",
        }
        self._cleanup = ExitStack()
        self._clients = ExitStack()

    def __enter__(self):
        jackd = program("jackd")
        try:
            import jack
        except (ImportError, OSError):
            cannot_run("the JACK-Client package is not installed")
        self._jack = jack
        with self._cleanup:
            self._server = self._start(
                *(jackd, "-n", self.server_name, "--no-realtime", "--sync", "--timeout", 500),
                *("-d", "dummy", "-r", RATE, "-p", self.period),
                # SIGPIPE stays ignored: a server that dies of it keeps one of JACK's eight slots.
                restore_signals=False,
            )
            self._cleanup.enter_context(self._clients)
            self._observer = wait_for(self._first_client, "the JACK server")
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def port_names(self):
        return [port.name for port in self._observer.get_ports()]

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

    def client(self, name):
        client = self._jack.Client(name, servername=self.server_name, no_start_server=True)
        self._clients.callback(client.close)
        return client

    def stop_server(self):
        self._clients.close()
        _end(self._server)

    def _first_client(self):
        assert self._server.poll() is None, "jackd did not start"
        try:
            return self.client("observer")
        except self._jack.JackError:
            return None

    def _start(self, *command, **options):
        quiet = {"stdin": subprocess.PIPE} | dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=self.folder,
            env=os.environ | self.variables,
            **quiet | options,
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(_end, process)
        return process


def _end(process):
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()

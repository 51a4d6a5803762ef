"""Small performances, and a clock and an output that make playing them instant."""

from generators.music.meter import Meter
from generators.music.performance import (
    Event,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from midi_out.live.cues import CueList
from midi_out.live.mixer import Mixer
from midi_out.live.output import OutputLostError
from midi_out.live.transport import Transport


def track(name, channel, notes, *others):
    """Notes are (start, end, pitch), and the others (tick, hex)."""
    return Track.of(
        name,
        [PlayedNote(start, end, pitch, 100, channel) for start, end, pitch in notes],
        [Event(tick, bytes.fromhex(message)) for tick, message in others],
    )


def song(*tracks, length=1920, tempos=((0, 120),), **more):
    """At 120 a minute, 960 ticks are a second."""
    tempo_map = tuple(TempoChange.from_bpm(*tempo) for tempo in tempos)
    return Performance("Song", 480, length, tempo_map, (MeterChange(0, Meter()),), tracks, **more)


def band(length=240):
    """Four parts, each with its own sound and level, and a note as long as the song."""
    parts = {"Hook": (0, 72), "Lead": (1, 67), "Bass": (2, 36), "Drums": (9, 42)}
    tracks = (
        track(name, n, [(0, length, pitch)], (0, f"b{n}0000"), (0, f"c{n}05"), (0, f"b{n}0764"))
        for name, (n, pitch) in parts.items()
    )
    return song(*tracks, length=length)


class FakeClock:
    """Every sleep runs over by `lag`. `at` holds (seconds, action), each done once its time is."""

    def __init__(self, lag=0.0):
        self.time, self.lag, self.at = 0.0, lag, []

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += max(seconds, 1e-9) + self.lag
        while self.at and self.at[0][0] <= self.time:
            self.at.pop(0)[1]()


class FakeOutput:
    name = "the fake port"

    def __init__(self, clock):
        self.clock, self.sent = clock, []
        self.present, self.broken, self.closed = True, False, False

    def send(self, message):
        if self.broken:
            raise OutputLostError.of(self)
        self.sent.append((round(self.clock.now(), 4), message.hex()))

    def is_present(self):
        return self.present

    def close(self):
        self.closed = True

    @property
    def messages(self):
        return [message for _, message in self.sent]

    @property
    def notes(self):
        return [(time, message) for time, message in self.sent if message[0] in "89"]

    @property
    def struck(self):
        """(time, pitch) of each note."""
        return [(time, int(sent[2:4], 16)) for time, sent in self.notes if sent[0] == "9"]

    def sounding(self):
        return left_sounding(bytes.fromhex(message) for message in self.messages)


def left_sounding(messages):
    """What a synth that ignores "all notes off" would be left with."""
    left = set()
    for status, *data in messages:
        kind, channel = status >> 4, status & 15
        if kind in (8, 9):
            thing, on = (channel, "note", data[0]), kind == 9 and data[1] > 0
        elif kind == 11 and data[0] == 64:
            thing, on = (channel, "pedal"), data[1] >= 64
        elif kind == 14:
            thing, on = (channel, "bend"), data != [0, 64]
        else:
            continue
        (left.add if on else left.discard)(thing)
    return left


def set_up(performance, lag=0.0):
    """A transport that plays to one output, with its clock and that output."""
    clock = FakeClock(lag)
    output = FakeOutput(clock)
    return Transport(CueList(performance), Mixer.to(output, clock.now), clock), clock, output


def post_at(transport, clock, seconds, command):
    clock.at.append((seconds, lambda: transport.post(command)))

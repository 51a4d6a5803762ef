"""A small song to jam over, and a whole jam on a fake clock."""

from collections import deque
from itertools import cycle

from companion.playback.jam.form import JamForm
from companion.playback.jam.inputs import PlayerInput
from companion.playback.jam.plan import JamPlan
from companion.playback.jam.session import JamSession
from companion.playback.jam.takes import Take
from companion.playback.outputs import OpenRoute, Outputs
from companion.playback.routing import OwnOutput, Wiring
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.terminal.jam.stand import Stand
from generators.music.chords import Chord, ChordChange
from generators.music.performance import Marker
from generators.music.pitch import Key
from midi_out.live.cues import CueList
from midi_out.live.output import ReconnectingOutput
from midi_out.live.routes import Route
from midi_out.ports.inputs import TimedMessage
from tests.playing import FakeClock, FakeOutput, song, track

BAR = 1920


def tune(bpm=120):
    """Verse (2 bars), Trade (lead, player, lead, player: 2 each) and Outro (2).

    The bass marks each beat, with a pitch that tells the bar: 36 is the first.
    """
    sung = (0, 1, 2, 3, 6, 7, 10, 11)
    symbols = ["C", "G7", "Am", "F", "C", "G", "Dm", "E7", "Am", "F", "G", "C"]
    return song(
        track("Lead", 0, [(n * BAR, (n + 1) * BAR - 30, 72) for n in sung], (0, "c049")),
        track("Bass", 1, [(t, t + 400, 36 + t // BAR) for t in range(0, 12 * BAR, 480)]),
        track("Pad", 2, [(0, 12 * BAR, 55)], (0, "b2407f"), (BAR, "e20060")),
        track("Drums", 9, [(t, t + 60, 42) for t in range(0, 12 * BAR, 480)]),
        length=12 * BAR,
        tempos=((0, bpm),),
        key=Key.parse("C"),
        markers=(Marker(0, "Verse"), Marker(2 * BAR, "Trade"), Marker(10 * BAR, "Outro")),
        chords=tuple(ChordChange(n * BAR, Chord.parse(s)) for n, s in enumerate(symbols)),
    )


def song_take(folder, *headers, **flags):
    """Give the take of a song at 120 a minute in C, whose Solo has eight bars over C Am F G."""
    lines = ["game: notebook", "hook: 3w 4h 5q 5e 4e 2e 1e 3w", "themes: H S D D C"]
    usual = {"key": "C", "tempo": "120", "meter": "4/4", "style": "pop"}
    usual |= {"form": "verse, solo, trade, chorus, outro"}
    usual |= {"solo-chords": "C | Am | F | G | C | Am | F | G"}
    usual |= dict(header.split(": ") for header in headers)
    path = folder / "song.txt"
    path.write_text("\n".join([*lines, *(f"{name}: {text}" for name, text in usual.items()), ""]))
    return Take.of(Source.open(path, SongFlags(**flags)), SongFlags(**flags))


def played(start, stop, every, velocity, pitches=(72, 74, 76, 79, 81, 79, 76, 74), held=0.9):
    """Script a player who strikes a note every so many seconds, round some pitches."""
    events = []
    for count, pitch in zip(range(round((stop - start) / every)), cycle(pitches)):
        time = start + count * every
        events += chord(time, every * held, pitch, velocity=velocity)
    return events


def chord(time, seconds, *pitches, velocity=80):
    starts = [(time, f"90{pitch:02x}{velocity:02x}") for pitch in pitches]
    return starts + [(time + seconds, f"80{pitch:02x}40") for pitch in pitches]


def take_of(performance):
    return Take(CueList(performance), JamForm.of(performance))


class FakeInput:
    name = "the fake keyboard"

    def __init__(self, clock, events):
        self.clock, self.present = clock, True
        self._events = deque(
            TimedMessage(time, bytes.fromhex(message)) for time, message in sorted(events)
        )

    def receive(self):
        due, now = [], self.clock.now()
        while self._events and self._events[0].time <= now:
            due.append(self._events.popleft())
        return due

    def is_present(self):
        return self.present

    reconnect = is_present


class Bench:
    """`output` gets the band; with `apart`, the pad goes to `second`, which is 30 ms slower."""

    def __init__(self, take=None, apart=False, **plan):
        self.clock = FakeClock()
        self.output, self.second = FakeOutput(self.clock), FakeOutput(self.clock)
        lines = [OpenRoute(_plugged(self.output), OwnOutput.VIRTUAL, Wiring(("rest",)))]
        if apart:
            lines.append(
                OpenRoute(_plugged(self.second), OwnOutput.VIRTUAL, Wiring(("pad",), 5), 0.03)
            )
        self.plan = JamPlan(**plan)
        outputs = Outputs(tuple(lines))
        self.session = JamSession(take or take_of(tune()), outputs, self.plan, self.clock)
        self.jam = self.session.jam
        self.transport, self.news = self.jam.transport, []
        self.stand = Stand(self.jam)

    def at(self, seconds, action):
        self.clock.at.append((seconds, lambda: self.transport.post(lambda _: action())))
        self.clock.at.sort(key=lambda item: item[0])

    def press(self, seconds, *keys):
        for key in keys:
            self.at(seconds, lambda key=key: self.news.extend(self.stand.press(key)))

    def plug_in(self, events, latency=0.0, recorder=None):
        source, parts = FakeInput(self.clock, events), self.transport.settings.cues.parts
        instrument = PlayerInput(source, parts, self.transport.path, Route(self.output), latency)
        instrument.start(recorder)
        self.jam.listen_to(instrument)
        self.transport.pacer.on_waking = self.jam.poll
        self.transport.pacer.longest_sleep = 0.005
        return source

    def run(self, until=None, watcher=lambda: None):
        if until:
            self.press(until, "q")
        try:
            self.transport.run(lambda _: (self.news.extend(self.jam.tend()), watcher()))
        finally:
            self.jam.finish()

    def heard(self, *parts, start=0.0, stop=1e9):
        """List (time, pitch, velocity) of the notes of these parts, or of the whole band."""
        band = self.transport.settings.cues.parts
        channels = {n for part in band if part.name in parts or not parts for n in part.channels}
        notes = ((time, bytes.fromhex(sent)) for time, sent in self.output.notes)
        return [
            (time, message[1], message[2])
            for time, message in notes
            if message[0] - 0x90 in channels and start - 0.001 <= time < stop - 0.001
        ]

    def struck(self, channel):
        notes = ((time, bytes.fromhex(sent)) for time, sent in self.output.notes)
        return [(time, message[1]) for time, message in notes if message[0] == 0x90 | channel]


def _plugged(output):
    return ReconnectingOutput(output, lambda: output if output.present else None)

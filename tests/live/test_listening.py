"""A scripted player and the band that listens, over real JACK ports."""

from itertools import combinations
from statistics import mean

import pytest

from tests.jamming import chord, played, song_take
from tests.live.rig import wait_for
from tests.live.test_jamming import finish

pytestmark = pytest.mark.live


class Jamming:
    """The real command, round the solo. Times are seconds from its first note."""

    def __init__(self, rig, tempo, *flags):
        take = song_take(rig.folder, f"tempo: {tempo}")
        self.channels = {part.name: min(part.channels) for part in take.cues.parts}
        self.receiver, self.keys = rig.receiver(), rig.sender()
        self.player = rig.companion(
            *("play", "song.txt", "--port", "receiver", "--input", "keys", "--loop", "solo"), *flags
        )
        self.began = wait_for(lambda: self.receiver.struck, "the band")[0].arrived

    def play(self, events, until):
        self.keys.play((self.began + time, bytes.fromhex(sent)) for time, sent in events)
        wait_for(lambda: self.heard(until, until + 9), "the end of the script")

    def heard(self, start, stop, *parts):
        channels = [self.channels[part] for part in parts or self.channels]
        return [
            (note.arrived - self.began, *note.message[1:])
            for note in self.receiver.struck
            if note.message[0] & 15 in channels and start <= note.arrived - self.began < stop
        ]


def test_the_band_follows_under_its_clock_and_the_take_is_reviewed(rig):
    jam = Jamming(rig, 240, "--clock", "--record", "take.mid")
    events = played(0.5, 4, 0.25, 45) + played(4, 8, 0.0625, 112) + played(8, 12, 0.25, 45)
    jam.play([*events, (11, "b0407f"), (11.5, "904060")], until=12)
    said = finish(jam.player, jam.receiver, interrupt=True)  # with the pedal and a key down
    before, loud, after = (jam.heard(start, start + 2) for start in (1.9, 5.9, 9.9))
    for soft in (before, after):
        assert mean(note[2] for note in loud) >= mean(note[2] for note in soft) + 10
        assert len(loud) >= 1.25 * len(soft)
    assert "What went well" in said


def test_one_phrase_gets_four_answers(rig):
    jam = Jamming(rig, 300, "--trade", 2)
    turns = [(3.2 * n + 1.6, 3.2 * n + 3.2) for n in range(4)]
    jam.play([e for start, _ in turns for e in played(start + 0.2, start + 1.2, 0.1, 80)], 14.3)
    finish(jam.player, jam.receiver, interrupt=True)
    answers = [[note[1] for note in jam.heard(stop - 0.1, stop + 1.5, "Lead")] for _, stop in turns]
    assert min(map(len, answers)) >= 3
    assert all(a != b for a, b in combinations(answers, 2))


def test_the_bass_follows_a_left_hand_and_nothing_hangs_when_the_keyboard_goes(rig):
    jam = Jamming(rig, 90, "--left-hand", "C4")
    early, late, eighth = 4 / 3, 10 / 3, 1 / 3
    hand = chord(early - 0.25, 0.5, 46, 50) + chord(late + 0.05, 60, 44, 48, 51)
    jam.play([*hand, (late, "b0407f")], until=late + eighth)
    jam.keys.unplug()
    wait_for(lambda: not jam.receiver.sounding(), "silence")
    finish(jam.player, jam.receiver, interrupt=True)
    bass = jam.heard(0, 9, "Bass")
    first = {root: next(time for time, pitch, _ in bass if pitch % 12 == root) for root in (10, 8)}
    assert first[10] == pytest.approx(early, abs=eighth / 2)
    assert late < first[8] < late + eighth

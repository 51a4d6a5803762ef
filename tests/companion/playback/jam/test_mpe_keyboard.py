"""An MPE keyboard plays each note on another channel, and channel 10 is no drum kit for it."""

import pytest

from companion.storage.midi_files import read_midi
from tests.companion.playback.jam.test_playing_along import record
from tests.jamming import Bench


@pytest.mark.parametrize("zone", [["b06500", "b06406", "b0060f"], []], ids=["declared", "not"])
def test_its_notes_are_heard_and_recorded_as_one_pitched_part(tmp_path, zone):
    events = [(0.01 * count, message) for count, message in enumerate(zone, 1)]
    for channel in range(1, 16):
        time, key = 0.2 * channel, f"{59 + channel:x}"
        bend = "5542" if channel == 15 else "0040"  # two semitones of 48
        events += [(time - 0.01, f"e{channel:x}{bend}"), (time, f"9{channel:x}{key}64")]
        events += [(time + 0.1, f"8{channel:x}{key}40")]
    bench = Bench(loop=range(1))
    record(bench, tmp_path / "take.mid", events)
    bench.run(until=3.5)
    bench.jam.recording.close()
    tracks = read_midi(tmp_path / "take.mid").performance.tracks
    (take,) = [track for track in tracks if track.name.startswith("Take")]
    assert [(note.pitch, note.channel) for note in take.notes] == [
        (pitch, 15) for pitch in (*range(60, 74), 76)
    ]
    assert "9f4464" in bench.output.messages and "994464" not in bench.output.messages

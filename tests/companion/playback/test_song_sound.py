"""A song's vocal follows the transport on this computer."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from companion.playback.song_sound import SongSound
from companion.storage.sound_files import write_audio
from generators.music.song_track import Clip, SoundPart
from midi_out.audio.player import BUFFER_SECONDS
from midi_out.live.cues import CueList
from midi_out.live.mixer import Mixer
from midi_out.live.transport import Transport
from tests.audio import RATE
from tests.jamming import BAR, Bench, take_of, tune
from tests.playing import FakeClock, FakeOutput


@pytest.mark.parametrize(
    ("change", "is_heard"),
    [({}, True), ({"muted": frozenset(["Vocal"])}, False), ({"transposition": 2}, False)],
)
def test_a_vocal_sounds_on_its_beat_unless_it_is_muted_or_out_of_key(tmp_path, change, is_heard):
    sung = np.sin(np.arange(4 * RATE, dtype=np.float32) / 9)[None] / 4
    sung[:, : 3 * RATE] = 0
    write_audio(tmp_path / "vocal.wav", [sung], RATE)
    song = replace(
        tune(), recorded=(SoundPart("Vocal", tmp_path / "vocal.wav", 0, (Clip(0, 0, 4),)),)
    )
    clock = FakeClock()
    output = FakeOutput(clock)
    transport = Transport(CueList(song), Mixer.to(output, clock.now), clock)
    transport.steer(replace(transport.wanted, **change))
    transport.go_to(BAR)  # two seconds in
    transport.resume()
    with closing(SongSound(transport.settings.cues, 0.02, clock.now)) as sound:
        news = sound.follow(transport)
        heard = np.abs(sound.read(2 * RATE)[0]) > 0.01
    assert ("Vocal" in news) == ("transposition" in change)
    assert heard.any() == is_heard
    if is_heard:
        assert heard.argmax() / RATE + BUFFER_SECONDS == pytest.approx(1.02, abs=0.002)


@pytest.mark.parametrize(
    ("plan", "guide_notes"),
    [({}, [4, 6]), ({"muted": ("Vocal",)}, [0, 2, 4, 6]), ({"transposition": 2}, [0, 2, 4, 6])],
)
def test_the_guide_melody_rests_only_while_a_vocal_is_heard(
    tmp_path, monkeypatch, plan, guide_notes
):
    monkeypatch.setattr(SongSound, "start", lambda _: None)  # with no audio device
    sung = np.sin(np.arange(3 * RATE, dtype=np.float32) / 9)[None] / 4
    write_audio(tmp_path / "vocal.wav", [sung], RATE)
    vocal = SoundPart("Vocal", tmp_path / "vocal.wav", 0, (Clip(0, 0, 3),))
    bench = Bench(take_of(replace(tune(), recorded=(vocal,))), **plan)
    assert bench.session.greeting.endswith("; Vocal on the audio device.")
    bench.press(7, "q")
    with closing(bench.session):
        bench.session.run(lambda _: None, lambda: None)
    assert [round(time) for time, *_ in bench.heard("Lead")] == guide_notes
    assert bench.output.sounding() == set()

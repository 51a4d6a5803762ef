import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

from generators.music.errors import CompanionError
from generators.music.messages import Controller, note_on, program
from midi_out.live.output import NoAudioDeviceError
from midi_out.synth.fluid import shell_line
from midi_out.synth.live import open_synth
from tests import audio, needs
from tests.audio import RATE, during, performance_of, read_wav
from tests.midi_out.synth.sounding import CLARINET, install, knob, note

VIBRAPHONE = 11


@pytest.fixture(params=["live", "file"])
def use(request, tmp_path):
    yield (
        open_synth
        if request.param == "live"
        else lambda font: audio.write_wav(
            performance_of(note(), 1), tmp_path / "out/song.wav", font
        )
    )
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("content", [b"", b"MThd\0\0\0\6\0\1\0\1", b"RIFF\x04\0\0\0WAVE"])
def test_another_kind_of_file_is_refused(use, tmp_path, content):
    (tmp_path / "font.sf2").write_bytes(content)
    with pytest.raises(CompanionError, match=r"font\.sf2 is not a SoundFont"):
        use(tmp_path / "font.sf2")


def test_a_missing_file_or_a_folder_is_refused(use, tmp_path):
    with pytest.raises(CompanionError, match="There is no file"):
        use(tmp_path / "font.sf2")
    with pytest.raises(CompanionError, match="is not a file"):
        use(tmp_path)


def test_a_missing_program_is_named(use, tmp_path, monkeypatch):
    install(tmp_path / "font.sf2")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CompanionError, match="needs the program FluidSynth"):
        use(tmp_path / "font.sf2")


def test_a_soundfont_cut_short_is_refused(use, tmp_path):
    (tmp_path / "font.sf2").write_bytes(b"RIFF\0\0\1\0sfbkLIST")
    with pytest.raises(CompanionError, match="damaged or cut short"):
        use(tmp_path / "font.sf2")


@pytest.mark.live
def test_a_soundfont_that_fluidsynth_cannot_load_is_refused(use, heard, tmp_path):
    needs.program("fluidsynth")
    install(tmp_path / "font.sf2")
    with pytest.raises(CompanionError, match="damaged or cut short"):
        use(tmp_path / "font.sf2")


@pytest.mark.parametrize(
    ("message", "line"),
    [
        ("91 3c 64", b"noteon 1 60 100\n"),
        ("91 3c 00", b"noteoff 1 60\n"),
        ("b9 40 7f", b"cc 9 64 127\n"),
        ("c2 21", b"prog 2 33\n"),
        ("e0 00 40", b"pitch_bend 0 8192\n"),
        ("f0 7e 7f 09 01 f7", b"reset\n"),
        ("f8", b""),
    ],
)
def test_messages_become_shell_commands(message, line):
    assert shell_line(bytes.fromhex(message)) == line


@pytest.mark.live
def test_a_file_is_rendered_from_a_soundfont_of_any_name(tmp_path):
    font, shares = shutil.copy(audio.soundfont(), tmp_path / "-my fönt ♪.sf2"), []
    performance = performance_of([(0, program(0, CLARINET)), (0.5, note_on(0, 69, 100))], 2)
    audio.write_wav(performance, tmp_path / "song.wav", font, shares.append)
    sound = read_wav(tmp_path / "song.wav")
    assert (len(sound), shares[-1]) == (4.5 * RATE, 1)
    assert audio.onsets(sound)[0] == pytest.approx(0.5, abs=0.04)
    assert abs(audio.cents_off(during(sound, 0.6, 2), 69)) < 15


@pytest.mark.live
def test_one_mix_suits_both_synths(tmp_path):
    instruments = [0, 4, 11, 16, 18, 24, 25, 26, 27, 29, 30, 49, 52, 56, 65, 71, 73, 80, 89]
    parts = [(0, number, (57, 64, 69)) for number in instruments]
    parts += [(0, number, (36, 40, 45)) for number in (32, 33, 38)]
    parts += [(9, 0, (key,) * 3) for key in (36, 38, 42, 45)]
    events = knob(Controller.REVERB, 0) + knob(Controller.REVERB, 0, channel=9)
    for place, (channel, number, pitches) in enumerate(parts):
        events.append((place * 2, program(channel, number)))
        for beat, pitch in enumerate(pitches):
            events += note(pitch, place * 2 + beat / 2, place * 2 + beat / 2 + 0.45, 90, channel)
    levels = []
    for font in (None, audio.soundfont()):
        audio.write_wav(performance_of(events, len(parts) * 2), tmp_path / "song.wav", font)
        sound = read_wav(tmp_path / "song.wav")
        levels.append(
            [audio.loudness(during(sound, p * 2, p * 2 + 1.5)) for p in range(len(parts))]
        )
    assert np.abs(np.subtract(*levels)).max() < 3.5


@pytest.mark.live
def test_it_plays_live_through_pipes_alone(heard, monkeypatch, capfd):
    commands, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda c, **o: commands.append(c) or popen(c, **o))
    synth = open_synth(audio.soundfont())
    synth.send(program(0, VIBRAPHONE))
    synth.send(note_on(0, 69, 100))
    time.sleep(0.1)
    synth.close()
    sound = heard()
    start = np.argmax(np.abs(sound[:, 0]) > 0.01) / RATE
    assert audio.strongest_pitch(during(sound, start, start + 0.3)) == pytest.approx(69, abs=0.2)
    assert synth.name == "FluidSynth with TimGM6mb.sf2"
    assert not {"-s", "--server"} & {word for command in commands for word in command}
    assert capfd.readouterr() == ("", "")


@pytest.mark.live
def test_without_a_device_there_is_an_error(no_device):
    with pytest.raises(NoAudioDeviceError):
        open_synth(audio.soundfont())


WITHOUT_READLINE = """
import sys
while (line := sys.stdin.readline().split()) != ["quit"]:  # the end of input is an empty line
    print("> ", *line[1:] if line[:1] == ["echo"] else (), end="\\n" * bool(line), flush=True)
open(sys.argv[0] + ".quit", "w").close()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")
def test_a_build_that_never_sees_the_end_of_its_input_is_told_to_quit(tmp_path, monkeypatch):
    install(tmp_path / "font.sf2")
    (tmp_path / "fluidsynth").write_text(f"#!{sys.executable}\n{WITHOUT_READLINE}")
    (tmp_path / "fluidsynth").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    open_synth(tmp_path / "font.sf2").close()
    assert (tmp_path / "fluidsynth.quit").exists()

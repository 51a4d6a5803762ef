import sys
from pathlib import Path

import pytest

from midi_out.smf.write import midi_bytes
from midi_out.synth import soundfonts
from midi_out.synth.levels import Trim
from midi_out.synth.soundfonts import choose_soundfont
from tests import audio
from tests.midi_out.synth.sounding import GENERAL_MIDI, install
from tests.playing import band


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A Linux machine with FluidSynth, whose only SoundFonts are under the test's folder."""
    monkeypatch.delenv("COMPANION_SOUNDFONT")
    for name in ("HOME", "USERPROFILE", "XDG_DATA_DIRS", "PROGRAMFILES", "PROGRAMDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(soundfonts, "fluidsynth", lambda: "fluidsynth")
    return tmp_path


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("linux", "sounds/sf2/FluidR3_GM.sf2"),
        ("linux", "soundfonts/default.SF2"),
        ("linux", "mscore-4.4/sound/MS Basic.sf3"),
        ("win32", "MuseScore 4/sound/MS Basic.sf3"),
        ("darwin", "Applications/MuseScore 4.app/Contents/Resources/sound/MS Basic.sf3"),
    ],
)
def test_one_is_found_where_each_system_keeps_it(machine, monkeypatch, platform, place):
    monkeypatch.setattr(sys, "platform", platform)
    assert install(machine / place) == choose_soundfont()


def test_a_known_one_beats_a_big_one_and_only_a_whole_general_midi_set_counts(machine):
    folder = machine / "soundfonts"
    install(folder / "VintageDreamsWaves-v2.sf2", GENERAL_MIDI[:40], samples=900)
    install(folder / "no drums.sf2", GENERAL_MIDI[:128], samples=900)
    cut = install(folder / "FluidR3_GM.sf2")
    cut.write_bytes(cut.read_bytes()[:-9])
    (folder / "empty.sf2").touch()
    (folder / "folder.sf2").mkdir()
    assert choose_soundfont() is None
    assert install(folder / "TimGM6mb.sf2") == choose_soundfont()
    assert install(folder / "big.sf2", samples=100) == choose_soundfont()
    assert install(folder / "MuseScore_General.sf3") == choose_soundfont()


def test_what_is_asked_for_wins_and_without_the_program_there_is_none(machine, monkeypatch):
    install(machine / "soundfonts/default.sf2")
    assert choose_soundfont(built_in=True) is None
    assert choose_soundfont(machine / "mine.sf2") == machine / "mine.sf2"
    for value, chosen in (("None", None), ("~/mine.sf2", machine / "mine.sf2")):
        monkeypatch.setenv("COMPANION_SOUNDFONT", value)
        assert choose_soundfont() == chosen
    monkeypatch.delenv("COMPANION_SOUNDFONT")
    monkeypatch.setattr(soundfonts, "fluidsynth", lambda: None)
    assert choose_soundfont() is None


def test_ports_says_how_to_get_sampled_sound_or_which_it_is(machine, run):
    assert "sudo apt install fluidsynth fluid-soundfont-gm" in run("ports").stdout
    install(machine / "soundfonts/default.sf2")
    assert "FluidSynth with default.sf2" in run("ports").stdout


@pytest.mark.live
def test_an_export_uses_it_unasked_and_says_so_unless_told_not_to(machine, run, monkeypatch):
    (machine / "band.mid").write_bytes(midi_bytes(band()))
    run("export", "band.mid", "-o", "none.wav")
    (machine / "soundfonts").mkdir()
    (machine / "soundfonts/default.sf2").symlink_to(font := audio.soundfont())
    assert f"FluidSynth with {font.name}" in run("export", "band.mid", "-o", "best.wav").stdout
    assert "FluidSynth" not in run("export", "band.mid", "-o", "own.wav", "--synth").stdout
    run("export", "band.mid", "-o", "named.wav", "--soundfont", font)
    none, best, own, named = (
        (machine / f"{name}.wav").read_bytes() for name in ("none", "best", "own", "named")
    )
    assert none == own != best == named


def test_a_loud_sound_of_a_known_soundfont_is_turned_down_for_as_long_as_it_is_chosen():
    def sent(name, *messages):
        trim = Trim(Path(name))
        return [out.hex() for message in messages for out in trim(bytes.fromhex(message))]

    strings, flute = "c032", "c049"  # 12 dB too loud, and right: 12 dB is half the volume's value
    messages = ("b00750", strings, "903c40", "b00728", flute, "c932")
    assert sent("FluidR3_GM.sf2", *messages) == [
        *["b00750", strings, "b00728", "903c40", "b00714", flute, "b00728", "c932"]
    ]
    assert sent("mine.sf2", *messages) == [*messages]

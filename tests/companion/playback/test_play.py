"""Playback on a machine with no MIDI ports, with and without a way to make sound."""

import os
import signal
import sys
import wave

import mido
import pytest
from click.testing import CliRunner

from companion.cli import companion
from companion.playback import destination
from companion.terminal.playback import play as listening
from companion.terminal.playback.port_list import port_list
from midi_out.live.output import NoAudioDeviceError
from midi_out.ports.devices import Survey, survey
from midi_out.smf.write import midi_bytes
from tests.playing import FakeClock, FakeOutput, band


@pytest.fixture(autouse=True)
def no_ports(monkeypatch, tmp_path):
    monkeypatch.setattr(destination.devices, "survey", lambda **_: Survey())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "band.mid").write_bytes(midi_bytes(band()))


@pytest.fixture
def no_audio(monkeypatch):
    def open_synth(_soundfont):
        raise NoAudioDeviceError("None here.")

    monkeypatch.setattr("companion.playback.destination.open_synth", open_synth)


@pytest.fixture
def synth(monkeypatch):
    output = FakeOutput(FakeClock())
    monkeypatch.setattr(listening, "SystemClock", lambda: output.clock)
    monkeypatch.setattr("companion.playback.destination.open_synth", lambda _: output)
    return output


def play(*flags):
    result = CliRunner().invoke(companion, ["play", "band.mid", *flags], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_with_no_audio_device_the_sound_goes_to_a_wav_file(no_audio):
    assert "no audio device to play on, so the sound goes to band.wav" in play()
    with wave.open("band.wav") as sound:
        assert any(sound.readframes(sound.getnframes()))


def test_the_wav_file_replaces_only_an_untouched_one_of_its_own(no_audio, tmp_path):
    (tmp_path / "band.wav").write_text("my mix")
    assert "Wrote band-2.wav" in play()
    assert "Wrote band-2.wav" in play("--synth")
    (tmp_path / "band-2.wav").write_text("my edit")
    assert "Wrote band-3.wav" in play()
    assert (tmp_path / "band.wav").read_text() == "my mix"
    assert (tmp_path / "band-2.wav").read_text() == "my edit"


def test_listening_with_no_device_says_so_and_writes_nothing(no_audio, tmp_path, capsys):
    listening.listen(band())
    assert "no audio device" in capsys.readouterr().out
    assert not list(tmp_path.glob("*.wav"))


def test_ctrl_c_stops_the_listening_and_gives_the_key_back_to_the_game(synth, capsys):
    before = signal.getsignal(signal.SIGINT)
    synth.clock.at.append((1, lambda: signal.raise_signal(signal.SIGINT)))
    listening.listen(band(length=9600))
    said = capsys.readouterr().out.splitlines()
    assert (said[0], said[-1]) == ('Playing "Song" on the fake port. Ctrl-C stops.', "Stopped.")
    assert synth.notes[-1] == (pytest.approx(1, abs=0.03), "892a40")
    assert synth.closed
    assert signal.getsignal(signal.SIGINT) is before


def test_a_clock_with_no_port_to_go_to_is_refused_before_any_file_is_made(synth, tmp_path):
    result = CliRunner().invoke(companion, ["play", "band.mid", "--clock", "--record", "take.mid"])
    assert "--clock needs a MIDI port" in result.output
    assert synth.closed
    assert not (tmp_path / "take.mid").exists()


def test_a_midi_file_can_be_played_at_another_tempo_without_a_part(synth, monkeypatch):
    monkeypatch.setattr("companion.terminal.playback.play.SystemClock", lambda: synth.clock)
    play("--tempo", "60", "--mute", "hook,lead,drums")
    assert synth.notes == [(0, "922464"), (0.5, "822440")]


@pytest.mark.parametrize(
    ("typed", "bars"),
    [("--count-in band.mid", 1), ("band.mid --count-in", 1), ("--count-in 2 band.mid", 2)],
)
def test_a_count_in_may_stand_before_the_file(synth, monkeypatch, typed, bars):
    monkeypatch.setattr("companion.terminal.playback.play.SystemClock", lambda: synth.clock)
    assert CliRunner().invoke(companion, ["play", "--only", "bass", *typed.split()]).exit_code == 0
    assert (2 * bars, "922464") in synth.notes


def test_the_melody_is_the_hook_and_the_lead(synth, monkeypatch):
    monkeypatch.setattr("companion.terminal.playback.play.SystemClock", lambda: synth.clock)
    assert play("--only", "Melody").startswith("Playing Hook, Lead on")


def test_the_game_goes_on_when_the_output_is_lost(synth, capsys):
    synth.present = False
    listening.listen(band())
    assert "The sound from the fake port has stopped" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("--port x --synth", 2, "Choose one output"),
        ("--channel 17", 2, "17 is not in the range 1 to 16"),
        ("--only tuba", 1, "The parts are 'Hook', 'Lead', 'Bass', 'Drums'"),
        ("--only ,", 2, "needs a part's name"),
        ("--port no-such-synth", 1, "No MIDI port is called 'no-such-synth'"),
        ("--hook", 1, "only a game has a hook"),
        ("--loop solo", 1, "There is no section 'solo'"),
        ("--from 9", 1, "The song has bars 1 to 1"),
        ("--mute tuba", 1, "no part called 'tuba'"),
        ("--route tuba=synth", 1, "no part called 'tuba'"),
        ("--route band=synth", 1, "write rest=NAME"),
        ("--route hook=a,bass=b", 2, "each port needs a --route of its own"),
        ("--route hook=mono:2", 1, "For a channel, write hook=mono,channel=2."),
        ("--route hook=mono,12", 1, "For a channel, write hook=mono,channel=12."),
        ("--route hook=mono --channel 4", 2, "hook=NAME,channel=4"),
        ("--route clock=synth", 2, "Route the clock to a MIDI port"),
        ("--count-in 9", 2, "0 to 8"),
        ("--route hook", 2, "is not a route"),
        ("--input no-such-keyboard", 1, "No MIDI input is called"),
        ("--follow no-such-daw", 1, "No MIDI input is called"),
        ("--follow daw --faster 4", 1, "Leave --faster out"),
        ("--record band.mid", 1, "is a file that the music is made from"),
        ("--record take.wav", 1, "no name for a MIDI file"),
    ],
)
def test_a_mistake_gets_two_lines_at_most(run, flags, status, said):
    errors = run("play", "band.mid", *flags.split(), status=status).stderr
    assert said in errors
    assert len(errors.splitlines()) <= 2


def test_ports_says_what_to_do_when_the_midi_library_cannot_load(run, tmp_path):
    for name in ("rtmidi", "supriya_midi"):
        (tmp_path / f"{name}.py").write_text("raise ImportError('libasound.so.2: cannot open')")
    done = run("ports", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert "Install ALSA's library" in done.stdout
    assert "will use the built-in synth" in done.stdout


def test_looking_for_ports_prints_no_noise(run):
    assert run("ports", env=os.environ | {"JACK_DEFAULT_SERVER": "companion-none"}).stderr == ""


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        ("DLL load failed while importing _rtmidi: The specified module could not be found", "C++"),
        ("No module named 'rtmidi'", "x64 Python"),
    ],
)
def test_windows_is_told_what_the_midi_library_lacks(fault, cure):
    said = " ".join(port_list(Survey(fault=fault), Survey(), "win32"))
    assert cure in said
    assert "Reinstall" not in said


def test_with_no_midi_library_at_all_the_built_in_synth_plays(synth, monkeypatch):
    monkeypatch.setattr(destination.devices, "survey", survey)
    for name in ("rtmidi", "supriya_midi"):
        monkeypatch.setitem(sys.modules, name, None)
    assert survey().fault
    play()
    assert synth.struck


def test_parts_that_share_a_channel_on_two_ports_each_keep_their_sound(synth):
    tracks = [
        [
            mido.MetaMessage("midi_port", port=port),
            mido.Message("program_change", program=sound),
            mido.Message("note_on", note=pitch),
            mido.Message("note_off", note=pitch, time=480),
        ]
        for port, sound, pitch in ((0, 73, 69), (1, 30, 45))
    ]
    mido.MidiFile(tracks=list(map(mido.MidiTrack, tracks))).save("band.mid")
    play()
    assert synth.messages[:4] == ["c049", "c11e", "904540", "912d40"]

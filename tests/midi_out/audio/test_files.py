"""Reading and writing recordings."""

import io
import signal
import subprocess
import wave

import av
import numpy as np
import pytest

from companion.storage.sound_files import write_audio
from generators.music.errors import CompanionError
from midi_out.audio import WRITTEN_SUFFIXES, decode, is_recording
from midi_out.audio.blocks import in_blocks_of, shifted
from midi_out.audio.decode import Recording
from midi_out.audio.encode import encode
from tests import needs

RATE = 44100


def burst(seconds=3, at=1.0):
    """Quiet noise, with a short loud tone on the left."""
    sound = np.random.default_rng(1).normal(0, 0.003, (2, seconds * RATE)).astype(np.float32)
    tone = 0.8 * np.sin(np.arange(2000) * 2 * np.pi * 1000 / RATE)
    sound[0, round(at * RATE) :][:2000] += tone
    return sound


def whole(path, rate=RATE, channels=2):
    recording = Recording(path)
    return np.concatenate(list(recording.blocks(rate, channels)), axis=1), recording


def written_by_ffmpeg(path, container, codec, rate, **how):
    with av.open(str(path), "w", format=container) as file:
        stream = file.add_stream(codec, rate=rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray(burst(**how), "fltp", "stereo")
        frame.sample_rate, frame.pts = RATE, 0
        file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def onset(sound, rate):
    return np.argmax(np.abs(sound[0]) > 0.15) / rate


@pytest.mark.parametrize("suffix", WRITTEN_SUFFIXES)
def test_what_is_written_comes_back_in_time_with_its_tags(tmp_path, suffix):
    path = tmp_path / f"take{suffix.upper()}"
    write_audio(path, in_blocks_of([burst()], 5000), RATE, {"title": "Zoë's #1", "artist": ""})
    sound, recording = whole(path)
    assert onset(sound, RATE) == pytest.approx(1, abs=0.001)
    assert np.abs(sound[1]).max() < 0.1
    assert recording.seconds == pytest.approx(3, abs=0.03)
    assert (recording.title, recording.warnings) == ("Zoë's #1", [])


@pytest.mark.parametrize("suffix", WRITTEN_SUFFIXES)
def test_a_sound_at_a_low_rate_comes_back_in_time_too(tmp_path, suffix):
    write_audio(path := tmp_path / f"take{suffix}", [burst()[:, ::2]], RATE // 2)
    assert onset(whole(path)[0], RATE) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    "kind",
    [("aiff", "pcm_s24be", 96000), ("ogg", "libopus", 48000), ("matroska", "flac", 22050)],
)
def test_other_formats_and_rates_are_known_by_their_content(tmp_path, kind):
    path = written_by_ffmpeg(tmp_path / "memo.txt", *kind)
    sound, recording = whole(path, 11025, 1)
    assert is_recording(path)
    assert onset(sound, 11025) == pytest.approx(1, abs=0.002)
    assert np.abs(sound).max() == pytest.approx(0.4, abs=0.06)
    assert not recording.warnings


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("inverted.wav", "-af pan=stereo|c0=c0|c1=-1*c0"),
        ("input-4-of-6.wav", "-af pan=5.1|c3=c0"),
        ("input-3-of-3.flac", "-af pan=2.1|c2=c0"),
        ("input-8-of-8.m4a", "-af pan=7.1|c7=c0"),
        ("hot.wav", "-af volume=50dB -c:a pcm_f32le"),
        ("gap.mka", "-af aselect=not(between(t\\,0.2\\,0.7)) -c:a flac"),
        ("gap.webm", "-af aselect=not(between(t\\,0.2\\,0.7)) -c:a libopus"),
        ("camera.m2ts", "-c:a ac3"),
        (
            "second-track.mkv",
            "-map 0 -map 0 -filter:a:0 volume=0 -disposition:a:0 0 -disposition:a:1 default",
        ),
    ],
)
def test_other_peoples_files_give_their_sound_clean_and_in_time(tmp_path, name, how):
    needs.program("ffmpeg")
    write_audio(tmp_path / "plain.wav", [burst()], RATE)
    command = ["ffmpeg", "-v", "error", "-i", "plain.wav", *how.split(), name]
    subprocess.run(command, cwd=tmp_path, check=True)
    sound, recording = whole(tmp_path / name, channels=1)
    assert is_recording(tmp_path / name)
    assert onset(sound, RATE) == pytest.approx(1, abs=0.01)
    assert 0.3 < np.abs(sound).max() <= 1
    power = np.abs(np.fft.rfft(sound[0, RATE + 500 :][:882])) ** 2  # 20 turns of the tone
    assert power[20] > 0.98 * power.sum()
    assert ["2 sound tracks" in w for w in recording.warnings] == [True] * ("track" in name)


@pytest.mark.parametrize("count", [9, 18, 32])
def test_the_last_input_of_a_mixing_desk_is_heard(tmp_path, count):
    frames = np.zeros((3 * RATE, count), "<i2")
    frames[:, -1] = burst()[0] * 32767
    with wave.open(str(tmp_path / "desk.wav"), "w") as file:
        file.setparams((count, 2, RATE, 0, "NONE", ""))
        file.writeframes(frames.tobytes())
    assert onset(whole(tmp_path / "desk.wav", 48000)[0], 48000) == pytest.approx(1, abs=0.001)


def test_a_wav_is_plain_enough_for_any_reader_and_clips_without_wrapping(tmp_path):
    write_audio(tmp_path / "a.wav", [np.array([[0.5, 2, -2]], np.float32)], 8000)
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert np.frombuffer(file.readframes(9), "<i2").tolist() == [16384, 32767, -32768]
    assert whole(tmp_path / "a.wav", 8000)[0][:, 0].tolist() == [0.5, 0.5]


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".flac", ".ogg"])
def test_a_cut_off_file_gives_what_it_has_and_says_so(tmp_path, suffix):
    path = tmp_path / f"cut{suffix}"
    if suffix == ".ogg":
        written_by_ffmpeg(path, "ogg", "libopus", 48000)
    else:
        write_audio(path, [burst()], RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    _, recording = whole(path)
    assert 0.9 < recording.seconds < 2.1
    assert ["is cut off at 0:0" in warning for warning in recording.warnings] == [True]


def test_damage_leaves_the_rest_in_time(tmp_path):
    write_audio(path := tmp_path / "a.m4a", [burst(at=2.5)], RATE)
    content = bytearray(path.read_bytes())
    content[15000:19000] = b"\xff" * 4000
    path.write_bytes(content)
    sound, recording = whole(path)
    assert 2.3 + onset(sound[:, round(2.3 * RATE) :], RATE) == pytest.approx(2.5, abs=0.001)
    assert "damaged in places" in recording.warnings[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"Verse one\n" * 50, "not a recording"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not a recording"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nother.wav\n", "not a recording"),
        (b"\0\0\0\x1cftypM4A \0\0\0\0M4A isomiso2\0\1\0\0mdat" + bytes(500), "cut off"),
    ],
)
def test_what_is_no_recording_is_refused_and_names_no_other_file(
    tmp_path, monkeypatch, content, words
):
    monkeypatch.chdir(tmp_path)
    write_audio(tmp_path / "other.wav", [burst()], RATE)
    (tmp_path / "memo.m4a").write_bytes(content)
    with pytest.raises(CompanionError, match=words):
        whole(tmp_path / "memo.m4a")


def test_the_limits_are_kept_before_any_decoding(tmp_path):
    write_audio(long := tmp_path / "long.wav", [np.zeros((1, 3700 * 100), np.float32)], 100)
    with pytest.raises(CompanionError, match="over 60 minutes"):
        Recording(long)
    with long.open("r+b") as file:
        file.truncate(decode.LARGEST_BYTES + 1)
    with pytest.raises(CompanionError, match="over 1 GB"):
        Recording(long)
    with pytest.raises(CompanionError, match="is a folder"):
        Recording(tmp_path)
    with pytest.raises(CompanionError, match="There is no file"):
        Recording(tmp_path / "gone.wav")


@pytest.mark.parametrize("rate", [1, 297_481_540])
def test_a_rate_that_no_recorder_has_is_damage(tmp_path, rate):
    with wave.open(str(tmp_path / "a.wav"), "w") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(bytes(2000))
    with pytest.raises(CompanionError, match="damaged"):
        Recording(tmp_path / "a.wav")


def test_midi_is_no_recording_whatever_its_name(tmp_path):
    (tmp_path / "a.mp3").write_bytes(b"MThd\0\0\0\6")
    assert not is_recording(tmp_path / "a.mp3")
    assert is_recording(tmp_path / "missing.m4a")


def test_a_source_that_fails_leaves_the_old_file(tmp_path):
    def failing():
        yield burst()
        raise CompanionError("Stopped.")

    (path := tmp_path / "mix.mp3").write_bytes(b"old")
    with pytest.raises(CompanionError, match="Stopped"):
        write_audio(path, failing(), RATE)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_streams_are_shifted_to_the_frame():
    ramp = [np.array([[1, 2]], np.float32), np.array([[3, 4, 5]], np.float32)]
    assert np.hstack(list(shifted(ramp, 2))).tolist() == [[0, 0, 1, 2, 3, 4, 5]]
    assert np.hstack(list(shifted(ramp, -3))).tolist() == [[4, 5]]


def test_a_title_that_is_not_in_utf_8_does_not_stop_the_sound(tmp_path):
    path = tmp_path / "old.wav"
    write_audio(path, [np.full((1, 8000), 0.1, np.float32)], 8000, {"title": "CafX"})
    path.write_bytes(path.read_bytes().replace(b"CafX", "Café".encode("latin-1")))
    recording = Recording(path)
    assert recording.title.encode().startswith(b"Caf")
    assert sum(block.shape[1] for block in recording.blocks(8000)) == 8000


@pytest.mark.parametrize("suffix", WRITTEN_SUFFIXES)
@pytest.mark.parametrize("start", [0.3, 6.7])
def test_sound_from_a_later_second_is_the_rest_of_the_whole(tmp_path, suffix, start):
    write_audio(path := tmp_path / f"take{suffix}", [burst(seconds=9, at=7)], RATE)
    recording = Recording(path)
    at_first, everything, once_read = (
        np.concatenate(list(recording.blocks(RATE, start=second)), axis=1)
        for second in (start, 0, start)
    )
    rest = everything[:, round(start * RATE) :]
    for later in (at_first, once_read):
        assert np.abs(later[:, : rest.shape[1]] - rest).max() < 0.03
    assert not recording.warnings
    assert not list(recording.blocks(RATE, start=20)) and recording.seconds < 9.1


def test_a_dictaphones_wav_is_in_time_from_a_later_second(tmp_path):
    path = written_by_ffmpeg(tmp_path / "a.wav", "wav", "adpcm_ima_wav", RATE, seconds=12, at=10)
    later = np.concatenate(list(Recording(path).blocks(RATE, start=9)), axis=1)
    assert onset(later, RATE) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".flac", ".m4a"])
def test_ctrl_c_in_the_midst_of_a_write_stops_the_encoder(suffix):
    class Interrupted(io.BytesIO):
        is_pressed = False

        def write(self, data):
            if not self.is_pressed:
                self.is_pressed = True
                signal.raise_signal(signal.SIGINT)
            return super().write(data)

    # A run in the background starts with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            encode(Interrupted(), suffix, [burst()], RATE)
    finally:
        signal.signal(signal.SIGINT, before)

import ctypes.util
import sys

import pytest

from tests import audio, needs


@pytest.fixture
def no_device(tmp_path, monkeypatch):
    """No sound server and no card, even on a machine that has them. Gives ALSA's settings file."""
    if sys.platform != "linux":
        pytest.skip("only ALSA can be pointed at a file")
    settings = tmp_path / "alsa.conf"
    settings.write_text("")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(settings))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    monkeypatch.setenv("JACK_DEFAULT_SERVER", f"none-{tmp_path.name}")
    return settings


@pytest.fixture
def heard(no_device, tmp_path):
    """A sound card that is a file. Gives a function that reads what it was sent."""
    if not ctypes.util.find_library("asound"):
        needs.cannot_run("ALSA's library is not installed")
    raw = tmp_path / "heard.raw"
    no_device.write_text(f'pcm.!default {{ type file slave.pcm {{ type null }} file "{raw}" }}')
    return lambda: audio.from_bytes(raw.read_bytes())

from tempfile import TemporaryFile

import numpy as np
import pytest

from midi_out.audio.blocks import BLOCK
from midi_out.audio.mixdown import MixChannel, mixing

RATE = 44_100
TONE = np.sin(np.arange(BLOCK) * 2 * np.pi * 440 / RATE).astype(np.float32)[None]


def mixed(*blocks):
    with mixing([MixChannel((lambda: blocks,), loudness=-20)], RATE) as mixdown:
        return [block[0] for block in mixdown.blocks()]


def test_a_quiet_passage_is_as_clean_as_a_loud_one():
    loud, quiet = mixed(TONE, TONE * np.float32(1e-4))
    gain = loud.max() / TONE.max()
    assert loud / gain == pytest.approx(TONE[0], abs=1e-4)
    assert quiet / gain * 1e4 == pytest.approx(TONE[0], abs=1e-4)


def test_the_last_of_a_dying_reverb_is_silence():
    _, tail = mixed(TONE, TONE * np.float32(1e-38))
    assert not tail.any()


def test_a_mix_that_is_closed_early_leaves_no_file_open(monkeypatch):
    files = []

    def temporary_file(**how):
        files.append(TemporaryFile(**how))  # noqa: SIM115
        return files[-1]

    monkeypatch.setattr("midi_out.audio.mixdown.TemporaryFile", temporary_file)
    with mixing([MixChannel((lambda: [TONE] * 3,), loudness=-20)] * 2, RATE) as mixdown:
        next(mixdown.blocks())
        assert [file.closed for file in files] == [False, False]
    assert [file.closed for file in files] == [True, True]

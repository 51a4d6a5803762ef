import struct
from dataclasses import replace

import numpy as np
import pytest

from companion.songs.options import read_flags
from companion.sources import GameSource
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.excerpt import excerpt_of_seconds
from generators.music.messages import Controller, control, note_on, program
from generators.music.performance import Event, Track
from midi_out.synth.render import rendered
from midi_out.synth.soundfont_file import copy_for
from tests import audio
from tests.midi_out.synth.sounding import chunk

KEYS, VELOCITIES, INSTRUMENT, SAMPLE = 43, 44, 41, 53
SAMPLES = [b"<low soft>", b"<high soft>", b"<loud>", b"<flute>", b"<kick>"]
INSTRUMENTS = [
    [{}, {KEYS: 59 << 8, SAMPLE: 0}, {KEYS: 127 << 8 | 60, SAMPLE: 1}],
    *([{SAMPLE: number}] for number in (2, 3, 4)),
]
PRESETS = {
    (0, 0): [{VELOCITIES: 79 << 8, INSTRUMENT: 0}, {VELOCITIES: 127 << 8 | 80, INSTRUMENT: 1}],
    (73, 0): [{}, {INSTRUMENT: 2}],
    (0, 128): [{INSTRUMENT: 3}],
}
GS_RESET = bytes.fromhex("f04110421240007f0041f7")


def zone_tables(letter, owners):
    """Gives the first zone of each preset or instrument, and the tables of their zones."""
    firsts, index, settings = [], [], []
    for zones in [*owners, [{}]]:
        firsts.append(len(index))
        for zone in zones:
            index.append(struct.pack("<H2x", len(settings)))
            settings += [struct.pack("<HH", *setting) for setting in zone.items()]
    return firsts, chunk(letter + b"bag", *index) + chunk(letter + b"gen", *settings)


def font_bytes(kind=17, instruments=INSTRUMENTS):
    starts, preset_zones = zone_tables(b"p", PRESETS.values())
    named = zip([*PRESETS, (0, 0)], starts, strict=True)
    presets = chunk(b"phdr", *(struct.pack("<20xHHH12x", *name, at) for name, at in named))
    starts, instrument_zones = zone_tables(b"i", instruments)
    instruments = chunk(b"inst", *(struct.pack("<20xH", at) for at in starts))
    sound = b"".join(SAMPLES)
    places = [(sound.index(sample), sound.index(sample) + len(sample) - 1) for sample in SAMPLES]
    headers = chunk(b"shdr", *(struct.pack("<20xII16xH", *at, kind) for at in places), bytes(46))
    tables = chunk(b"LIST", b"pdta", presets, preset_zones, instruments, instrument_zones, headers)
    sound = chunk(b"LIST", b"sdta", chunk(b"smpl", sound))
    return chunk(b"RIFF", b"sfbk", chunk(b"LIST", b"INFO"), sound, tables)


def copied(tmp_path, messages, content=None):
    (tmp_path / "font.sf3").write_bytes(content or font_bytes())
    return copy_for(tmp_path / "font.sf3", [Event(0, message) for message in messages])


@pytest.mark.parametrize(
    ("messages", "kept"),
    [
        ([], []),
        ([note_on(0, 59, 79)], [b"<low soft>"]),
        ([note_on(0, 60, 1)], [b"<high soft>"]),
        ([note_on(0, 59, 80), control(0, Controller.BANK, 0)], [b"<loud>"]),
        ([note_on(9, 36, 80)], [b"<kick>"]),
        ([program(1, 73), note_on(1, 60, 80)], [b"<flute>"]),
        ([note_on(1, 60, 80), program(1, 73), note_on(1, 60, 80)], [b"<loud>", b"<flute>"]),
    ],
)
def test_a_copy_holds_the_samples_that_are_played(tmp_path, messages, kept):
    copy = copied(tmp_path, messages)
    assert [sample for sample in SAMPLES if sample in copy] == kept


@pytest.mark.parametrize("message", [GS_RESET, control(0, Controller.BANK, 8), program(0, 5)])
def test_there_is_no_copy_if_the_synth_may_choose_another_preset(tmp_path, message):
    assert copied(tmp_path, [message, note_on(0, 60, 80)]) is None


def test_a_soundfont_that_is_not_compressed_needs_no_copy(tmp_path):
    assert copied(tmp_path, [note_on(0, 60, 80)], font_bytes(kind=1)) is None


def test_a_preset_whose_instrument_is_missing_is_damage(tmp_path):
    with pytest.raises(CompanionError, match=r"font\.sf3: it is damaged"):
        copied(tmp_path, [note_on(9, 36, 80)], font_bytes(instruments=INSTRUMENTS[:1]))


@pytest.mark.live
def test_a_song_sounds_the_same_from_the_copy(tmp_path):
    font = audio.soundfont("sf3/MuseScore_General_Lite.sf3")
    record = Record.parse(tmp_path / "song.txt", "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\n")
    song = GameSource(record, read_flags({"style": "soul"})).performance()
    song = excerpt_of_seconds(song, 60, 68)
    idle_bank = Track("Idle", (Event(0, control(15, Controller.BANK, 8)),))
    needing_all = replace(song, tracks=(*song.tracks, idle_bank))
    from_copy, from_whole = (np.hstack(list(rendered(p, font))) for p in (song, needing_all))
    assert np.abs(from_whole).max() > 0.1
    assert np.array_equal(from_copy, from_whole)

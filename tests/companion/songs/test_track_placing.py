"""A take finds its place by the backing in it, and is left alone if there is none."""

from functools import cache

import numpy as np
import pytest

from companion.games.album import actions
from companion.games.album.delivering import MixPlacement, deliver
from companion.games.album.folder.store import create, editing
from companion.games.album.rules.songs import Facts
from companion.placing import find_place
from companion.song_tracks import add_file
from companion.storage.sound_files import write_audio
from midi_out.audio.decode import Recording
from midi_out.synth.soundfonts import VARIABLE
from tests import audio
from tests.companion.games.album.tables import picks, setup
from tests.companion.songs.records import opened, record
from tests.phone_takes import backing_of, phone_take

LINES = ("style: pop", "tempo: 120", "form: intro (2), verse (4), chorus (4)")


@pytest.fixture(autouse=True)
def built_in_synth(monkeypatch):
    monkeypatch.setenv(VARIABLE, "none")


@cache
def song():
    return opened(record(*LINES)).performance()


@cache
def backing():
    return backing_of(song())


def take(folder, heard, start, seconds):
    return phone_take(folder / "take.m4a", song(), heard, start, seconds, np.random.default_rng(1))


def test_a_take_with_a_lead_in_is_placed_and_says_so(tmp_path):
    (tmp_path / "song.txt").write_text(record(*LINES).text)
    new = add_file(tmp_path / "song.txt", take(tmp_path, backing(), -2.3, 20))
    assert new.placement.start == pytest.approx(-2.3, abs=0.01)
    assert "by the backing" in new.news[1] and "‹at›" in new.news[1]


def test_one_section_over_sampled_sound_with_the_melody_muted(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(audio.soundfont()))
    heard = backing_of(song(), audio.soundfont(), with_melody=False)
    found = find_place(Recording(take(tmp_path, heard, 11.4, 9)), song())
    assert found.start == pytest.approx(11.4, abs=0.01)


def test_a_rough_place_is_put_right_only_by_a_backing(tmp_path):
    found = find_place(Recording(take(tmp_path, backing(), 11.8, 8)), song(), near=12)
    assert found.start == pytest.approx(11.8, abs=0.01)
    dry = Recording(take(tmp_path, None, 11.8, 8))
    assert find_place(dry, song(), near=12)[:2] == (12, False)
    assert find_place(dry, song())[:2] == (0, False)


def test_a_backing_that_repeats_exactly_places_nothing(tmp_path):
    loop = backing()[None, 4 * 22050 : 12 * 22050].astype(np.float32) / 4
    write_audio(tmp_path / "demo.wav", [loop, loop], 22050)
    write_audio(tmp_path / "take.wav", [loop[:, 22050 : 6 * 22050]], 22050)
    found = find_place(Recording(tmp_path / "take.wav"), Recording(tmp_path / "demo.wav"))
    assert (found.start, found.rivals) == (0, pytest.approx((1, 9), abs=0.005))


def test_a_delivery_is_placed_by_the_demo_unless_it_has_a_start(tmp_path):
    folder = create(tmp_path / "album", setup(3)).folder
    write_audio(tmp_path / "demo.wav", [backing()[None].astype(np.float32) / 4], 22050)
    actions.describe_song(folder, "Ana", "1", Facts(), [tmp_path / "demo.wav"])
    with editing(folder) as game:
        picks(game, 1)
    files = [take(tmp_path, backing(), -2.3, 20)]

    def start(**placing):
        album = deliver(folder, "Ana", "Ana-1.1", files, "", MixPlacement(**placing)).album
        return album.ledger.take(album.state.cards[0]).delivery.start

    assert start() == pytest.approx(-2.3, abs=0.01)
    assert start(start=1) == 1

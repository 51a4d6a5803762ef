"""The rough mix, searched for each track's own tone."""

import re
import wave
from concurrent.futures import CancelledError

import av
import numpy as np
import pytest

from companion.games.album import actions
from companion.games.album.bot import simulate
from companion.games.album.delivering import MixPlacement, deliver
from companion.games.album.folder.store import create, editing, open_album
from companion.games.album.rules import moves as m
from companion.games.album.rules.songs import Facts
from companion.games.album.sound.lineup import lineup
from companion.games.album.sound.mix import side_by_side, write_mix
from companion.storage.sound_files import write_audio
from generators.music.errors import CompanionError
from generators.music.performance import PlayedNote, Track
from midi_out.audio.decode import Recording
from midi_out.smf.write import midi_bytes
from tests import demos
from tests.companion.games.album.tables import pick, picks, play, setup
from tests.companion.games.album.tones import RATE, decibels, heard, samples_of, write_tone

DEMO, ANA, BEN, CY, MORE = TONES = 300, 700, 1100, 1700, 2300


class Band:
    """Ana and Ben are blind on song 1, and Cy has altered her track in round 2."""

    def __init__(self, place):
        self.place, self.folder = place, create(place / "a", setup(3)).folder
        demo = write_tone(place / "demo.wav", DEMO, start=0.2, seconds=3, rate=48000)
        actions.describe_song(self.folder, "Ana", "1", Facts(), [demo])
        with editing(self.folder) as game:
            picks(game, 1, 2, 1, 3, 4, 5, 6, 7, 8, 9)
            pick(play(pick(game, 1, 1, 3), m.Alter("Ana-1.1")), 1)

    def deliver(self, card, *tones, rate=RATE, height=0.3, **placing):
        files = [
            write_tone(self.place / f"{n}.wav", *np.atleast_1d(tone), rate=rate, height=height)
            for n, tone in enumerate(tones)
        ]
        return deliver(
            self.folder, card.partition("-")[0], card, files, "", MixPlacement(**placing)
        )

    def mix(self, viewer, stems=None):
        album = open_album(self.folder)
        self.mixed = write_mix(album, lineup(album, 1, viewer), self.place / "mix.wav", stems)
        return self.place / "mix.wav"

    def hears(self, viewer):
        return set(heard(self.mix(viewer), TONES))


@pytest.fixture
def band(tmp_path):
    return Band(tmp_path)


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000, 96000])
def test_each_track_is_within_five_milliseconds_of_its_place(band, rate):
    band.deliver("Ana-1.1", ANA, rate=rate, start=1.25)
    band.deliver("Ben-1.1", BEN, MORE, rate=48000, start=-0.3)
    places = {DEMO: 0.2, ANA: 1.75, BEN: 0.2, MORE: 0.2}
    assert heard(band.mix("Cy"), TONES) == pytest.approx(places, abs=0.002)


def test_a_mix_has_exactly_what_its_player_may_hear(band):
    band.deliver("Ana-1.1", ANA)
    assert [band.hears(p) for p in ("Ana", "Ben", "Cy")] == [{DEMO, ANA}, {DEMO}, {DEMO, ANA}]
    assert "secret from Ben" in band.mixed.notices[0]
    band.deliver("Cy-2.1", CY)  # the alter takes its original's place, and keeps its secret
    assert [band.hears(p) for p in ("Ana", "Ben", None)] == [{DEMO, CY}, {DEMO}, {DEMO}]
    assert band.mixed.notices == ()
    band.deliver("Ben-1.1", BEN)
    assert band.hears("Ben") == {DEMO, BEN, CY}
    band.deliver("Cy-2.1", replaces="nothing")
    assert band.hears("Ben") == {DEMO, ANA, BEN, CY}


def test_a_full_mix_replaces_what_it_holds_and_keeps_its_secrets(band):
    band.deliver("Ana-1.1", ANA)
    done = band.deliver("Cy-2.2", (CY, MORE), full_mix=True)
    assert "takes the place of the demo and Ana-1.1" in " ".join(done.news)
    assert [band.hears(p) for p in ("Ana", "Ben")] == [{CY, MORE}, {DEMO}]
    band.deliver("Ben-1.1", BEN)
    assert band.hears("Ben") == {CY, MORE, BEN}
    band.deliver("Ana-1.1", ANA)  # newer than the mix
    assert band.hears("Ben") == {CY, MORE, BEN, ANA}


def test_a_full_mix_that_is_not_here_or_not_sound_replaces_nothing(band):
    band.deliver("Cy-2.2", CY, full_mix=True)
    (path,) = band.folder.glob("tracks/*")
    for content, why in [(b"x" * path.stat().st_size, "no sound"), (b"RIFF", "sync")]:
        path.write_bytes(content)
        assert band.hears("Cy") == {DEMO}
        assert why in band.mixed.notices[0]


def test_tracks_are_levelled_and_a_level_goes_on_top(band):
    band.deliver("Ana-1.1", ANA, height=0.01)
    band.deliver("Ben-1.1", BEN, height=0.99)
    mix = band.mix("Cy")
    ana, ben = decibels(mix, ANA), decibels(mix, BEN)
    assert abs(ana - ben) < 1.5 and -6 < ana - decibels(mix, DEMO) < -3
    band.deliver("Ben-1.1", level=-6)
    assert decibels(band.mix("Cy"), BEN) == pytest.approx(ben - 6, abs=0.1)


def test_nothing_clips_and_the_stems_add_up_to_the_mix(band, tmp_path):
    band.deliver("Ana-1.1", ANA, MORE, level=24)
    band.deliver("Ben-1.1", BEN, level=24, start=0.7)
    mix = samples_of(band.mix("Cy", tmp_path / "stems"))
    stems = sorted((tmp_path / "stems").iterdir())
    assert [path.stem[10:] for path in stems] == ["Demo", "Ana-1.1 1", "Ana-1.1 2", "Ben-1.1"]
    assert 0.8 < np.abs(mix).max() < 0.85
    assert np.abs(sum(map(samples_of, stems)) - mix).max() < 1e-3


@pytest.mark.parametrize("has_midi_demo", [False, True])
def test_a_midi_track_is_in_its_place_without_the_secret_beside_it(band, has_midi_demo):
    def write(name, *tracks):
        (band.place / name).write_bytes(midi_bytes(demos.performance(*tracks, bars=1)))
        return band.place / name

    if has_midi_demo:
        demo = write("demo.mid", Track.of("Top", [PlayedNote(0, 400, 103, 60, 0)]))
        actions.describe_song(band.folder, "Ana", "1", Facts(), [demo])
    own = Track.of("Bell", [PlayedNote(960, 1900, 93, 100, 1)])  # 1760 Hz
    other = Track.of("Overdub: x [Ana-1.1]", [PlayedNote(0, 1900, 86, 100, 2)])  # 1175 Hz
    deliver(band.folder, "Cy", "2.2", [write("take.mid", own, other)], "", MixPlacement(start=0.5))
    place = 0.5 + demos.performance(own, bars=1).seconds_at(960)
    assert heard(band.mix("Ben"), (1760, 1175)) == pytest.approx({1760: place}, abs=0.005)


def test_a_mix_replaces_no_demo_and_needs_something_to_hear(band):
    album = open_album(band.folder)
    for song, name, message in [
        (1, "demo.wav", "made from"),
        (1, "a.txt", "written as"),
        (2, "a.wav", "no demo"),
    ]:
        with pytest.raises(CompanionError, match=message):
            write_mix(album, lineup(album, song, None), band.place / name)


def test_the_track_list_is_numbered_and_tagged(band, cli, tmp_path):
    assert "every ballot" in cli("album mix a -o out", status=1)
    actions.describe_song(band.folder, "Ana", "2", Facts("A/B"), [tmp_path / "demo.wav"])
    simulate(band.folder)
    actions.set_tracklist(band.folder, "Ana", "2,3,1")
    assert "Track 2: Song 3 has no demo" in cli("album mix a -o out")
    assert sorted(p.name for p in tmp_path.glob("out/*")) == ["01 A-B.mp3", "03 Song 1.mp3"]
    with av.open(tmp_path / "out" / "03 Song 1.mp3") as file:
        tags = [file.metadata[name] for name in ("title", "album", "artist", "track")]
    assert tags == ["Song 1", "Test", "Ana, Ben and Cy", "3/3"]


def test_mixes_that_are_under_way_give_up_when_nobody_waits_for_them(band, tmp_path):
    album, ends = open_album(band.folder), []

    def mix(place, stop):
        try:
            if place:
                assert stop.wait(30)
            return write_mix(album, lineup(album, 1, "Ana"), tmp_path / f"{place}.mp3", stop=stop)
        except CancelledError:
            ends.append(place)

    with side_by_side(mix, range(20)) as results:
        next(results)
    assert [path.name for path in tmp_path.glob("*.mp3")] == ["0.mp3"]
    assert len(ends) <= 3


def test_files_of_floats_keep_their_balance_though_one_passes_full_scale(band, tmp_path):
    files = [tmp_path / "loud.wav", tmp_path / "soft.wav"]
    for path, tone, height in zip(files, (ANA, MORE), (4, 0.4), strict=True):
        samples = height * np.sin(2 * np.pi * tone * np.arange(3 * RATE) / RATE)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = RATE
        with av.open(path, "w") as file:
            file.mux(file.add_stream("pcm_f32le", rate=RATE, layout="mono").encode(frame))
    deliver(band.folder, "Ana", "Ana-1.1", files, "", MixPlacement())
    band.mix("Ana", tmp_path / "stems")
    _, loud, soft = (np.abs(samples_of(path)).max() for path in sorted(tmp_path.glob("stems/*")))
    assert loud / soft == pytest.approx(10, rel=0.02)


def test_the_page_has_players_with_only_its_readers_sound(band, cli, tmp_path):
    def on_the_page(flags):
        cli(f"export a -o page.html {flags}")
        sources = re.findall(
            r'<audio [^>]*src="(.*?)"', (tmp_path / "page.html").read_text("utf-8")
        )
        files = [*(tmp_path / s.replace("%20", " ") for s in sources), *tmp_path.glob("page-*/*")]
        return [set(heard(file, TONES)) for file in files]

    band.deliver("Ana-1.1", ANA)
    assert on_the_page("--as Ana") == [{DEMO, ANA}, {ANA}, {DEMO, ANA}]
    assert on_the_page("") == [{DEMO}]


@pytest.mark.parametrize(
    "command",
    [
        "album mix a 1 -o a/mix.wav",
        "album mix a 1 -o mix.wav --stems a/new/stems",
        "album mix a 1 -o link/mix.wav",
        "export a -o a/page.html",
    ],
)
def test_a_blind_mix_is_never_written_into_the_shared_folder(band, cli, tmp_path, command):
    band.deliver("Ana-1.1", ANA)
    (tmp_path / "link").symlink_to(band.folder)
    before = sorted(band.folder.rglob("*"))
    assert "outside the album's folder" in cli(f"{command} --as Ana", status=1)
    assert sorted(band.folder.rglob("*")) == before and not (tmp_path / "mix.wav").exists()
    cli("album mix a 1 -o a/mix.wav --as Ben")  # his has only the demo


def test_a_page_tells_what_its_mixes_lack_every_time(band, cli, tmp_path):
    band.deliver("Cy-2.2", CY)
    actions.describe_song(band.folder, "Ana", "2", Facts(), [tmp_path / "gone.wav"])
    demo = tmp_path / "demo.wav"
    demo.write_bytes(demo.read_bytes()[:100_000])
    for _ in ("mixed", "from the cache"):
        said = " ".join(cli("export a -o page.html --as Cy").split())
        assert "Song 1: The recording of the demo is cut off" in said
        assert "cannot play Song 2" in said


def test_the_commands_take_what_a_delivery_may_have(band, cli, tmp_path):
    for name, tone in (("x.wav", ANA), ("y.wav", MORE)):
        write_tone(tmp_path / name, tone)
    assert "format 2" in cli("album deliver a 1.1 x.wav y.wav --start 0:01.5 --level -3dB --as Ana")
    assert "Ana-1.1 (from 0:02 -3 dB)" in cli("album mix a 1 -o m.flac --as Ana")
    assert heard(tmp_path / "m.flac", TONES) == pytest.approx(
        {DEMO: 0.2, ANA: 2, MORE: 2}, abs=0.002
    )
    for flags in (
        "--start soon",
        "--level 99",
        "--level nan",
        "--replaces Ben-1.1",
        "--without 1.2",
    ):
        assert "Traceback" not in cli(f"album deliver a 1.1 {flags}", status=1)


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".flac", ".m4a", ".mid"])
def test_a_cut_off_delivery_lifts_no_blind_and_ousts_no_take(band, suffix):
    band.deliver("Ana-1.1", ANA)
    path = band.place / f"cut{suffix}"
    if suffix == ".mid":
        path.write_bytes(midi_bytes(demos.band()))
    else:
        tone = Recording(write_tone(band.place / "whole.wav", MORE, seconds=4))
        write_audio(path, tone.blocks(RATE), RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    before = sorted(band.folder.rglob("*"))
    for player in ("Ana", "Ben"):
        with pytest.raises(CompanionError, match="cut off"):
            deliver(band.folder, player, "1.1", [band.place / "demo.wav", path])
    assert sorted(band.folder.rglob("*")) == before


def test_a_file_with_no_samples_is_refused_and_a_silent_one_is_told_of(band):
    with wave.open(str(band.place / "empty.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
    with pytest.raises(CompanionError, match="no sound"):
        deliver(band.folder, "Cy", "2.2", [band.place / "empty.wav"])
    assert "silent" in band.deliver("Cy-2.2", CY, height=0).album.notices[0]


def test_a_new_take_keeps_the_place_of_the_last(band):
    band.deliver("Ana-1.1", ANA, start=1.25, level=-3)
    assert "It starts at 0:01.25." in band.deliver("Ana-1.1", MORE).news
    assert heard(band.mix("Ana"), TONES) == pytest.approx({DEMO: 0.2, MORE: 1.75}, abs=0.002)
    band.deliver("Ana-1.1", MORE, start=0)
    assert heard(band.mix("Ana"), TONES)[MORE] == pytest.approx(0.5, abs=0.002)


def test_an_alter_takes_the_whole_song_away_only_when_told_to(band):
    with editing(band.folder) as game:
        play(pick(game, 1, 1, 3), m.Alter("the demo"))
    done = band.deliver("Ana-3.1", ANA)
    assert (band.hears("Ana"), done.album.ledger.format) == ({DEMO, ANA}, 1)
    band.deliver("Ana-3.1", replaces="demo")
    assert band.hears("Ana") == {ANA}
    band.deliver("Ana-3.1", replaces="nothing")
    band.deliver("Ana-1.1", MORE, full_mix=True, holding=())
    band.deliver("Cy-2.1", CY)  # it alters that full mix
    assert band.hears("Cy") == {MORE, CY}

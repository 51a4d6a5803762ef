import re
from dataclasses import replace
from itertools import accumulate, pairwise

import pytest

from companion.games.album.actions import describe_song
from companion.games.album.folder.store import editing, open_album
from companion.games.album.prompts.ideas import things_to_try
from companion.games.album.rules import moves
from companion.games.album.rules.directives import Column
from companion.games.album.rules.songs import Facts
from companion.games.album.sound.facts import known
from companion.storage.midi_files import read_midi
from generators.music.errors import CompanionError
from generators.music.performance import PlayedNote, Track
from midi_out.smf.write import midi_bytes
from tests import demos, recordings
from tests.companion.games.album.tones import decibels, write_tone

MIDI_SONG, AUDIO_SONG = 1, 2
COUNTERPOINT_STRINGS, RHYTHM_THROAT, AMBIANCE_ALTER = (3, 1), (4, 2), (2, 3)
LAGGED = 3
DEMO_TRACKS = ["Voice", "Piano", "Bass", "Drums"]


class Band:
    def __init__(self, run, folder):
        self.run, self.folder = run, folder

    def pick(self, player, song, dice, alter=None):
        with editing(self.folder) as album:
            for move in (
                moves.PickSong(song),
                moves.Roll(dice, at_table=True),
                moves.Place(Column.DO, Column.INSTRUMENT),
                moves.Keep(),
                moves.Roll((LAGGED,), at_table=True),
                moves.Keep(),
                *([moves.Alter(alter)] if alter else []),
            ):
                album.play(player, move)

    def turn(self, player, song, dice=COUNTERPOINT_STRINGS, alter=None):
        """The second pick is a song that nobody else has."""
        self.pick(player, song, dice, alter)
        self.pick(player, 5 if player == "Ana" else 6, RHYTHM_THROAT)

    def sketch(self, player, *more, **options):
        said = self.run("album", "sketch", "album", "--as", player, *more, **options).stdout
        paths = [line.partition(": ")[2] for line in said.splitlines() if line.endswith(".mid")]
        return said, *(self.folder.parent / path for path in paths)

    def deliver(self, player, card, path):
        self.run("album", "deliver", "album", card, "--as", player, "--file", path)


@pytest.fixture
def band(run, tmp_path):
    (tmp_path / "demos").mkdir()
    (tmp_path / "demos" / "a.mid").write_bytes(midi_bytes(demos.band()))
    for letter in "bcdefghijkl":
        (tmp_path / "demos" / f"{letter}.wav").write_bytes(b"never opened")
    run("album", "new", "album", "--players", "Ana,Ben", "--songs", "demos", "--table")
    return Band(run, tmp_path / "album")


def names(path):
    return [track.name for track in read_midi(path).performance.tracks]


def test_a_card_becomes_a_part_on_the_demo_under_a_name_that_gives_nothing_away(band):
    band.turn("Ana", MIDI_SONG)
    said, song, part = band.sketch("Ana", "1.1")
    assert names(song) == [*DEMO_TRACKS, "Overdub: counterpoint, strings, lagged [Ana-1.1]"]
    assert names(part) == names(song)[-1:]
    assert "counterpoint" not in song.name
    assert "secret from Ben" in said
    assert band.sketch("Ana", "1.1")[1] == song
    other = band.sketch("Ana", "1.1", "--take", "2")[1]
    assert other.read_bytes() != song.read_bytes()
    assert len(list(song.parent.iterdir())) == 4


def test_a_sketch_goes_into_the_shared_folder_only_once_all_may_hear_it(band):
    band.turn("Ana", MIDI_SONG)
    before = sorted(band.folder.rglob("*"))
    assert band.sketch("Ana", "1.1")[2].is_file()
    assert sorted(band.folder.rglob("*")) == before
    band.turn("Ben", 7)
    assert band.sketch("Ana", "1.1")[2].parent == band.folder / "sketches"


def test_a_blind_track_is_left_out_until_the_blind_lifts(band):
    band.turn("Ana", MIDI_SONG)
    band.turn("Ben", MIDI_SONG, RHYTHM_THROAT)
    before = band.sketch("Ben", "1.1")
    band.deliver("Ana", "1.1", band.sketch("Ana", "1.1")[1])
    assert band.sketch("Ben", "1.1") == before
    assert "Ana-1.1" not in before[0] + str(names(before[1]))
    band.deliver("Ben", "1.1", before[2])
    assert names(band.sketch("Ben", "1.1")[1])[4].endswith("[Ana-1.1]")
    assert "is Ana's" in band.run("album", "sketch", "album", "Ana-1.1", status=1).stderr


def test_a_blind_part_does_not_get_out_inside_a_later_delivery(band):
    band.turn("Ana", MIDI_SONG)
    band.turn("Ben", MIDI_SONG, RHYTHM_THROAT)
    band.turn("Ana", MIDI_SONG, RHYTHM_THROAT)
    band.turn("Ben", 7)
    band.sketch("Ana", "1.1")
    both = band.sketch("Ana", "2.1")[1]
    assert [name[-9:] for name in names(both)[4:]] == ["[Ana-1.1]", "[Ana-2.1]"]
    band.deliver("Ana", "2.1", both)
    heard = names(band.sketch("Ben", "1.1")[1])
    assert [name[-9:] for name in heard[4:]] == ["[Ana-2.1]", "[Ben-1.1]"]


def test_additions_stack_each_on_a_channel_of_its_own(band, tmp_path):
    band.turn("Ana", MIDI_SONG)
    band.turn("Ben", 7)
    band.turn("Ana", 8)
    band.turn("Ben", MIDI_SONG, RHYTHM_THROAT)
    band.turn("Ana", MIDI_SONG)
    # From a DAW: the demo's bass again, and a banjo on the voice's channel, in other ticks.
    bass = [n._replace(start=n.start // 5, end=n.end // 5) for n in demos.band().tracks[2].notes]
    tracks = (Track.of("Low end", bass), Track.of("Banjo", [PlayedNote(96, 192, 67, 90, 0)]))
    daw = replace(demos.performance(*tracks, bars=4), resolution=96)
    (tmp_path / "daw.mid").write_bytes(midi_bytes(daw))
    band.deliver("Ana", "1.1", "daw.mid")
    band.deliver("Ben", "2.1", write_tone(tmp_path / "voice.wav", 440))
    said, song, _ = band.sketch("Ana", "3.1")
    tracks = read_midi(song).performance.tracks
    assert [track.name for track in tracks[4:6]] == [
        "Overdub: Banjo [Ana-1.1]",
        "Overdub: rhythm, throat, lagged [Ben-2.1]",
    ]
    assert tracks[4].notes[0][:3] == (480, 960, 67)
    assert len({track.notes[0].channel for track in tracks}) == len(tracks) == 7
    assert "Ana-1.1 (as delivered) and Ben-2.1 (a sketch stands in)" in said


def test_an_alter_card_reworks_the_addition_that_it_names(band):
    band.turn("Ana", MIDI_SONG)
    band.turn("Ben", 7)
    band.deliver("Ana", "1.1", band.sketch("Ana", "1.1")[2])
    band.turn("Ana", 8)
    band.turn("Ben", MIDI_SONG, AMBIANCE_ALTER, alter="Ana-1.1")
    *kept, altered = names(band.sketch("Ben", "2.1")[1])
    assert kept == DEMO_TRACKS
    assert altered.startswith("Overdub of Overdub: counterpoint") and altered.endswith("[Ben-2.1]")


def test_a_recording_is_asked_about_once(band):
    band.turn("Ana", AUDIO_SONG)
    said, _, part = band.sketch("Ana", "1.1", typed="H\nAm\n96\nAm | F | C G | E7\n")
    assert said.count("Key (") == 2 and "no melody to follow" in said
    song = open_album(band.folder).song(AUDIO_SONG)
    assert (song.key, song.tempo, song.chords) == ("A minor", "96", "Am | F | C G | E7")
    made = read_midi(part).performance
    assert [change.symbol for change in made.chords] == ["Am", "F", "C", "G", "E7"]
    assert made.seconds == pytest.approx(10)
    assert "Key (" not in band.sketch("Ana", "1.1", "--take", "2")[0]


def test_without_answers_nothing_is_written_and_flags_are_answers_too(band):
    band.turn("Ana", AUDIO_SONG)
    failed = band.run("album", "sketch", "album", "1.1", "--as", "Ana", typed="Am\n", status=1)
    assert "--tempo 96" in failed.stderr
    assert not (band.folder / "sketches").exists()
    assert "Chords (" in band.sketch("Ana", "1.1", "--key", "D", "--tempo", "80", typed="\n")[0]
    assert "Chords (" not in band.sketch("Ana", "1.1")[0]


def test_a_whole_sketch_with_a_blind_part_in_it_is_not_handed_over(band):
    band.turn("Ana", MIDI_SONG)
    band.turn("Ben", MIDI_SONG, RHYTHM_THROAT)
    band.turn("Ana", MIDI_SONG, RHYTHM_THROAT)
    band.turn("Ben", 7)
    band.sketch("Ana", "1.1")
    band.deliver("Ana", "2.1", band.sketch("Ana", "2.1")[1])
    boards = [band.run("show", "album", "--as", player).stdout for player in ("Ana", "Ben")]
    assert ["tracks/" in board for board in boards] == [True, False]
    flags = "--as", "Ana", "--instrument", "alter", "--track", "Ana-1.1"
    assert "secret from Ben" in band.run("album", "sketch", "album", "2.1", *flags, status=1).stderr


@pytest.fixture
def memo(band, tmp_path):
    """Song 2 is a recording of Am F C G, which drifts about 100 bpm."""
    made = recordings.band(bars=8)
    made.saved(tmp_path / "demos" / "b.wav")
    band.turn("Ana", AUDIO_SONG, RHYTHM_THROAT)
    return made


def test_a_recording_tells_its_own_facts_and_the_sketch_goes_on_its_mix(band, memo, tmp_path):
    said = band.run("album", "song", "album", "2").stdout
    assert "Am | F | C | G (repeated to the end)\n" in said and "heard in the demo" in said
    assert 96 <= int(re.search(r"(\d+) bpm, 4/4", said)[1]) <= 104
    band.turn("Ben", AUDIO_SONG)
    band.deliver("Ben", "1.1", write_tone(tmp_path / "blind.wav", 9000, seconds=9))
    band.turn("Ana", AUDIO_SONG)
    band.deliver("Ana", "2.1", write_tone(tmp_path / "own.wav", 7000, seconds=9))
    said, _, part = band.sketch("Ana", "1.1")
    assert "Key (" not in said
    made = read_midi(part).performance
    first = made.seconds_at(made.tracks[0].notes[0].start)
    assert min(abs(memo.beats[:, None] + [0, 0.3] - first).flat) < 0.04
    (mix,) = part.parent.glob("*.mp3")
    assert not (band.folder / "sketches").exists()
    assert decibels(mix, 7000) > decibels(mix, 9000) + 12


def test_a_melody_a_start_and_half_the_tempo_are_kept_for_everyone(band, memo, tmp_path):
    (tmp_path / "tune.txt").write_text("E5w | C5w | G5w | D5w")
    flags = "--melody", "tune.txt", "--start", f"{memo.bars[1]:.2f}", "--do", "mimic"
    said, _, part = band.sketch("Ana", "1.1", *flags)
    assert "for everyone" in said
    (tmp_path / "tune.txt").unlink()
    assert band.sketch("Ana", "1.1", "--do", "mimic")[2] == part
    made = read_midi(part).performance
    assert made.seconds_at(made.tracks[0].notes[0].start) >= memo.bars[1] - 0.05
    band.sketch("Ana", "1.1", "--tempo", "half")
    assert 48 <= float(open_album(band.folder).song(AUDIO_SONG).tempo) <= 52


def test_a_sketch_warns_of_the_players_own_blind_part_that_lies_under_it(band):
    band.turn("Ana", MIDI_SONG)
    band.turn("Ben", MIDI_SONG, RHYTHM_THROAT)
    band.turn("Ana", MIDI_SONG, RHYTHM_THROAT)
    band.turn("Ben", 7)
    assert "secret" not in band.sketch("Ana", "2.1")[0]
    band.sketch("Ana", "1.1")
    said, song, _ = band.sketch("Ana", "2.1")
    assert "still secret from Ben" in said and not song.is_relative_to(band.folder)


def test_half_the_tempo_of_a_midi_demo_with_no_click_holds_for_the_next_sketch(band, tmp_path):
    played = demos.band()
    slower = [
        Track.of(t.name, [n._replace(start=n.start * 9 // 7, end=n.end * 9 // 7) for n in t.notes])
        for t in played.tracks
    ]
    free = replace(played, tracks=tuple(slower), length=played.length * 9 // 7)
    (tmp_path / "demos" / "a.mid").write_bytes(midi_bytes(free))
    band.turn("Ana", MIDI_SONG)
    found = band.sketch("Ana", "1.1")[2]
    halved = band.sketch("Ana", "1.1", "--tempo", "half")[2]
    assert open_album(band.folder).song(MIDI_SONG).tempo == "39"  # 100 * 7/9 / 2
    assert band.sketch("Ana", "1.1")[2] == halved != found


@pytest.mark.parametrize("slip", [{"title": "b"}, {"start": "never"}])
def test_a_song_that_is_refused_leaves_no_copy_of_its_melody(band, tmp_path, slip):
    (tmp_path / "tune.txt").write_text("E5w | C5w")
    with pytest.raises(CompanionError):
        describe_song(band.folder, "Ana", "1", Facts(melody=str(tmp_path / "tune.txt"), **slip))
    assert not (band.folder / "melodies").exists()


def test_a_sketch_quotes_the_idea_that_it_plays_and_takes_go_round_the_playable_ones(band):
    band.turn("Ana", MIDI_SONG, RHYTHM_THROAT)
    album = open_album(band.folder)
    ideas = things_to_try(album, album.state.cards[0], known(album, MIDI_SONG))
    quotes = []
    for take in "123":
        said = " ".join(band.sketch("Ana", "1.1", "--take", take)[0].split())
        number, quote = re.search(r'Idea (\d): "(.+?)"', said).groups()
        assert ideas[int(number) - 1].startswith(quote)
        quotes.append(quote)
    assert quotes[0] == ideas[3]
    assert "Idea" not in band.sketch("Ana", "1.1", "--do", "ambiance")[0]


def test_an_idea_is_played_in_the_bars_that_the_card_names(band, monkeypatch):
    hit = "Hit {backbeat}{on} through {bars}, and leave every other beat empty."
    monkeypatch.setattr("companion.games.album.prompts.ideas._Deck._next", lambda *_: hit)
    band.turn("Ana", MIDI_SONG, RHYTHM_THROAT)
    said, _, part = band.sketch("Ana", "1.1")
    named = re.search(r"Hit beats 2 and 4 through bars (\d+) to (\d+)", " ".join(said.split()))
    first, last = map(int, named.groups())
    notes = read_midi(part).performance.tracks[0].notes
    loudest = max(note.velocity for note in notes)
    assert {note.start // demos.BAR + 1 for note in notes} <= {*range(first, last + 1)}
    assert {n.start % demos.BAR for n in notes if n.velocity > 0.9 * loudest} <= {480, 1440}


LEAD = [(76, 1), (74, 1), (72, 1), (67, 1), (69, 1), (72, 3), (69, 1), (72, 1), (77, 1), (76, 1)]


@pytest.mark.parametrize("delivered", ["lead.mid", "lead.wav"])
def test_mimic_follows_a_delivered_line_where_the_demo_has_no_tune(band, tmp_path, delivered):
    whole = demos.band(bars=4)
    (tmp_path / "demos" / "a.mid").write_bytes(midi_bytes(replace(whole, tracks=whole.tracks[1:])))
    starts = [480 * beats for beats in accumulate([0, *(beats for _, beats in LEAD)])]
    line = [
        PlayedNote(*ticks, note[0], 90, 0)
        for ticks, note in zip(pairwise(starts), LEAD, strict=True)
    ]
    (tmp_path / "lead.mid").write_bytes(
        midi_bytes(demos.performance(Track.of("Sax", line), bars=4))
    )
    recordings.hummed(LEAD, tempo=100, cents=0, wait=0).saved(tmp_path / "lead.wav")
    band.turn("Ana", MIDI_SONG)
    band.deliver("Ana", "1.1", delivered)
    band.turn("Ben", 7)
    band.turn("Ana", MIDI_SONG, RHYTHM_THROAT)
    said, _, part = band.sketch("Ana", "2.1", "--do", "mimic", "--effect", "clean", "--take", "2")
    assert "the line of Ana-1.1" in " ".join(said.split()) and "no melody" not in said
    played = read_midi(part).performance.tracks[0].notes
    assert [(n.start, n.pitch % 12) for n in played] == [(n.start, n.pitch % 12) for n in line]


def test_a_line_that_is_still_secret_is_not_followed(band, tmp_path):
    whole = demos.band(bars=4)
    (tmp_path / "demos" / "a.mid").write_bytes(midi_bytes(replace(whole, tracks=whole.tracks[1:])))
    (tmp_path / "lead.mid").write_bytes(midi_bytes(replace(whole, tracks=whole.tracks[:1])))
    band.turn("Ana", MIDI_SONG)
    band.turn("Ben", MIDI_SONG, RHYTHM_THROAT)
    band.deliver("Ana", "1.1", "lead.mid")
    band.turn("Ana", MIDI_SONG, RHYTHM_THROAT)
    assert "no melody to follow" in band.sketch("Ana", "2.1", "--do", "mimic")[0]

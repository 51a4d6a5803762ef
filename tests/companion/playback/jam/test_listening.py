"""A band that listens to a scripted player. A beat is half a second, and a bar two."""

from dataclasses import replace
from itertools import combinations
from random import Random
from statistics import mean

import pytest

from companion.playback.jam.plan import JamPlan
from companion.playback.jam.recording import RecordingFile
from companion.playback.jam.rendered import RenderedPass
from companion.playback.jam.steering import Command, Interplay, JamAction, Practice
from companion.playback.jam.view import view_of
from companion.sources import Source
from companion.storage.midi_files import read_midi
from generators.styles.reader import built_in_names
from midi_out.live.recorder import Recorder
from tests.jamming import Bench, chord, played, song_take

BAND = ("Bass", "Drums", "Piano", "Guitar", "Strings")
CHORD_PARTS = ("Piano", "Guitar", "Strings")
LEFT_HAND = Interplay(left_hand=60)
PHRASE = played(0, 3, 0.25, 80)


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    return song_take(tmp_path_factory.mktemp("song"))


def jam(take, events=None, section="solo", bars=8, commands=(), watcher=None, **plan):
    loop = take.form.find(section)
    bench = Bench(take, start=loop.start, loop=loop, **plan)
    if events is not None:
        bench.plug_in(events)
    for seconds, *command in commands:
        bench.at(seconds, lambda command=command: bench.jam.do(Command(*command)))
    bench.views = []
    for seconds in watcher or ():
        bench.at(seconds, lambda: bench.views.append(view_of(bench.jam)))
    bench.run(until=2 * bars - 0.01)
    assert bench.output.sounding() == set()
    return bench


def later(events, seconds):
    return [(time + seconds, message) for time, message in events]


def one_pass(bench, number, *parts):
    notes = bench.heard(*parts, start=16 * number, stop=16 * number + 15.9)
    return sorted((round(time - 16 * number, 2), *rest) for time, *rest in notes)


@pytest.mark.parametrize("interplay", [Interplay(), LEFT_HAND])
def test_with_nobody_playing_the_first_pass_is_the_export(take, interplay):
    export = Source.open(take.recipe.record.path).performance()
    bench = Bench(take, interplay=interplay)
    bench.plug_in([])
    bench.run()
    for track in export.tracks:
        heard = sorted(bench.heard(track.name))
        wanted = sorted((export.seconds_at(n.start), n.pitch, n.velocity) for n in track.notes)
        assert [note[1:] for note in heard] == [note[1:] for note in wanted]
        assert [note[0] for note in heard] == pytest.approx([n[0] for n in wanted], abs=0.001)


def test_every_pass_is_new_and_brings_a_new_thing_to_try(take):
    bench = jam(take, bars=32, watcher=(1, 17, 33, 49))
    for part in ("Bass", "Drums", "Piano"):
        assert all(a != b for a, b in combinations([one_pass(bench, n, part) for n in range(4)], 2))
    assert len({view.idea for view in bench.views}) == 4


def test_a_steady_band_plays_every_pass_as_exported_whatever_the_player_does(take):
    bench = jam(take, played(0, 32, 0.125, 120), bars=16, interplay=Interplay(steady=True))
    assert one_pass(bench, 0) == one_pass(bench, 1) == one_pass(jam(take), 0)


@pytest.mark.parametrize("interplay", [Interplay(), Interplay(trade=4), Interplay(steady=True)])
def test_the_browser_gets_the_same_passes_as_the_ports(take, interplay):
    loop = take.form.find("solo")
    plan = JamPlan(loop.start, loop, interplay=interplay, practice=Practice(modulate=2))
    bench = jam(take, bars=24, interplay=interplay, practice=plan.practice)
    for number in range(3):
        stretch = RenderedPass(take, plan, is_counted_in=False)
        heard, plan = stretch.performance(), stretch.following()
        notes = [n for n in heard.tracks[0].notes if heard.seconds_at(n.start) < 15.9]
        assert sorted(n[2:4] for n in notes) == sorted(n[1:] for n in one_pass(bench, number))


@pytest.mark.parametrize(
    ("style", "section"),
    [*((style, "solo") for style in built_in_names()), ("pop", "verse"), ("swing", "chorus")],
)
def test_the_band_rises_with_loud_busy_playing_within_two_bars_and_comes_back(
    tmp_path, style, section
):
    take = song_take(tmp_path, f"style: {style}")
    size = 2 * len(take.form.find(section))
    soft = played(0, size, 0.5, 45)
    events = soft + played(size, 2 * size, 0.125, 112) + later(soft, 2 * size)
    bench = jam(take, events, section, bars=size + 4)
    band = [part.name for part in take.cues.parts if not part.role.is_melody]
    before, loud, after = (
        bench.heard(*band, start=n * size + 4, stop=n * size + 7.9) for n in range(3)
    )
    for calm in (before, after):
        assert mean(note[2] for note in loud) >= mean(note[2] for note in calm) + 10
        assert len(loud) >= 1.25 * len(calm)


def test_a_light_touch_is_judged_against_its_own_range(take):
    rising = played(0, 8, 0.25, 30) + played(8, 16, 0.25, 62)
    falling = played(0, 8, 0.25, 110) + played(8, 16, 0.25, 62)
    high, low = (jam(take, events).heard(*BAND, start=12) for events in (rising, falling))
    assert mean(note[2] for note in high) >= mean(note[2] for note in low) + 10


def test_one_stray_note_moves_nothing(take):
    assert jam(take, chord(3, 0.2, 90, velocity=127)).heard() == jam(take).heard()
    soft = played(0, 16, 0.25, 45)
    slip = [(time, "904c7f" if time == 6.5 else message) for time, message in soft]
    assert slip != soft
    assert jam(take, slip).heard() == jam(take, soft).heard()


def test_the_chords_thin_out_and_leave_the_register_of_the_player(take):
    middle = played(0, 16, 0.375, 76, pitches=(60, 62, 64, 67, 69, 67, 64, 62))
    alone, under = (jam(take, e, "chorus").heard(*CHORD_PARTS, start=4) for e in ([], middle))

    def in_the_way(notes):
        return mean(62 <= note[1] <= 67 for note in notes)

    assert len(under) < 0.7 * len(alone)
    assert in_the_way(under) < 0.5 * in_the_way(alone)


def test_a_gap_is_answered_and_after_long_silence_the_band_plays_as_written(take):
    bench = jam(take, played(0, 3.5, 0.25, 76), watcher=(3, 4.5, 15))
    assert [view.band for view in bench.views[1:]] == ["Guitar answers you", "listening"]
    line = bench.heard("Guitar", start=4, stop=6)
    assert 3 <= len(line) == len({time for time, *_ in line})  # single notes
    assert not bench.heard("Guitar", stop=4)
    assert bench.heard(start=12) == jam(take).heard(start=12)


def test_a_gap_in_mid_bar_is_answered_there_and_the_answer_gives_way_to_the_player(take):
    phrase = played(0, 2.25, 0.25, 76)
    assert len(jam(take, phrase).heard("Guitar", start=3, stop=4)) >= 3
    assert len(jam(take, phrase + played(3.1, 6, 0.25, 76)).heard("Guitar", stop=6)) == 1


def test_with_the_melody_muted_its_bars_are_free_for_answers(take):
    phrase = played(0, 3.5, 0.25, 76)
    sung, muted = (
        jam(take, phrase, "verse", 3, watcher=(4.5,), muted=parts).views[0].band
        for parts in ((), ("Hook", "Lead"))
    )
    assert ("answers" in sung, "answers" in muted) == (False, True)


def test_a_player_who_is_not_in_the_export_comes_in_with_a_sound(tmp_path):
    take = song_take(tmp_path, "form: solo", "solo-energy: 1")
    bench = jam(take, played(0, 16, 0.125, 120))
    [guitar] = [part for part in take.cues.parts if part.name == "Guitar"]
    own = [sent[0] for sent in bench.output.messages if int(sent[1], 16) in guitar.channels]
    assert "Guitar" in take.players.spares
    assert own.index("c") < own.index("9")


@pytest.mark.parametrize("size", [2, 4, 8])
def test_one_phrase_gets_four_different_answers_in_turns_of_any_length(take, size):
    turn = 2 * size
    events = [event for n in (1, 3, 5, 7) for event in later(PHRASE, n * turn)]
    bench = jam(take, events, bars=9 * size, interplay=Interplay(trade=size))
    turns = [bench.heard("Lead", "Hook", start=n * turn, stop=(n + 1) * turn) for n in range(9)]
    assert [bool(notes) for notes in turns] == [True, False] * 4 + [True]
    shapes = [
        [(round(time % turn, 2), pitch - notes[0][1]) for time, pitch, _ in notes]
        for notes in turns[2::2]
    ]
    own = [(time, int(message[2:4], 16) - 72) for time, message in PHRASE if message[0] == "9"]
    assert all(a != b for a, b in combinations([own, *shapes], 2))


def test_the_melody_rests_in_the_players_turn_wherever_the_song_is(take):
    bench = jam(take, section="verse", interplay=Interplay(trade=4), watcher=(1, 7, 9))
    assert bench.heard("Lead", "Hook", stop=8) == jam(take, None, "verse").heard(
        "Lead", "Hook", stop=8
    )
    assert not bench.heard("Lead", "Hook", start=8)
    cues = [(view.is_your_turn, view.turn_changes_in) for view in bench.views]
    assert cues == [(False, None), (False, 1), (True, None)]


@pytest.mark.parametrize("style", built_in_names())
def test_the_bass_takes_the_left_hands_root_on_its_beat_or_within_an_eighth(tmp_path, style):
    hands = [  # beat, seconds late, keys, root
        (2.0, -0.2, (50, 53, 57), 2),
        (4.5, -0.01, (46, 50), 10),
        (6.0, 0.12, (44, 48, 51), 8),
        (9.0, 0.2, (40, 47), 4),
        (11.5, -0.24, (49, 53, 56), 1),
        (16.0, -0.1, (42, 46, 49), 6),
    ]
    events = [e for beat, late, keys, _ in hands for e in chord(beat + late, 0.3, *keys)]
    bench = jam(song_take(tmp_path, f"style: {style}"), events, bars=9, interplay=LEFT_HAND)
    for beat, late, _, root in hands:
        time, pitch, _ = bench.heard("Bass", start=beat + max(0, late))[0]
        assert pitch % 12 == root
        assert time == pytest.approx(beat, abs=0.25 if late > 0 else 0.002)


@pytest.mark.parametrize("late", [-0.004, 0.02, 0.06, 0.11])
@pytest.mark.parametrize(("held", "first"), [(1.8, 1), (0.2, 2)])
def test_a_hand_that_is_a_little_late_gets_no_blip_of_the_old_chord(take, late, held, first):
    """A hand that holds its chords is seen to lift. One that stabs them is known by its habit."""
    chords = [(48, 52, 55), (54, 58, 49)] * 3  # C and F#, which share no note
    events = []
    for bar, (root, *others) in enumerate(chords):
        time = 2 * bar + (late if bar else 0.02)
        events += chord(time, held, root) + chord(time + 0.006, held, *others)
    bench = jam(take, events, "chorus", bars=6, interplay=LEFT_HAND)
    for bar in range(first, 6):
        notes = bench.heard("Bass", *CHORD_PARTS, start=2 * bar, stop=2 * bar + 0.2)
        assert not {pitch % 12 for _, pitch, _ in notes} & {key % 12 for key in chords[bar - 1]}
        assert notes[0][0] - 2 * bar < min(late + 0.05, 0.126)
        assert bench.heard("Drums", start=2 * bar)[0][0] == pytest.approx(2 * bar, abs=0.002)


def test_the_band_waits_no_more_than_a_sixteenth_for_a_hand_that_does_not_come(take):
    bench = jam(take, chord(0.02, 1.8, 50, 53, 57), "chorus", bars=4, interplay=LEFT_HAND)
    firsts = [bench.heard("Bass", start=2 * bar)[0] for bar in (1, 3)]
    assert [(round(time, 3), pitch % 12) for time, pitch, _ in firsts] == [(2.125, 2), (6, 2)]


def test_a_chord_holds_when_the_hand_lifts_and_is_named_and_recorded_as_it_sounds(take, tmp_path):
    loop = take.form.find("verse")
    bench = Bench(take, start=loop.start, interplay=LEFT_HAND, transposition=2)
    recorder, views = Recorder(bench.transport.song, bench.transport.path), []
    bench.jam.record(RecordingFile(tmp_path / "take.mid", recorder))
    bench.plug_in(chord(2.9, 0.2, 46, 50, 53), recorder=recorder)
    bench.at(3.5, lambda: views.append(view_of(bench.jam)))
    bench.at(9, lambda: bench.jam.do(Command(JamAction.LEFT_HAND, 0)))
    bench.run(until=13.9)
    bench.jam.recording.close()
    assert {pitch % 12 for _, pitch, _ in bench.heard("Piano", start=3, stop=10)} == {10, 2, 5}
    assert not bench.heard("Lead", "Hook", start=3, stop=10)
    assert bench.heard("Lead", "Hook", start=10)
    [view] = views
    assert (view.is_led, view.harmonies[0].chord) == (True, "Bb")
    assert (view.chart[1].chords[-1], view.chart[2].chords) == ("Bb", ("Bb",))
    song = read_midi(tmp_path / "take.mid").performance
    named = [(song.seconds_at(change.tick), change.symbol) for change in song.chords]
    assert named[named.index((3, "Bb")) + 1][0] == 10


def test_the_hook_is_shown_in_the_key_that_sounds_beside_the_players_notes(take):
    bench = jam(
        take,
        later(PHRASE, 0.05),
        commands=[(0.5, JamAction.TRANSPOSE, 3)],
        bars=2,
        watcher=(1.1, 2.5),
    )
    before, after = bench.views
    stated = take.players.song.stating_section.melody.statements[0]
    assert [note.name for note in before.hook] == [str(note.pitch.name) for note in stated]
    assert [note.name for note in after.hook] == [str(n.pitch.name.transposed(-3)) for n in stated]
    assert [note.name for note in before.played] == ["C", "D", "E", "G", "A"]
    assert before.played[-1].end == 1


@pytest.mark.parametrize("seed", range(8))
def test_no_note_hangs_whatever_is_played_steered_or_unplugged(take, seed):
    dice = Random(seed)
    events = [(dice.uniform(0, 30), f"b040{dice.choice(['00', '7f'])}") for _ in range(10)]
    for _ in range(60):
        time, low = dice.uniform(0, 30), dice.randrange(36, 84)
        keys = {low + dice.randrange(9) for _ in range(dice.randint(1, 4))}
        events += chord(time, dice.uniform(0.02, 1.5), *keys, velocity=dice.randint(1, 127))
    interplay = Interplay(trade=dice.choice([0, 2, 4]), left_hand=dice.choice([0, 60]))
    bench = Bench(take, start=8, loop=range(8, 20), interplay=interplay, count_in=seed % 2)
    keyboard, left = bench.plug_in(events), []
    for _ in range(14):
        bench.press(dice.uniform(0, 30), dice.choice("ud+-pl1234m"))
    bench.press(11, " ")
    bench.press(12.2, " ")
    bench.at(20, lambda: setattr(keyboard, "present", False))
    bench.at(20.5, lambda: left.append({s for s in bench.output.sounding() if s[0] != 15}))
    bench.at(21, lambda: setattr(keyboard, "present", True))
    bench.run(until=dice.uniform(25, 30))
    assert left == [set()]
    assert bench.output.sounding() == set()


@pytest.mark.parametrize("seed", range(3))
def test_no_note_of_the_band_outstays_its_bars_while_the_music_goes_on(take, seed):
    dice, events = Random(seed), []
    for _ in range(40):
        low = dice.randrange(36, 84)
        events += chord(dice.uniform(0, 28), 0.2, low, low + 4, velocity=dice.randint(1, 127))
    interplay = replace(LEFT_HAND, left_hand=60 * (seed > 0))
    bench = Bench(take, interplay=interplay)
    bench.plug_in(events)
    bench.run(until=40)
    since = {}
    for time, sent in bench.output.notes:
        if sent[0] == "9":
            since[sent[1:4]] = time
        else:
            assert time - since.pop(sent[1:4]) < 4.5


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (("--trade", "3"), 2, "'3' is not one of"),
        (("--left-hand", "C0"), 2, "from C1 to C8"),
        (("--left-hand", "C4"), 1, "Name that with --input"),
        (("--left-hand", "60", "--hook"), 1, "Only a song's own band"),
    ],
)
def test_what_the_band_cannot_do_is_refused_with_the_way_out(run, take, flags, status, said):
    assert said in run("play", take.recipe.record.path, *flags, status=status).stderr

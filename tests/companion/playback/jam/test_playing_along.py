"""The player's instrument: heard, recorded and answered. A beat is half a second."""

from pathlib import Path
from time import sleep

import pytest

from companion.playback.jam.recording import RecordingFile
from companion.playback.jam.takes import Take
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.storage.midi_files import read_midi
from generators.music.errors import CompanionError
from midi_out.live.recorder import Recorder
from midi_out.smf.write import midi_bytes
from tests.jamming import Bench


def notes(times, pitches):
    return [
        event
        for time, pitch in zip(times, pitches, strict=True)
        for event in ((time, f"90{pitch:x}64"), (time + 0.2, f"80{pitch:x}40"))
    ]


def record(bench, path, events, latency=0.0):
    recorder = Recorder(bench.transport.song, bench.transport.path)
    bench.jam.record(RecordingFile(path, recorder))
    bench.plug_in(events, latency, recorder)


def take_in(path):
    song = read_midi(path).performance
    [take] = [track for track in song.tracks if track.name == "Take"]
    return [song.seconds_at(note.start) for note in take.notes]


def test_the_player_sounds_on_a_free_channel_and_holds_a_note_through_the_loops_turn():
    bench = Bench(loop=range(1))
    bench.plug_in([(1.5, "934064"), (2.5, "834040"), (2.6, "992464")])
    bench.run(until=3)
    own = [(round(time, 1), sent) for time, sent in bench.output.sent if sent[1] == "f"]
    assert own[:3] == [(0, "cf00"), (1.5, "9f4064"), (2.5, "8f4040")]
    assert "992464" in bench.output.messages  # a pad stays a drum


def test_a_take_is_in_time_with_what_was_heard_through_a_loop_a_tempo_and_a_pause(tmp_path):
    bench = Bench(loop=range(1))
    record(bench, tmp_path / "take.mid", notes([0.35, 2.04, 3.333, 5.0, 7.3], [60] * 5), 0.05)
    bench.press(1.2, *"+" * 10)  # 160 from 1.5 s, so beats fall at 3.75 and 4.125
    bench.press(4, " ")
    bench.press(6.99, " ")
    bench.run(until=8)
    bench.jam.recording.close()
    resumed = next(time for time, _ in bench.struck(1) if time > 5)
    wanted = [0.3, 1.99, 3.283, 4.125 + 7.25 - resumed]
    assert take_in(tmp_path / "take.mid") == pytest.approx(wanted, abs=0.001)


def test_an_earlier_take_of_the_same_name_is_kept(tmp_path):
    for text in ("first", "second"):
        (tmp_path / "take.mid").write_text(text)
        record(Bench(), tmp_path / "take.mid", [])
    assert [(tmp_path / f"take-{n}.mid").read_text() for n in (1, 2)] == ["first", "second"]


def test_a_save_that_fails_is_told_and_does_not_stop_the_music(tmp_path):
    bench = Bench()
    record(bench, path := tmp_path / "take.mid", [])
    path.unlink()
    path.mkdir()
    bench.run(watcher=lambda: sleep(0.001))
    assert "Cannot write" in bench.news[0]
    assert bench.struck(1)[-1] == (23.5, 47)
    with pytest.raises(CompanionError, match="it is a folder"):
        bench.jam.recording.close()


def answer_to(events, *keys, **plan):
    bench = Bench(**plan)
    bench.plug_in(events)
    bench.press(0.1, *keys)
    bench.run(until=33)
    assert bench.output.sounding() == set()
    return bench.struck(0)


def test_the_lead_answers_in_its_next_turn_and_then_goes_back_to_its_part():
    lead = answer_to(notes([8.02, 8.48, 8.77, 10.0], [60, 64, 67, 62]))
    times = [time for time, _ in lead]
    assert (times[:6], times[-2:]) == ([0, 2, 4, 6, 12, 12.5], [20, 22])
    assert lead[5][1] > lead[4][1]
    assert 14 <= times[-3] <= 15
    assert lead[-3][1] % 12 in {8, 11, 2}  # on E7, but not its root


def test_with_no_phrase_the_lead_plays_what_is_written():
    assert answer_to([])[4:6] == [(12, 72), (14, 72)]


def test_the_last_phrase_of_a_looped_trade_is_answered_as_it_comes_round_in_the_new_key():
    lead = answer_to(notes([12, 13], [66, 62]), "u", start=2, loop=range(2, 10))
    answer = [note for note in lead if 16 <= note[0] < 20]
    (first, high), (second, low) = answer[:2]
    assert (first, second, high > low) == (16, 17, True)
    assert answer[-1][1] % 12 in {10, 1}  # on Gb


@pytest.mark.parametrize("name", ["notebook-1.txt", "notebook-sheet-1.txt", "maids-1.txt"])
@pytest.mark.parametrize("is_exported", [False, True])
def test_whoever_plays_when_the_stand_says_so_gets_an_answer(tmp_path, name, is_exported):
    source = Source.open(Path(__file__).parents[3] / "formats" / name)
    if is_exported:
        (tmp_path / "song.mid").write_bytes(midi_bytes(source.performance()))
        source = Source.open(tmp_path / "song.mid")
    take = Take.of(source, SongFlags())
    trade, form = take.form.find("trade"), take.form
    starts = {bar: take.cues.song.seconds_at(form.bar_lines[bar]) for bar in trade}
    turn = min(form.open_bars.intersection(trade))
    cue = starts[turn] - starts[trade.start]
    bench, answered = Bench(take, start=trade.start), set()
    bench.plug_in(notes([cue, cue + 0.5], [60, 64]))

    def watch():
        if bench.jam.band.answer:
            answered.add(form.bar_at(bench.transport.position))

    bench.run(starts[trade[-1]] - starts[trade.start], watch)
    bars_a_turn = turn - trade.start
    assert answered == set(range(turn + bars_a_turn, turn + 2 * bars_a_turn))

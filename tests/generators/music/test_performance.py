import pytest

from generators.music.messages import control, note_off, note_on
from generators.music.meter import Meter
from generators.music.performance import (
    Event,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)


def test_at_one_tick_notes_end_then_settings_change_then_notes_start():
    settings = [Event(10, control(0, 7, 90)), Event(10, control(0, 1, 5))]
    track = Track.of("", [PlayedNote(10, 20, 50, 80, 0), PlayedNote(0, 10, 60, 80, 0)], settings)
    assert [message for tick, message in track.events if tick == 10] == [
        note_off(0, 60), control(0, 7, 90), control(0, 1, 5), note_on(0, 50, 80),
    ]  # fmt: skip


def test_a_pitch_never_overlaps_itself_on_a_channel():
    notes = [(0, 100, 60, 80, 0), (40, 60, 60, 80, 0), (40, 50, 60, 80, 0), (20, 90, 60, 80, 1)]
    track = Track.of("", [PlayedNote(*note) for note in notes])
    assert track.notes == ((0, 40, 60, 80, 0), (20, 90, 60, 80, 1), (40, 60, 60, 80, 0))


def test_notes_from_untidy_events():
    events = (
        Event(0, note_off(0, 59)),
        Event(0, note_on(0, 60, 70)),
        Event(5, note_on(0, 62, 71)),
        Event(10, note_on(0, 60, 0)),
        Event(30, control(0, 7, 1)),
    )
    assert Track("", events).notes == ((0, 10, 60, 70, 0), (5, 30, 62, 71, 0))


PIECE = Performance(
    "", 100, 1100,
    tempos=(TempoChange.from_bpm(0, 120), TempoChange.from_bpm(400, 60)),
    meters=(MeterChange(0, Meter(4, 4)), MeterChange(500, Meter(3, 4))),
    tracks=(),
)  # fmt: skip


@pytest.mark.parametrize(("tick", "seconds"), [(0, 0), (100, 0.5), (400, 2), (450, 2.5), (1100, 9)])
def test_ticks_and_seconds_follow_the_tempo_map(tick, seconds):
    assert PIECE.seconds_at(tick) == pytest.approx(seconds)
    assert PIECE.tick_at(seconds) == pytest.approx(tick)


def test_a_change_of_meter_starts_a_bar():
    assert [bar[:2] for bar in PIECE.bars] == [(0, 400), (400, 500), (500, 800), (800, 1100)]
    assert [PIECE.bar_at(tick) for tick in (0, 399, 400, 500, 5000)] == [0, 0, 1, 2, 3]
    assert [PIECE.tempo_at(tick).bpm for tick in (399, 400)] == [120, 60]

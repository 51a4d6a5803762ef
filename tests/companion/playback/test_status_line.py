import io
import threading

import pytest
from rich.cells import cell_len

from companion.terminal.playback.status_line import Position, StatusLine, status
from generators.music.chords import Chord, ChordChange
from generators.music.performance import Marker
from tests.playing import set_up, song, track

SONG = song(
    track("A", 0, [(0, 7680, 60)]),
    length=7680,
    markers=(Marker(0, "Intro"), Marker(3840, "サビ\x1b")),
    chords=(ChordChange(0, None), ChordChange(3840, Chord.parse("F#m7"))),
)


def test_the_line_shows_section_bar_chord_and_progress():
    assert status(SONG, Position.at(SONG, 3840), None, 50) == (
        "サビ   bar 3/4  F#m7       [=====     ]  0:04/0:08"
    )


def test_the_times_follow_the_speed():
    assert status(SONG, Position.at(SONG, 3840, speed=2), None, None).startswith("0:02/0:04")


@pytest.mark.parametrize("width", [1, 20, 40, 79, 200])
def test_the_line_fills_the_terminal_and_never_wraps(width):
    assert cell_len(status(SONG, Position.at(SONG, 5000), 12, width)) == width


def test_a_terminal_that_takes_no_text_does_not_hold_up_the_music():
    go_on = threading.Event()

    class Paused(io.StringIO):
        def write(self, text):
            assert go_on.wait(30)
            return super().write(text)

    (transport, _, output), screen = set_up(SONG), Paused()
    line = StatusLine(screen, redraw=False)
    transport.run(line)
    assert (output.notes[-1], screen.getvalue()) == ((8, "803c40"), "")
    go_on.set()
    line.close()
    assert screen.getvalue().startswith("0:00/0:08  Intro  bar 1/4  N.C.\n")

from dataclasses import replace
from types import SimpleNamespace

import pytest
from rich.cells import cell_len

from companion.playback.jam.steering import Practice
from companion.playback.jam.view import view_of
from companion.terminal.jam.keyboard import WindowsKeyboard, ansi_keys
from companion.terminal.jam.rows import Ink, Run, ansi
from generators.music.performance import Lyric, Marker
from generators.music.pitch import Key
from generators.music.score import KeyChange
from tests.jamming import Bench, take_of, tune


def seen(bench, seconds, width=79, height=24):
    stand, rows = bench.stand, []
    bench.at(seconds, lambda: rows.extend(stand.rows(width, height)))
    bench.run(until=seconds + 0.01)
    return rows


def text(bench, seconds):
    return "\n".join(" ".join("".join(s.text for s in row).split()) for row in seen(bench, seconds))


def test_the_stand_shows_the_place_the_chords_the_notes_and_the_cue():
    shown = text(Bench(), 15.1)
    for line in (
        "Verse [Trade] Outro",
        "Trade, bar 6 of 8 ○ ○ ● ○ beat 3",
        "│ Dm │ E7 │ Am │ F │",
        "Chord E7 then Am F G",
        "Guide G# D then C E",
        "Scale E F G# A B C D",
        "Your turn in 2…",
    ):
        assert line in shown.splitlines()


def test_the_notes_follow_a_transposition():
    bench = Bench(start=6)
    bench.press(0.1, "d", "d")
    shown = text(bench, 2.1)
    assert "Bb major (-2)" in shown
    assert "Guide F# C then Bb D\nScale D Eb F# G A Bb C" in shown


def test_the_chords_ahead_follow_the_loop_into_its_next_key():
    bench = Bench(loop=range(2), practice=Practice(modulate=5))
    assert "Chord G7 then F C7 Bb" in text(bench, 2.1)


def test_the_words_for_a_section_are_shown():
    take = take_of(tune())
    verse, *others = take.form.sections
    form = replace(take.form, sections=(replace(verse, lyric="Name the door."), *others))
    assert "Words Name the door." in text(Bench(replace(take, form=form)), 1)


def test_a_file_with_no_sections_chords_or_key_still_has_a_stand():
    shown = text(Bench(take_of(replace(tune(), markers=(), chords=(), key=None))), 2.1)
    assert "[Bars 1-8] Bars 9-12" in shown
    assert "│ 1 │ 2 │ 3 │ 4 │" in shown


@pytest.mark.parametrize(("width", "height"), [(0, 1), (19, 6), (39, 12), (79, 24), (200, 60)])
def test_any_terminal_is_kept_to_and_a_small_one_keeps_the_chord(width, height):
    song = replace(tune(), title="長い\x1b[31m" * 30, markers=(Marker(0, "サビ\x07" * 40),))
    rows = seen(Bench(take_of(song)), 1, width, height)
    lines = [ansi([Run(s.text, Ink.PLAIN) for s in row], width, True) for row in rows]
    assert len(lines) <= height
    assert all(cell_len(line) <= width and line.isprintable() for line in lines)
    assert height < 6 or any(line.startswith("Chord  C") for line in lines)


@pytest.mark.parametrize(
    ("typed", "keys", "rest"),
    [
        ("l\x1b[C\x1bOA ", ["l", "right", "up", " "], ""),
        ("\x1b[15~\x1bq\x1bOP3", ["3"], ""),
        ("\x1b", [], ""),
        ("u\x1b[1;", ["u"], "\x1b[1;"),
    ],
)
def test_arrows_are_read_and_other_sequences_passed_over(typed, keys, rest):
    assert ansi_keys(typed) == (keys, rest)


def test_windows_gives_the_same_keys():
    waiting = list(b"l\xe0M\x00;+")  # with the right arrow and F1
    console = SimpleNamespace(kbhit=lambda: bool(waiting), getch=lambda: bytes([waiting.pop(0)]))
    assert WindowsKeyboard(console).pressed() == ["l", "right", "+"]


SUNG = replace(
    tune(),
    lyrics=tuple(
        Lyric(beat * 480, text)
        for beat, text in [
            *[(1, "Leave "), (2, "the "), (3, "light\r"), (4, "burn"), (6, "ing\r")],
            *[(40, "Good"), (41, "night\r")],
        ]
    ),
)


@pytest.mark.parametrize(
    ("plan", "seconds", "sung", "to_come", "following"),
    [
        ({}, 0.1, "", "Leave the light", "burning"),
        ({}, 1.1, "Leave the ", "light", "burning"),
        ({}, 1.55, "Leave the light", "", "burning"),
        ({}, 1.9, "", "burning", "Goodnight"),
        ({}, 2.1, "burn", "ing", "Goodnight"),
        ({}, 8, "", "", ""),
        ({}, 17, "", "Goodnight", ""),
        ({"loop": range(2)}, 2.1, "burn", "ing", "Leave the light"),
        ({"loop": range(2)}, 3.9, "", "Leave the light", "burning"),
    ],
)
def test_the_words_are_shown_as_they_are_sung(plan, seconds, sung, to_come, following):
    bench, views = Bench(take_of(SUNG), **plan), []
    bench.at(seconds, lambda: views.append(view_of(bench.jam)))
    shown, [view] = text(bench, seconds), views
    begun, rest = "".join(view.words[: view.sung]), "".join(view.words[view.sung :])
    assert (begun.strip(), rest.strip(), view.next_words) == (sung.strip(), to_come, following)
    assert (f"Sing {sung}{to_come}\n{following}" in shown) == bool(sung or to_come)


def test_the_stand_follows_a_change_of_key():
    song = tune()
    changed = replace(song, key_changes=(KeyChange(song.markers[1].tick, Key.parse("G")),))
    assert "C major" in text(Bench(take_of(changed)), 3.1)
    later = text(Bench(take_of(changed)), 11.1)  # over the C chord of the trade
    assert "G major" in later
    assert "F#" in later.replace("♯", "#")

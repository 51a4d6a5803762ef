"""Directions as they are typed."""

from dataclasses import fields

import pytest

from generators.arrange.typed_directions import DIRECTIONS
from generators.music.directions import Directions, Feel
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key

C = Key.parse("C")


def read(name, text):
    return DIRECTIONS[name].read(text, C, Meter())


def pitches(directions):
    return " ".join(str(note.pitch) for note in directions.bass.notes)


def test_every_direction_can_be_typed():
    assert list(DIRECTIONS) == [field.name for field in fields(Directions)]


@pytest.mark.parametrize(
    ("name", "typed", "written"),
    [
        ("mix", "Drums = off; piano -6 dB", "drums=off, piano=-6"),
        ("energy", " 2", "2"),
        ("groove", "Half time", "half-time"),
        ("style", "Bossa", "bossa-nova"),
        ("key", "−3", "-3"),
        ("key", "2", "+2"),
        ("key", "Eb", "Eb major"),
        ("harmony", "Both", "both"),
        ("bass", "E2q. E2e G2q A2q", "E2q. E2e G2q A2q |"),
        ("bass", "E E G A", "E2q E2q G2q A2q |"),
        ("bass", "none", "none"),
        ("drums", "Kick=x..x x…, hi-hat: xx xx | xo xo", "kick=x..x x..., hat=xx xx | xo xo"),
        ("drums", "none", "none"),
    ],
)
def test_a_direction_is_written_plainly_and_reads_back(name, typed, written):
    value = read(name, typed)
    assert DIRECTIONS[name].write(value, C, Meter()) == written
    assert read(name, written) == value


@pytest.mark.parametrize(
    ("name", "typed", "advice"),
    [
        ("energy", "6", "from 1"),
        ("groove", "halftim", "Did you mean half-time"),
        ("groove", "rock", "-style"),
        ("style", "rok", "Did you mean rock"),
        ("key", "up", r"like \+2"),
        ("key", "+13", "-12 to"),
        ("harmony", "abov", "Did you mean above"),
        ("bass", "(G1e) | C2w", "no pickup"),
        ("drums", "snair=..x. ..x.", "Did you mean snare"),
        ("drums", "kick=x..", "For the kick, .* not a bar"),
        ("drums", "kick=x. x., kick=xx xx", "two patterns"),
    ],
)
def test_a_mistake_says_the_way_out(name, typed, advice):
    with pytest.raises(CompanionError, match=advice):
        read(name, typed)


def test_a_riff_and_a_named_key_follow_the_song_there_and_back():
    given = Directions(key=Key.parse("D"), bass=read("bass", "E1 G1 A1 B1"))
    up, down = given.transposed(2, 2), given.transposed(-2, -2)
    assert (up.key, pitches(up)) == (Key.parse("E"), "F#1 A1 B1 C#2")
    assert (down.key, pitches(down)) == (C, "D1 F1 G1 A1")
    assert down.transposed(2, 2) == given
    assert Directions(key=2).transposed(2, 2).key == 2


def test_one_verse_takes_what_it_leaves_open_from_all_verses():
    every = Directions(energy=2, groove=Feel.HELD, key=2)
    assert Directions(energy=4, key=0).over(every) == Directions(energy=4, groove=Feel.HELD, key=0)

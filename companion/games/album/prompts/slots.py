"""The words that fit an idea to its song and its player. Each has a vague form too."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby, pairwise

from companion.games.album.rules.directives import instrument_column
from companion.games.album.sound.facts import KnownFacts
from companion.wording import listed
from generators.music.chart import parse_chart
from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.times import clock_time
from generators.overdub.directive import Instrument

Pick = Callable[[int, str], int]
"""Chooses one of so many things, from 0, and the same one each time for the same purpose."""

VAGUE = {
    "key": "the key",
    "tonic": "the home note",
    "second": "the scale's second note",
    "third": "the key's third",
    "fifth": "the key's fifth",
    "sour": "flattened second",
    "scale": "the first five notes of the scale",
    "tonic_hz": "about 220 Hz",
    "chord": "the opening chord",
    "next": "the chord after it",
    "change": "the first change of chord",
    "root": "the opening chord's root",
    "c3": "the opening chord's third",
    "notes": "the opening chord's notes",
    "nroot": "the next chord's root",
    "n3": "the next chord's third",
    "tempo": "the song's tempo",
    "sixteenth": "a sixteenth",
    "triplet": "a triplet eighth",
    "eighth": "an eighth",
    "dotted": "a dotted eighth",
    "quarter": "a quarter note",
    "bar_length": "one bar",
    "sixteenth_bare": "sixteenth",
    "eighth_bare": "eighth note",
    "eighth_hz": "two pulses a beat",
    "quarter_hz": "the tempo",
    "at": "the second section",
    "bars": "one section",
    "late": "the last section",
    "peak": "the song's highest note",
    "opening": "the tune's first few notes",
    "free": "in the octave that the demo leaves emptiest",
    "pulse": "the strongest beats",
    "backbeat": "the weak beats",
}
_QUARTERS = {"sixteenth": 1 / 4, "triplet": 1 / 3, "eighth": 1 / 2, "dotted": 3 / 4, "quarter": 1}
_QUARTERS |= {"sixteenth_bare": 1 / 4, "eighth_bare": 1 / 2}
_BACKBEATS = {"4/4": "beats 2 and 4", "3/4": "beats 2 and 3", "2/4": "beat 2", "6/8": "count 4"}
_BACKBEATS |= {"12/8": "counts 4 and 10"}
_BORROWED = {
    Instrument.STRINGS: " on any strings that you can borrow or sample",
    Instrument.KEYBOARD: " on any keys that you can find",
}
_HOUSEHOLD = ("a jar of rice", "a cardboard box", "a saucepan lid", "a bunch of keys", "a mug")
_VOICE = re.compile(r"(?i)voice|vocal|sing|speech|harmon(?:y|ies)|choir")
_ROOMY_BASS = 48
"""C3. A demo that stays above it has left the bass free."""


def song_slots(known: KnownFacts, pick: Pick) -> dict[str, str]:
    """Name the song's own notes, chords, times and places, as far as they are known."""
    song, slots = known.song, dict(VAGUE)
    key, meter, beat = None, Meter(), 0.0
    with suppress(CompanionError):
        slots |= _of_key(key := Key.parse(song.key))
    with suppress(CompanionError):
        meter = Meter.parse(song.meter or "4/4")
        slots["backbeat"] = _BACKBEATS.get(str(meter) if song.meter else "", VAGUE["backbeat"])
    with suppress(CompanionError):
        slots |= _of_chords([c for bar in parse_chart(song.chords) for c in bar if c], pick)
    with suppress(ValueError, ZeroDivisionError, OverflowError):
        beat = 60 / float(song.tempo)
        slots |= _of_tempo(beat, meter)
    if found := known.found:
        slots |= _of_bars(known, pick)
        slots |= {"pulse": "the kick drum's hits"} if found.has_drums else {}
        if key and found.register:
            low, high = found.register
            is_low = low >= _ROOMY_BASS and pick(2, "register")
            side = f"below {key.spell(low)}" if is_low else f"above {key.spell(high)}"
            slots["free"] = f"{side}, where the demo leaves room"
        if key and found.peak:
            slots["peak"] = f"the high {key.spell(found.peak[0]).name}"
            if known.bar_seconds:
                slots["peak"] += f" in {_bar(known, found.peak[1] - 1)}"
            slots["opening"] = f"the tune's opening {'-'.join(_names(key, found.opening))}"
    return slots


def own_instrument(owned: Sequence[str], column: Instrument | None, pick: Pick) -> str:
    """Choose one of the player's own instruments that suits the card. Empty if none does."""
    fitting = [name for name in owned if (instrument_column(name) or Instrument.ETC) is column]
    return fitting[pick(len(fitting), "instrument")] if fitting else ""


def places(bars: int, pick: Pick) -> dict[str, range]:
    """Choose the bars, counted from 0, that {bars} means, and those from {at} and from {late}.

    They start with phrases of eight bars, or of four in a short demo. A very short one has none.
    """
    size = 8 if bars >= 32 else 4
    if (phrases := bars // size) < 2:
        return {}
    first = size * pick(phrases, "bars")
    at, late = size * (1 + pick(max(1, phrases // 2), "at")), size * max(1, phrases * 3 // 4)
    return {"bars": range(first, first + size), "at": range(at, bars), "late": range(late, bars)}


def player_slots(owned: Sequence[str], column: Instrument | None, pick: Pick) -> dict[str, str]:
    """Put the part on one of the player's own instruments, of those that suit the card."""
    name = own_instrument(owned, column, pick)
    is_sung = column is Instrument.THROAT and bool(not name or _VOICE.search(name))
    borrowed = _BORROWED.get(column, "") if owned and column else ""
    return {
        "on": f" on your {name}" if name and not is_sung else borrowed,
        "axe": f"your {name}" if name else _HOUSEHOLD[pick(len(_HOUSEHOLD), "object")],
        "play": "sing" if is_sung else "play",
        "Play": "Sing" if is_sung else "Play",
    }


def _names(key: Key, notes: Sequence[int]) -> list[str]:
    return [str(key.spell(note).name) for note in notes]


def _of_key(key: Key) -> dict[str, str]:
    scale = [str(name) for name in key.scale]
    five = [str(name) for name in key.pentatonic]
    hertz = 440 * 2 ** ((key.tonic.pitch_class - 9) % 12 / 12 - 1)
    sour = key.tonic.transposed(6 if key.tonic.alter < 0 else -5).simplified()
    names = dict(zip(("tonic", "second", "third", "fifth"), (*scale[:3], scale[4]), strict=True))
    sour_name = {"sour": str(sour)} if sour.pitch_class not in key.pitch_classes else {}
    return (
        names | sour_name | {"key": str(key), "scale": listed(five), "tonic_hz": f"{hertz:.0f} Hz"}
    )


def _of_chords(chords: list[Chord], pick: Pick) -> dict[str, str]:
    if not (changes := list(dict.fromkeys(pairwise(chord for chord, _ in groupby(chords))))):
        return {}
    chord, then = changes[pick(len(changes), "change")]
    return {
        "chord": str(chord),
        "next": str(then),
        "change": f"the change from {chord} to {then}",
        "root": str(chord.root),
        "c3": str(chord.tones[1]),
        "notes": listed(map(str, chord.tones[:4])),
        "nroot": str(then.root),
        "n3": str(then.tones[1]),
    }


def _of_tempo(beat: float, meter: Meter) -> dict[str, str]:
    slots = {name: f"{VAGUE[name]} ({1000 * beat * n:.0f} ms)" for name, n in _QUARTERS.items()}
    return slots | {
        "tempo": f"{60 / beat:.0f} bpm",
        "bar_length": f"one bar ({beat * meter.quarters:.2f} s)",
        "eighth_hz": f"{2 / beat:.1f} Hz",
        "quarter_hz": f"{1 / beat:.1f} Hz",
    }


def _of_bars(known: KnownFacts, pick: Pick) -> dict[str, str]:
    if not (chosen := places(len(known.bar_seconds), pick)):
        return {}
    first, size = chosen["bars"].start, len(chosen["bars"])
    time = clock_time(int(known.bar_seconds[first]))
    bars = f"the {size} bars from {time}"
    if first + size <= known.bars_shown:
        bars = f"bars {first + 1} to {first + size} (from {time})"
    return {"bars": bars} | {name: _bar(known, chosen[name].start) for name in ("at", "late")}


def _bar(known: KnownFacts, index: int) -> str:
    """Name a bar by its time, and by its number only if the card's chart shows it."""
    time = clock_time(int(known.bar_seconds[index]))
    return f"bar {index + 1} ({time})" if index < known.bars_shown else f"the bar at {time}"

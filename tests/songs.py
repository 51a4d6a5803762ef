"""Briefs and songs for tests of the arranger."""

import random

from generators.arrange.assemble import assemble
from generators.compose.brief import HookNote, SongBrief, Value
from generators.compose.options import SongOptions
from generators.music.chart import parse_chart
from generators.music.chords import chord_at
from generators.music.score import SectionKind
from generators.music.song import Mood, Theme
from generators.songwriting.composing import completed, drafted
from generators.songwriting.performing import as_performed
from generators.songwriting.voice import with_voice

VALUES = {"w": Value.WHOLE, "h": Value.HALF, "q": Value.QUARTER, "e": Value.EIGHTH}
MOODS = {"H": Mood.LOVE, "D": Mood.GOOD_TIMES, "C": Mood.DEFIANCE, "S": Mood.LOSS}
USUAL = "3w 4h 5q 5e 4e 2e 1e 3w"
EXTREME = (
    "1w 5w 1w 5w 2w 4w 3w 1w",
    "1e 2e 3e 4e 5e 4e 3e 2e",
    "3w 3h 3q 3e 3e 3w 3q 3h",
    "5e 1e 5w 1w 5w 1w 5w 2w",
    "1q 5q 1q 5q 1q 5q 1q 5q",
    "2h 4h 1h 5h 3h 2h 4h 5h",
)


def brief(hook=USUAL, themes="HSDDC"):
    notes = tuple(HookNote(int(word[0]), VALUES[word[1]]) for word in hook.split())
    return SongBrief("Test", notes, tuple(Theme(MOODS[s], MOODS[s].value) for s in themes))


def well_played(number):
    """What a good game gives: two pairs of eighths, a quarter, a half and two wholes."""
    chance = random.Random(number)
    values = sorted(["w", "w", "h", "q", "ee", "ee"], key=lambda _: chance.random())
    lines = [1, 2, 3, 4, 5, *(1 + int(5 * chance.random()) for _ in range(3))]
    lines.sort(key=lambda _: chance.random())
    hook = " ".join(f"{line}{value}" for line, value in zip(lines, "".join(values), strict=True))
    return brief(hook, ["HDCS"[int(4 * chance.random())] for _ in range(5)])


_SCORES = {}


def unarranged(game=None, **options):
    charts = {name: parse_chart(text) for name, text in options.pop("chords", {}).items()}
    game, asked = game or brief(), SongOptions(**options, chords=charts)
    written = completed(drafted(game, asked), game)
    return as_performed(with_voice(written, asked.voice, keeps_key=bool(asked.key)))


def song(game=None, **options):
    """The score, which is made once for all the tests that ask for it."""
    if (asked := repr((game or brief(), options))) not in _SCORES:
        _SCORES[asked] = assemble(unarranged(game, **options))
    return _SCORES[asked]


def sections(score, *kinds):
    return [section for section in score.sections if section.kind in kinds]


def part(score, name):
    return next((list(part.notes) for part in score.parts if part.name == name), [])


def within(score, section, notes):
    span = score.span(section)
    return sorted(note for note in notes if note.start in span)


def shape(score, section, notes):
    """Where the notes fall in their section, how long they are, and their pitches."""
    start = score.span(section).start
    return [(n.start - start, n.length, n.pitch.midi) for n in within(score, section, notes)]


def changes(score, section):
    span = score.span(section)
    return [(c.tick - span.start, c.chord) for c in score.chords if c.tick in span]


def played(score, section):
    """All that a section holds, wherever it stands."""
    notes = {part.name: shape(score, section, part.notes) for part in score.parts}
    return changes(score, section), {name: found for name, found in notes.items() if found}


def chords_under(score, note):
    inside = [c.chord for c in score.chords if note.start < c.tick < note.end]
    return [chord_at(score.chords, note.start), *inside]


def seconds(score):
    return score.length / 480 * 60 / score.tempo


INTRO, VERSE, PRE_CHORUS, CHORUS, POST_CHORUS, SOLO, TRADE, BRIDGE, BREAKDOWN, OUTRO = SectionKind


def unsuited(section):
    """The notes of two beats or more that are not a tone, sixth or ninth of each chord below."""

    def suits(note, chord):
        above_root = (note.pitch.midi - chord.root.pitch_class) % 12
        return note.pitch.midi % 12 in chord.pitch_classes or above_root in (2, 9)

    long = (note for note in section.notes if note.length >= 960)
    return [n for n in long if not all(suits(n, c) for c in chords_under(section, n) if c)]

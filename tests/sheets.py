"""Hand-made scores for tests of the lead sheet."""

from generators.music.chart import chord_changes, parse_chart
from generators.music.meter import EIGHTH, Meter
from generators.music.pitch import Key, Pitch
from generators.music.qualities import COMMON_QUALITIES, Quality
from generators.music.score import Note, Part, Repeat, Role, Score, Section, SectionKind, Sound

_ALTERED = (
    "7#5 7b5 7alt 7#11 7b13 7#5#9 13b9 9sus4 13sus4 7sus4b9 maj7#11 maj7#5 maj13 m6/9 m13 m9b5 "
    "7b9#11 add4 mb6 dimMaj7 (b5) 7(no3)"
)
QUALITIES = (*COMMON_QUALITIES, *map(Quality.parse, _ALTERED.split()))


def notes(text, start=0):
    """ "C4:2 -:1 E4+G4:4": pitches or a rest, each with its length in eighths."""
    found = []
    for word in text.split():
        names, eighths = word.split(":")
        length = round(float(eighths) * EIGHTH)
        found += [Note(start, length, Pitch.parse(n)) for n in names.split("+") if n != "-"]
        start += length
    return tuple(found)


def tune(melody="", chords="C", key="C", beats=4, **more):
    chart = parse_chart(chords)
    bars = (Meter(beats),) * len(chart)
    parts = (Part("Lead", Role.LEAD, Sound(), notes(melody)),)
    return Score(
        "Tune", Key.parse(key), 100, bars, parts, chords=chord_changes(chart, bars), **more
    )


def every_quality(root="Bb"):
    return tune(
        chords=" | ".join([*(root + q.symbol for q in QUALITIES), "N.C.", "Eb6/9/G", "C/F#"])
    )


def table():
    """Ana plays 3/4 twice over and a 5/4; Bo a 6/4 and two chords; then all improvise."""
    bars = tuple(map(Meter, (3, 3, 5, 6, 4, 5, 5)))
    ana = notes("A4:2 B4:1 C5:1 -:2 A4:2 B4:1 C5:1 -:2 D4:2 E4:2 F4:4 -:2")
    bo = notes("C4:1 D4:1 E4:1 F4:1 G4:2 -:6 A3+C4+E4:4 B3+D4+F4:4", 11 * 480)
    return Score(
        "Table <1>",
        Key.parse("Am"),
        96,
        bars,
        (Part("Ana", Role.HOOK, Sound(), ana), Part("Bo <b>", Role.HOOK, Sound(), bo)),
        sections=(
            Section("Ana", SectionKind.VERSE, range(3)),
            Section("Bo <b>", SectionKind.VERSE, range(3, 5)),
            Section("Vamp", SectionKind.SOLO, range(5, 7), open_bars=(5, 6)),
        ),
        chords=chord_changes(parse_chart("Am | Am | Dm | C | Am Bdim | Am | Dm E7"), bars),
        repeats=(Repeat(range(1)),),
        rests=(range(14 * 480, 16 * 480), range(16 * 480, 17 * 480)),
    )

"""A figure as one musician would play it."""

from collections.abc import Sequence
from itertools import groupby
from statistics import quantiles

from generators.overdub.demo import Demo
from generators.overdub.figures import ACCENT, LIGHT, PLAIN, Figure, Stroke, Texture, Tone
from generators.overdub.grid import Rank
from generators.overdub.instruments.breath import with_breaths
from generators.overdub.instruments.fretboard import Voices
from generators.overdub.instruments.left_hand import left_hand
from generators.overdub.instruments.musicians import Idiom, Musician, Strikes
from generators.overdub.instruments.register import Register
from generators.overdub.voicing import voicings

_STRING_SECONDS = 0.003
"""From one string to the next in a strum."""
_UPSTROKE_STRINGS = 4
_STAB_SECONDS = 0.2
_LIFT_SECONDS = 0.025
"""A note is let go this early, so that the next one is heard to start."""
_LONGEST_TIE_SECONDS = 10
_INNER_VOICE = 0.92  # of the top voice's weight, which the ear follows
_ROLLS = ((0, 1, 2, 3, 2, 1), (0, 2, 1, 3), (0, 1, 2, 3), (0, 3, 2, 1, 2, 3, 1, 2))
"""The orders in which a broken chord's notes come, counted from its lowest."""


def played(
    demo: Demo,
    figure: Figure,
    texture: Texture,
    musician: Musician,
    register: Register,
    take: int,
    voiced: Sequence[Voices] | None = None,
) -> list[Tone]:
    """The notes in order. `voiced` gives each stroke its notes, if they are chosen already."""
    if musician.strikes:
        return _unpitched(demo, figure, musician.strikes)
    breathes = musician.idiom is Idiom.BREATH
    if texture is Texture.LINE:
        tones = with_breaths(demo, figure.tones) if breathes else list(figure.tones)
    else:
        voiced = voiced or voicings(demo, figure.strokes, musician, register)
        at = {stroke.start: v for stroke, v in zip(figure.strokes, voiced, strict=True)}
        strokes = list(figure.strokes)
        if texture is Texture.STRUCK:
            wanted = [s for s in strokes if s.weight > LIGHT or not breathes]  # horns play accents
            strokes = [_touched(demo, stroke, musician) for stroke in wanted or strokes]
        chords = [(s, at[s.start]) for s in (with_breaths(demo, strokes) if breathes else strokes)]
        if texture is Texture.BROKEN:
            tones = _broken(demo, chords, musician, _ROLLS[take % len(_ROLLS)])
        else:
            tones = [t for s, v in chords for t in _chord(demo, s, v, musician, texture)]
    if musician.idiom is Idiom.TWO_HANDS:
        tones += left_hand(demo, sorted(tones), texture is Texture.LINE)
    if texture is Texture.HELD and musician.idiom is Idiom.BOW:
        tones = _tied(demo, tones)
    return sorted(_lifted(demo, tone) for tone in tones)


def _touched(demo: Demo, stroke: Stroke, musician: Musician) -> Stroke:
    """Strings ring on. On keys the accents are held, and the chords between them are short."""
    is_passing = musician.idiom is Idiom.TWO_HANDS and stroke.weight < ACCENT
    if not musician.is_clipped and not is_passing:
        return stroke
    longest = demo.ticks_in(_STAB_SECONDS * stroke.weight, stroke.start)
    return stroke._replace(end=min(stroke.end, stroke.start + longest))


def _chord(
    demo: Demo, stroke: Stroke, voices: Voices, musician: Musician, texture: Texture
) -> list[Tone]:
    """A guitarist's hand goes down on the beat, and up over fewer strings between beats."""
    top, gap = voices[-1], 0
    if musician.idiom is Idiom.FRETS and texture is Texture.STRUCK:
        gap = int(demo.ticks_in(100 * _STRING_SECONDS, stroke.start) / 100)
        slots = demo.slots[demo.bar_at(stroke.start + demo.quarter // 8)]
        if min(slots, key=lambda slot: abs(slot.tick - stroke.start)).rank > Rank.BEAT:
            voices = voices[::-1][:_UPSTROKE_STRINGS]
    return [
        Tone(start, stroke.end, pitch, stroke.weight * (1 if pitch == top else _INNER_VOICE))
        for count, pitch in enumerate(voices)
        if (start := stroke.start + count * gap) < stroke.end
    ]


def _broken(
    demo: Demo, chords: list[tuple[Stroke, Voices]], musician: Musician, roll: Sequence[int]
) -> list[Tone]:
    """The roll starts anew with each bar and each chord. A guitar's strings ring on."""
    tones = []
    for (_, voices), group in groupby(chords, lambda c: (demo.bar_at(c[0].start), c[1])):
        strokes = [stroke for stroke, _ in group]
        if musician.idiom is Idiom.FRETS or len(voices) > 3:
            notes = (voices[0], *voices[1:][-3:])
        else:
            notes = (*voices, voices[0] + 12) if voices[0] + 12 <= musician.high else voices
        for count, stroke in enumerate(strokes):
            rings = 2 * (musician.idiom is Idiom.FRETS)
            end = strokes[min(count + rings, len(strokes) - 1)].end
            pitch = notes[roll[count % len(roll)] % len(notes)]
            tones.append(Tone(stroke.start, end, pitch, stroke.weight))
    return tones


def _tied(demo: Demo, tones: list[Tone]) -> list[Tone]:
    """A note that two chords share is held through, as long as a bow lasts."""
    tied: list[Tone] = []
    for tone in sorted(tones, key=lambda tone: (tone.pitch, tone.start)):
        follows = tied and tied[-1][1:3] == (tone.start, tone.pitch)
        if follows and tone.end - tied[-1].start <= demo.ticks_in(_LONGEST_TIE_SECONDS, tone.start):
            tied[-1] = tied[-1]._replace(end=tone.end)
        else:
            tied.append(tone)
    return tied


def _lifted(demo: Demo, tone: Tone) -> Tone:
    lift = min(demo.ticks_in(_LIFT_SECONDS, tone.start), (tone.end - tone.start) // 8)
    return tone._replace(end=tone.end - lift)


def _unpitched(demo: Demo, figure: Figure, strikes: Strikes) -> list[Tone]:
    """Strokes choose their drum by their weight, and a line's notes by their height."""
    tones = [
        Tone(start, end, strikes[(weight < ACCENT) + (weight <= LIGHT)], max(weight, PLAIN))
        for start, end, _, weight in figure.strokes
    ]
    if pitches := [tone.pitch for tone in figure.tones]:
        low, high = quantiles(pitches * 2, n=3)
        tones += [
            tone._replace(pitch=strikes[(tone.pitch > low) + (tone.pitch > high)])
            for tone in figure.tones
        ]
    short = max(1, demo.quarter // 2)
    return [tone._replace(end=min(tone.end, tone.start + short)) for tone in tones]

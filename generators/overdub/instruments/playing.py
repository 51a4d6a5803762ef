"""A figure as its instrument would play it: strums, rolls, breaths and a left hand."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from random import Random
from statistics import fmean, quantiles
from typing import TypeVar

from generators.arrange.comping import room_beside, voicings
from generators.arrange.drums import touch_of
from generators.arrange.phrasing import arch
from generators.harmony.voicing import Hand, Voices, following
from generators.music.chords import Chord
from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo, span_at
from generators.overdub.figures import ACCENT, LIGHT, PLAIN, Figure, FigureKind, Stroke, scaled
from generators.overdub.grid import Rank
from generators.overdub.instruments.presets import Idiom, Preset, Strikes
from generators.overdub.intervals import are_parallel, is_consonant
from generators.overdub.register import Compass
from generators.styles.style import Voicing

_STRING_SECONDS = 0.003
"""From one string to the next in a strum."""
_UPSTROKE_STRINGS = 4
_STAB_SECONDS = 0.2
_LIFT_SECONDS = 0.025
"""A note is let go this early, so that the next one is heard to start."""
_LONGEST_TIE_SECONDS = 10
_INNER_VOICE = 0.92  # of the top voice's velocity, which the ear follows
_ONE_HAND, _AN_ENSEMBLE = 12, 16
"""The widest voicing, in semitones."""


Sung = TypeVar("Sung", PlayedNote, Stroke)
BREATH_SECONDS = 0.3
LONGEST_PHRASE_SECONDS = 6.0
_SHORTEST_PHRASE_SHARE = 0.4
_SHORTEST_NOTE_SECONDS = 0.1
_LOWEST, _LOWEST_OVER_A_BASS = 41, 47
"""With a bass in the band, the left hand stays out of its way."""
_HIGHEST = 59
_BASS_NOTES = range(48)
_BASS_SHARE = 0.08
_CLEAR = 3
"""Semitones between the hands."""


def played(
    demo: Demo,
    figure: Figure,
    texture: FigureKind,
    preset: Preset,
    register: Compass,
    take: int,
) -> list[PlayedNote]:
    """Return a figure's notes in order."""
    if preset.strikes:
        return _with_a_drummers_touch(_unpitched(demo, figure, preset.strikes), take)
    breathes = preset.idiom is Idiom.BREATH
    if texture is FigureKind.LINE:
        tones = _arched(_with_breaths(demo, figure.tones) if breathes else figure.tones)
    else:
        strokes = _voiced(demo, figure.strokes, preset, register)
        if texture is FigureKind.STRUCK:
            wanted = [
                s for s in strokes if s.velocity > LIGHT or not breathes
            ]  # horns play accents
            strokes = [_touched(demo, stroke, preset) for stroke in wanted or strokes]
        if breathes:
            strokes = _with_breaths(demo, strokes)
        tones = [tone for stroke in strokes for tone in _chord(demo, stroke, preset, texture)]
    if preset.idiom is Idiom.TWO_HANDS:
        tones += _left_hand(demo, sorted(tones), texture is FigureKind.LINE)
    if texture is FigureKind.HELD and preset.idiom is Idiom.BOW:
        tones = _tied(demo, tones)
    return sorted(_lifted(demo, tone) for tone in tones)


def _with_a_drummers_touch(tones: Sequence[PlayedNote], take: int) -> list[PlayedNote]:
    """No two strokes are equally hard. Half the usual unevenness keeps the accents on top."""
    dice = Random(take)
    return [scaled(t, touch_of(t.pitch).varied(1, dice, 0.5)) for t in tones]


def _arched(line: Sequence[PlayedNote]) -> list[PlayedNote]:
    """A line grows as it climbs, as a song's melody does."""
    middle = fmean([tone.pitch for tone in line] or [0])
    return [scaled(tone, arch(tone.pitch, middle)) for tone in line]


def _touched(demo: Demo, stroke: Stroke, preset: Preset) -> Stroke:
    """Strings ring on. On keys the accents are held, and the chords between them are short."""
    is_passing = preset.idiom is Idiom.TWO_HANDS and stroke.velocity < ACCENT
    if not preset.is_clipped and not is_passing:
        return stroke
    longest = demo.ticks_in(_STAB_SECONDS * stroke.velocity / ACCENT, stroke.start)
    return stroke._replace(end=min(stroke.end, stroke.start + longest))


def _chord(demo: Demo, stroke: Stroke, preset: Preset, texture: FigureKind) -> list[PlayedNote]:
    """A guitarist's hand goes down on the beat, and up over fewer strings between beats."""
    voices, top, gap = stroke.voices, stroke.voices[-1], 0
    if preset.idiom is Idiom.FRETS and texture is FigureKind.STRUCK:
        gap = int(demo.ticks_in(100 * _STRING_SECONDS, stroke.start) / 100)
        if demo.slot_near(stroke.start).rank > Rank.BEAT:
            voices = voices[::-1][:_UPSTROKE_STRINGS]
    notes = []
    for count, pitch in enumerate(voices):
        note = PlayedNote(stroke.start + count * gap, stroke.end, pitch, stroke.velocity)
        if note.start < note.end:
            notes.append(scaled(note, 1 if pitch == top else _INNER_VOICE))
    return notes


def _voiced(
    demo: Demo, strokes: Sequence[Stroke], preset: Preset, register: Compass
) -> list[Stroke]:
    """Voice each chord of each bar as the band would, unless its notes are chosen already."""
    widest = _ONE_HAND if preset.idiom is Idiom.TWO_HANDS else _AN_ENSEMBLE
    above = register.centre > fmean([note.pitch for note in demo.melody] or [0])
    fretted = preset.idiom in (Idiom.FRETS, Idiom.POWER_CHORDS)
    hand = Hand(*register, preset.voices, widest, above=above, fretted=fretted)
    voicing = Voicing.POWER if preset.idiom is Idiom.POWER_CHORDS else Voicing.CLOSE
    voices: Voices = ()
    voiced = []
    for (chord, _), group in groupby(strokes, lambda s: (s.chord, demo.bar_at(s.start))):
        run = list(group)
        sung = tuple(note.pitch for note in demo.melody_in(run[0].start, run[-1].end))
        voices = following(voices, voicings(chord, voicing, hand, room_beside(sung)))
        voiced += [stroke._replace(voices=stroke.voices or voices) for stroke in run]
    return voiced


def _tied(demo: Demo, tones: list[PlayedNote]) -> list[PlayedNote]:
    """A note that two chords share is held through, as long as a bow lasts."""
    tied: list[PlayedNote] = []
    for tone in sorted(tones, key=lambda tone: (tone.pitch, tone.start)):
        follows = tied and tied[-1][1:3] == (tone.start, tone.pitch)
        if follows and tone.end - tied[-1].start <= demo.ticks_in(_LONGEST_TIE_SECONDS, tone.start):
            tied[-1] = tied[-1]._replace(end=tone.end)
        else:
            tied.append(tone)
    return tied


def _lifted(demo: Demo, tone: PlayedNote) -> PlayedNote:
    lift = min(demo.ticks_in(_LIFT_SECONDS, tone.start), (tone.end - tone.start) // 8)
    return tone._replace(end=tone.end - lift)


def _unpitched(demo: Demo, figure: Figure, strikes: Strikes) -> list[PlayedNote]:
    """Strokes choose their drum by their velocity, and a line's notes by their height."""
    tones = []
    for stroke in figure.strokes:
        drum = strikes[(stroke.velocity < ACCENT) + (stroke.velocity <= LIGHT)]
        tones.append(PlayedNote(stroke.start, stroke.end, drum, max(stroke.velocity, PLAIN)))
    if pitches := [tone.pitch for tone in figure.tones]:
        low, high = quantiles(pitches * 2, n=3)
        tones += [
            tone._replace(pitch=strikes[(tone.pitch > low) + (tone.pitch > high)])
            for tone in figure.tones
        ]
    short = max(1, demo.quarter // 2)
    return [tone._replace(end=min(tone.end, tone.start + short)) for tone in tones]


def _with_breaths(demo: Demo, notes: Sequence[Sung]) -> list[Sung]:
    """Cut a note short, or leave a quick one out, wherever a phrase would outlast a breath."""
    ahead, sung = list(reversed(notes)), list[Sung]()
    while ahead:
        start = ahead[-1].start
        breath = demo.ticks_in(BREATH_SECONDS, start)
        limit = start + demo.ticks_in(LONGEST_PHRASE_SECONDS, start)
        phrase = [ahead.pop()]
        while ahead and ahead[-1].start - phrase[-1].end < breath and ahead[-1].start <= limit:
            phrase.append(ahead.pop())
        next_start = ahead[-1].start if ahead else limit + breath
        stop = min(limit, next_start - breath)
        if phrase[-1].end > stop and (index := _best_break(demo, phrase, limit)):
            stop = phrase[index].start - breath
            ahead += reversed(phrase[index:])
            del phrase[index:]
        shortest = demo.ticks_in(_SHORTEST_NOTE_SECONDS, start)
        kept = [n for n in phrase if n.end <= stop or n.start + shortest <= stop]
        sung += [note._replace(end=min(note.end, stop)) for note in kept]
    return sung


def _best_break(demo: Demo, phrase: Sequence[Sung], limit: int) -> int:
    """The note before which to breathe: after a long one, late on, at a phrase's edge if it can."""
    earliest = phrase[0].start + _SHORTEST_PHRASE_SHARE * (limit - phrase[0].start)

    def ease(index: int) -> float:
        tick = phrase[index].start
        bar = demo.bar_at(tick)
        first = demo.phrases[bisect_left(demo.phrases, bar + 1, key=lambda p: p.stop)].start
        is_edge = tick == demo.bars[bar].start and (bar - first) % 2 == 0
        wait = (tick - phrase[index - 1].start) / demo.beat
        return min(wait, 2.5) + 0.8 * is_edge + index / len(phrase) / 4

    late = [index for index in range(1, len(phrase)) if phrase[index].start >= earliest]
    return max(late, key=ease, default=0)


def _left_hand(demo: Demo, right: Sequence[PlayedNote], is_line: bool) -> list[PlayedNote]:
    """Add a keyboard's left hand: a held note for each chord in each bar.

    Under chords it is the bass note. Under a line it has to agree with the melody as well.
    """
    has_bass = sum(n.pitch in _BASS_NOTES for n in demo.pitched) > _BASS_SHARE * len(demo.pitched)
    floor, early = _LOWEST_OVER_A_BASS if has_bass else _LOWEST, demo.quarter // 8
    groups = [
        (span, list(tones))
        for (span, _), tones in groupby(
            right, lambda t: (span_at(demo.spans, t.start + early), demo.bar_at(t.start + early))
        )
    ]
    left: list[PlayedNote] = []
    for span, tones in groups:
        if span is None:
            continue
        ceiling = min(min(tone.pitch for tone in tones) - _CLEAR, _HIGHEST)
        reach = range(min(floor, ceiling - 11), ceiling + 1)
        options = _bass_first(span.chord, reach)
        end = min(span.stop, max(tone.end for tone in tones))
        notes = (
            PlayedNote(tones[0].start, end, pitch, PLAIN * tones[0].velocity // ACCENT)
            for pitch in options
        )
        left += [note for note in notes if not is_line or _agrees(demo, note, left)][:1]
    later = [*left[1:], *left[-1:]]
    return [
        tone._replace(end=min(tone.end, after.start)) if after.start > tone.start else tone
        for tone, after in zip(left, later, strict=True)
    ]


def _bass_first(chord: Chord, reach: range) -> list[int]:
    names = dict.fromkeys((chord.bass, *chord.tones[:3]))
    return [pitch for name in names for pitch in reach if pitch % 12 == name.pitch_class]


def _agrees(demo: Demo, note: PlayedNote, left: Sequence[PlayedNote]) -> bool:
    """Consonant on each strong beat that it is held over, and in no parallel with the melody."""
    for tick, _, rank in demo.slots[demo.bar_at(note.start)]:
        sung = (
            demo.melody_at(tick) if rank <= Rank.STRONG and note.start <= tick < note.end else None
        )
        if sung and not is_consonant(note.pitch, sung.pitch):
            return False
    now, before = demo.melody_at(note.start), demo.melody_at(left[-1].start) if left else None
    if not now or not before:
        return True
    return not are_parallel((left[-1].pitch, note.pitch), (before.pitch, now.pitch))

"""`alter`: one of the demo's own tracks, or some bars of it, reworked by the DO and the EFFECT."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from generators.analysis.evidence.tracks import track_notes
from generators.harmony.voicing import Voices
from generators.music.errors import CompanionError
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import PlayedNote, Track
from generators.music.score import ADDED
from generators.overdub.altered_track import altered_track
from generators.overdub.channels import Channels, shifts_under
from generators.overdub.demo import Demo, span_at
from generators.overdub.directive import Directive, Do
from generators.overdub.effects.amounts import Amounts
from generators.overdub.figures import ACCENT, FigureKind, Stroke, scaled
from generators.overdub.idea import Idea
from generators.overdub.instruments.playing import played
from generators.overdub.instruments.presets import Idiom, Preset, Strikes
from generators.overdub.part import Overdub, approach_for, figure_for, missing_melody, nudged
from generators.overdub.register import Compass

_NARROWEST = 19
"""Semitones: a track that stays on a few notes may spread this far."""
_ONLY_MELODY = 0.85
"""A track with this share of its notes in the melody has no accompaniment to rework."""
_CYMBALS, _TOMS, _KIT = Strikes(49, 51, 51), Strikes(43, 47, 50), Strikes(36, 38, 42)
_BREATHING = (*range(52, 55), *range(56, 80))
_LEFT_HAND = 55
"""Where one track is the whole song, its notes under this stay beneath a new line."""


_MOST_VOICES = 4
_LOWEST_SECOND = 60
"""Under middle C, notes a tone apart are mud."""


def default_track(demo: Demo) -> Track:
    """Choose the busiest accompaniment; failing that the bass, the melody or the drums."""

    def claim(name: str) -> tuple[bool, bool, bool, bool, int]:
        player = players[name]
        is_tune = sum((n.start, n.pitch) in onsets for n in player.notes) > len(player.notes) / 2
        bars = {demo.bar_at(n.start) for n in player.notes if span_at(demo.spans, n.start)}
        is_usable, is_own = bool(bars) and player.is_pitched, not name.startswith(ADDED)
        return is_own, is_usable, not is_tune, not player.is_bass, len(bars)

    onsets = {(note.start, note.pitch) for note in demo.melody}
    players = {player.name: player for player in track_notes(demo.performance)}
    return max((t for t in demo.performance.tracks if t.notes), key=lambda t: claim(t.name))


def alter(
    demo: Demo, directive: Directive, track: Track, take: int = 1, idea: Idea | None = None
) -> Overdub:
    """Make a changed copy of a track. It plays where the track did, but not `demo.left_alone`.

    The melody is kept where the track accompanies it, or gains a second voice.
    """
    struck = [n for n in track.notes if not any(n.start in ticks for ticks in demo.left_alone)]
    if not struck:
        raise CompanionError(f"'{track.name}' plays nothing in those bars. Choose other bars.")
    own = struck
    if struck[0].channel != DRUM_CHANNEL:
        shifts = shifts_under(struck, demo.events, demo.quarter)
        own = [n._replace(pitch=n.pitch + shift) for n, shift in zip(struck, shifts, strict=True)]
    sung = {(note.start, note.pitch, note.channel) for note in demo.melody}
    tune = [note for note in own if (note.start, note.pitch, note.channel) in sung]
    material = [note for note in own if (note.start, note.pitch, note.channel) not in sung]
    if len(tune) >= _ONLY_MELODY * len(own):
        material, tune = own, tune if directive.do in (Do.MIMIC, Do.COUNTERPOINT) else []
    wanted, demo = demo, replace(demo, left_alone=(*demo.left_alone, *_tacet(demo, own)))
    demo = demo if demo.spans else wanted
    approach, turn = approach_for(demo, directive.do, take, idea)
    channels = Channels(demo.performance.tracks)
    preset = _preset(material, channels.program(own[0].channel, own[0].start), approach)
    words, tones = _reworked(demo, approach, preset, material, bool(tune), take, turn)
    if approach.texture is FigureKind.LINE:
        # Where a line has nothing to say, the track stays as it was.
        said = demo.bars_with(tones)
        if tune and material is not own:
            tune += [note for note in material if note.pitch < _LEFT_HAND]
        struck = [note for note in struck if demo.bar_at(note.start) in said] or struck
        tune = [note for note in tune if demo.bar_at(note.start) in said]
    usual = median(note.velocity for note in material)
    tones += [scaled(note, ACCENT / usual) for note in _held(demo, tune)]
    amounts = Amounts.of(directive.effects)
    copy, is_shared = altered_track(
        demo, directive, track, struck, sorted(tones), approach.texture, usual, bool(tune)
    )
    keeps = " keeps the melody, and its other part" if tune else ""
    sentence = (
        f"'{track.name}' now{keeps} {words}{amounts.words(demo, approach.texture, is_shared)}."
    )
    notices = missing_melody(demo, directive.do)
    if is_shared and (amounts.drive or amounts.lag or amounts.warp):
        notices += ("Its channel is shared and none is free, so the effects only change notes.",)
    return Overdub(copy, sentence, notices, replaces=track)


def _held(demo: Demo, kept: Sequence[PlayedNote]) -> Iterator[PlayedNote]:
    """The pedal is lifted for the new notes, so a finger holds each old one until the next."""
    ringing = {(note.start, note.pitch, note.channel): note.end for note in demo.heard.notes}
    for note in kept:
        end = ringing.get((note.start, note.pitch, note.channel), note.end)
        following = (n.start for n in demo.melody_in(note.start, end) if n.start > note.start)
        yield note._replace(end=max(note.end, next(following, end)))


def _tacet(demo: Demo, own: Sequence[PlayedNote]) -> list[range]:
    """The bars in which the track is silent."""
    sounding = demo.bars_with(own)
    return [range(bar.start, bar.end) for n, bar in enumerate(demo.bars) if n not in sounding]


def _preset(material: Sequence[PlayedNote], program: int, approach: Idea) -> Preset:
    """Whoever played the track: its sound, and its range but for a stray note or two."""
    if material[0].channel == DRUM_CHANNEL:
        strikes = {FigureKind.HELD: _CYMBALS, FigureKind.LINE: _TOMS}.get(approach.texture, _KIT)
        return Preset("", program, Idiom.KIT, strikes=strikes)
    pitches = sorted(note.pitch for note in material)
    low, high = pitches[len(pitches) // 20], pitches[-1 - len(pitches) // 20]
    low = max(0, min(low - max(0, _NARROWEST - high + low) // 4, 127 - _NARROWEST))
    idiom = Idiom.BREATH if program in _BREATHING else Idiom.MALLETS
    return Preset("", program, idiom, low, max(high, low + _NARROWEST))


def _reworked(
    demo: Demo,
    approach: Idea,
    preset: Preset,
    material: Sequence[PlayedNote],
    keeps_tune: bool,
    take: int,
    turn: int,
) -> tuple[str, list[PlayedNote]]:
    centre = round(median(note.pitch for note in material))
    register = Compass(preset.low, preset.high, centre)
    if keeps_tune and demo.melody:  # a second voice, under the first
        under = round(median(note.pitch for note in demo.melody)) - 9
        centre = max(min(under, max(centre, under - 5)), 12)
        register = Compass(min(preset.low, centre - 9), max(preset.high, centre + 9), centre)
    register = nudged(register, take)
    figure, texture = figure_for(demo, approach, register, take)
    own = Material(demo, material)
    size = max(own.voices, 3) if keeps_tune else own.voices
    size += size == 1 and turn % 2
    preset = replace(preset, is_clipped=size > 1 and turn % 2 == 0)

    def voices(stroke: Stroke) -> Voices:
        if size == 1 and texture is FigureKind.STRUCK and (note := own.note_at(stroke)):
            return note
        sung = demo.melody_in(stroke.start, stroke.end) if keeps_tune else ()
        under = min((note.pitch for note in sung), default=128)
        return inverted(own.voicing(stroke, register, size, under), turn)

    strokes = tuple(stroke._replace(voices=voices(stroke)) for stroke in figure.strokes)
    figure = replace(figure, strokes=strokes)
    return figure.words, played(demo, figure, texture, preset, register, take)


class Material:
    """A track's own notes, of which its reworked chords are made."""

    def __init__(self, demo: Demo, notes: Sequence[PlayedNote]) -> None:
        self.demo, self.notes = demo, notes
        self._starts = [note.start for note in notes]
        self._early = demo.quarter // 8

    @property
    def voices(self) -> int:
        """How many notes the track usually strikes at once."""
        return min(_MOST_VOICES, round(len(self.notes) / len(set(self._starts)) + 0.25))

    def note_at(self, stroke: Stroke) -> Voices:
        """Return what a single line plays at a stroke, so that a tune or a riff is still known."""
        index = bisect_left(self._starts, stroke.start + self._early + 1)
        last = self.notes[max(0, index - 1) : index]
        return tuple(note.pitch for note in last if note.end > stroke.start)

    def voicing(self, stroke: Stroke, register: Compass, size: int, under: int) -> Voices:
        """Choose the chord's notes that the track dwelt on in this bar, and others if too few."""
        chord, voices = stroke.chord, list[int]()
        near = sorted(
            (p for p in range(register.low, register.high + 1) if p % 12 in chord.pitch_classes),
            key=lambda pitch: abs(pitch - register.centre),
        )
        own = self._dwelt_on(stroke)
        roots = [pitch for pitch in near if pitch % 12 == chord.bass.pitch_class]
        for pitch in (*(own or roots[:1]), *near):
            is_muddy = any(abs(pitch - v) <= (2 if v < _LOWEST_SECOND else 1) for v in voices)
            is_doubled = pitch not in own and any((pitch - v) % 12 == 0 for v in voices)
            if len(voices) < size and pitch < under and not is_muddy and not is_doubled:
                voices.append(pitch)
        return tuple(sorted(voices or roots[:1]))

    def _dwelt_on(self, stroke: Stroke) -> list[int]:
        """The longest first."""
        bar = self.demo.bars[self.demo.bar_at(stroke.start)]
        span = span_at(self.demo.spans, stroke.start + self._early)
        start, end, *_ = span or stroke
        first = bisect_left(self._starts, max(bar.start, start) - self._early)
        stop = bisect_left(self._starts, min(bar.end, end) - self._early)
        dwelt: Counter[int] = Counter()
        for note in self.notes[first:stop]:
            if note.pitch % 12 in stroke.chord.pitch_classes:
                dwelt[note.pitch] += note.end - note.start
        return [pitch for pitch, _ in dwelt.most_common()]


def inverted(voices: Voices, turn: int) -> Voices:
    """Invert a chord: each turn moves another note from its top to the bottom, or back."""
    count = turn % len(voices) if len(voices) > 2 else 0
    if count and voices[0] >= _LOWEST_SECOND:
        return tuple(sorted({*voices[:-count], *(pitch - 12 for pitch in voices[-count:])}))
    return tuple(sorted({*voices[count:], *(pitch + 12 for pitch in voices[:count])}))

"""The decisions that come before any section is written: style, hook, key, tempo and form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from generators.compose import defaults
from generators.compose.brief import SongBrief
from generators.compose.form import (
    LONGEST_USUAL,
    SHORTEST_USUAL,
    USUAL_SECONDS,
    Form,
    Sizes,
    form_of_length,
    lengthened,
    section_sizes,
    whole_form,
)
from generators.compose.hook import Hook, staff_hook, sung_hook, white_key
from generators.compose.hook_rhythm import seat
from generators.compose.options import LONGEST_SONG_SECONDS, SongOptions
from generators.music.chart import Chart, transposed
from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.meter import METERS, TEMPOS, Meter
from generators.music.pitch import Key
from generators.music.score import SectionKind
from generators.seeds import Seed
from generators.styles.reader import load_style
from generators.styles.style import Style

_LEEWAYS = (0.06, 0.098)
"""How far a song may be from its `length`: close if it can be, and always within a tenth."""


@dataclass(frozen=True)
class Plan:
    """A song is written in its hook's own key, and only then moved to the one asked for."""

    brief: SongBrief
    options: SongOptions
    style: Style
    meter: Meter
    tempo: float
    hook: Hook
    form: Form
    final_key: Key
    typed: Mapping[SectionKind, Chart]
    """The player's own chords, in the hook's key."""
    seed: Seed

    @property
    def key(self) -> Key:
        return self.hook.key

    def take(self, kind: SectionKind) -> int:
        return self.options.takes.get(kind.value.lower(), self.options.take)


def plan(brief: SongBrief, options: SongOptions) -> Plan:
    _check(options)
    seed = defaults.song_seed(brief)
    style = load_style(options.style or defaults.style_name(brief))
    meter = options.meter or style.meter
    own_tempo = defaults.tempo(brief, style)
    mode = options.key.mode if options.key else defaults.mode(brief)
    rhythm = seat([note.value for note in brief.hook], meter, own_tempo, seed / "seat")
    if options.staff_pitches:
        hook = staff_hook(brief.hook, rhythm, options.key or white_key(mode))
    else:
        hook = sung_hook(brief.hook, rhythm, mode, seed / "degrees")
    final_key = options.key or hook.key
    typed = {
        SectionKind(name.title()): _in_key(chart, final_key, hook.key)
        for name, chart in options.chords.items()
    }
    sizes = section_sizes(hook.bars, {kind: len(chart) for kind, chart in typed.items()})
    if options.length:
        tempo, form = _of_length(options.length, options.tempo, own_tempo, meter, sizes)
    else:
        tempo, form = _of_usual_length(options.tempo, own_tempo, meter, sizes)
    if form.length * meter.beats * 60 / tempo > LONGEST_SONG_SECONDS * (1 + _LEEWAYS[-1]):
        raise CompanionError("This song would last over 60 minutes. Type fewer bars of chords.")
    return Plan(brief, options, style, meter, tempo, hook, form, final_key, typed, seed)


def _check(options: SongOptions) -> None:
    if options.meter and options.meter not in METERS:
        raise CompanionError(
            f"The band cannot play {options.meter}. Choose from 2/4 to 7/4, 6/8, 9/8 or 12/8."
        )
    if options.tempo is not None and not TEMPOS[0] <= options.tempo <= TEMPOS[-1]:
        raise CompanionError(f"Choose a tempo from {TEMPOS[0]} to {TEMPOS[-1]}.")
    if options.length is not None and not 0 < options.length <= LONGEST_SONG_SECONDS:
        raise CompanionError("Choose a length of up to 60 minutes.")
    known = [kind.value.lower() for kind in SectionKind]
    for name in options.chords.keys() - known:
        raise CompanionError(f"There is no section '{name}'. Choose from: {', '.join(known)}.")


def _of_usual_length(
    asked: float | None, own_tempo: int, meter: Meter, sizes: Sizes
) -> tuple[float, Form]:
    """The sections are sized at the game's own tempo, so that another one changes none of them."""
    form = whole_form(USUAL_SECONDS * own_tempo / 60 / meter.beats, sizes)
    beats = form.length * meter.beats
    if asked is None:
        slowest = -(-beats * 60 // (LONGEST_USUAL - 2))
        return max(own_tempo, min(slowest, own_tempo * 3 // 2, TEMPOS[-1])), form
    if beats * 60 / asked < SHORTEST_USUAL:
        form = lengthened(form, USUAL_SECONDS * asked / 60 / meter.beats)
    return asked, form


def _of_length(
    seconds: float, asked: float | None, own_tempo: int, meter: Meter, sizes: Sizes
) -> tuple[float, Form]:
    for tempo in [asked] if asked else _tempos_from(own_tempo):
        for leeway in _LEEWAYS:
            if form := form_of_length(seconds * tempo / 60 / meter.beats, sizes, leeway):
                return tempo, form
    way_out = "a longer one, or a quicker tempo" if asked else "a longer one"
    raise CompanionError(f"The hook and an ending do not fit that length. Choose {way_out}.")


def _tempos_from(tempo: int) -> Iterator[int]:
    return iter(range(tempo, min(TEMPOS.stop, 2 * tempo), max(1, tempo // 12)))


def _in_key(chart: Chart, typed_in: Key, key: Key) -> Chart:
    """Moved to the hook's key. A root such as A# in F major is taken for the Bb that it is."""

    def respelled(chord: Chord) -> Chord:
        away = chord.root.fifths - (key.signature + 2)
        return chord.transposed(-12 if away > 0 else 12) if abs(away) > 8 else chord

    moved = transposed(chart, key.tonic.fifths - typed_in.tonic.fifths)
    return tuple(tuple(chord and respelled(chord) for chord in bar) for bar in moved)

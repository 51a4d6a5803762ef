"""Claims as written notes: the cards' own letters and lengths, and an instrument for each seat."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from generators.compose.brief import CardRhythm, Phrase, Stack, TableBrief, climb
from generators.music.chords import Chord, ChordChange
from generators.music.meter import QUARTER, Meter
from generators.music.pitch import Key, NoteName
from generators.music.qualities import COMMON_QUALITIES
from generators.music.score import Note, Sound

WHITE_KEYS = Key(NoteName(0))

SOUNDS = (
    Sound(program=73, volume=100, pan=52, reverb=55),  # flute
    Sound(program=11, volume=102, pan=76, reverb=55),  # vibraphone
    Sound(program=71, volume=108, pan=44, reverb=50),  # clarinet
    Sound(program=40, volume=98, pan=84, reverb=55),  # violin
    Sound(program=65, volume=106, pan=58, reverb=45),  # alto saxophone
    Sound(program=68, volume=108, pan=70, reverb=50),  # oboe
)
"""By seat. The volumes make them equally loud."""

_MIDDLE_C = WHITE_KEYS.step_of(60)
_CENTRE = WHITE_KEYS.step_of(72)
"""A measure lies around C5: on the treble staff, and clear of the band."""
_OFF_THE_BEAT, _ON_THE_BEAT, _STRONG_BEAT, _DOWNBEAT = 80, 88, 94, 102
_IN_A_CHORD = 84
_THIRDS = {tuple(q.semitones): q for q in COMMON_QUALITIES if q.degrees[1] in ("3", "b3")}


@dataclass(frozen=True)
class WrittenClaim:
    """One claim as it is written: once through, with ticks from its own start."""

    meters: tuple[Meter, ...]
    notes: tuple[Note, ...]
    repeat: bool = False
    chords: tuple[ChordChange, ...] = ()
    """Those of a claimed chord. A phrase's are still to be found."""
    rests: tuple[range, ...] = ()
    """The ticks of each rest card."""

    @property
    def length(self) -> int:
        return sum(meter.ticks() for meter in self.meters)


def written_claims(brief: TableBrief) -> list[list[WrittenClaim]]:
    """For each player. A chord takes a bar of the meter that is going, or else of the first."""
    claims = [claim for player in brief.players for claim in player.claims]
    meter = next((meter_of(claim) for claim in claims if isinstance(claim, Phrase)), Meter())
    written: list[list[WrittenClaim]] = []
    for player in brief.players:
        written.append([])
        for claim in player.claims:
            written[-1].append(written_claim(claim, meter))
            meter = written[-1][-1].meters[0]
    return written


def written_claim(claim: Phrase | Stack, meter: Meter) -> WrittenClaim:
    if isinstance(claim, Stack):
        return _stack(claim, meter)
    meter = meter_of(claim)
    notes = (
        note
        for bar, measure in enumerate(claim.measures)
        for note in later(_measure(measure, meter), bar * meter.ticks())
    )
    figures = [figure for measure in claim.measures for figure in measure]
    ticks = pairwise(accumulate((figure.beats * QUARTER for figure in figures), initial=0))
    rests = (
        range(*span) for span, figure in zip(ticks, figures, strict=True) if not figure.letters
    )
    return WrittenClaim(
        (meter,) * len(claim.measures), tuple(notes), claim.repeat, rests=tuple(rests)
    )


def meter_of(phrase: Phrase) -> Meter:
    return Meter(sum(figure.beats for figure in phrase.measures[0]))


def later(notes: Sequence[Note], ticks: int) -> list[Note]:
    return [note.later(ticks) for note in notes]


def part_names(brief: TableBrief, taken: Collection[str]) -> list[str]:
    """The players' names, told apart from each other and from the parts of the band."""

    def plain(name: str) -> str:  # a stem's file name keeps little else
        return "".join(filter(str.isalnum, name.casefold()))

    names: list[str] = []
    for seat, player in enumerate(brief.players, 1):
        name = player.name
        while plain(name) in map(plain, (*taken, *names)):
            name += f" (player {seat})"
        names.append(name)
    return names


def _measure(figures: Sequence[CardRhythm], meter: Meter) -> list[Note]:
    letters = "".join(figure.letters for figure in figures)
    steps = climb(letters)
    first = _step(letters[0]) + 7 * round((_CENTRE - steps[-1] / 2 - _step(letters[0])) / 7)
    notes: list[Note] = []
    start = 0
    for figure in figures:
        for count in range(len(figure.letters)):
            length = figure.beats * QUARTER // len(figure.letters)
            tick, step = start + count * length, first + steps[len(notes)]
            notes.append(_note(tick, length, step, _accent(tick, meter)))
        start += figure.beats * QUARTER
    return notes


def _stack(stack: Stack, meter: Meter) -> WrittenClaim:
    """Pairs make two chords: their first letters, and then their second."""
    columns = ["".join(column) for column in zip(*(f.letters for f in stack.figures), strict=True)]
    length = stack.figures[0].beats * QUARTER // len(columns)
    roots = climb("".join(column[0] for column in columns))
    notes, chords = [], []
    for count, letters in enumerate(columns):
        root = _step(columns[0][0]) + roots[count]
        own = [_note(count * length, length, root + step, _IN_A_CHORD) for step in climb(letters)]
        shape = tuple(note.pitch.midi - own[0].pitch.midi for note in own)
        if shape in _THIRDS:  # pairs from a printed deck may leave the thirds
            chords.append(ChordChange(own[0].start, Chord(own[0].pitch.name, _THIRDS[shape])))
        notes += own
    return WrittenClaim((meter,), tuple(notes), chords=tuple(chords))


def _step(letter: str) -> int:
    """From middle C up."""
    return _MIDDLE_C + "CDEFGAB".index(letter)


def _note(start: int, length: int, step: int, velocity: int) -> Note:
    return Note(start, length, WHITE_KEYS.spell(WHITE_KEYS.midi_at(step)), velocity)


def _accent(tick: int, meter: Meter) -> int:
    if tick in meter.strong_beats():
        return _STRONG_BEAT if tick else _DOWNBEAT
    return _OFF_THE_BEAT if tick % QUARTER else _ON_THE_BEAT

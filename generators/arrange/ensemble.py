"""The whole band together: a passage, the last chord, and the parts of a score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from generators.arrange.bass import WALK, bass, locked, root
from generators.arrange.comping import comping
from generators.arrange.drums import drums, stroke
from generators.arrange.passage import Passage
from generators.arrange.voicing import CENTRE, voicings
from generators.music.chords import ChordChange, chord_at
from generators.music.meter import EIGHTH, QUARTER
from generators.music.score import Note, Part, Role
from generators.styles.patterns import Hit
from generators.styles.style import BASS, DRUMS, HOOK, LEAD, Drum, Ending, Intensity, Style

Playing = dict[str, list[Note]]
"""Notes by the name of their part."""

_ROLES = {HOOK: Role.HOOK, LEAD: Role.LEAD, BASS: Role.BASS, DRUMS: Role.DRUMS}
_LAST_CHORD, _LAST_BASS, _LAST_CRASH = 74, 94, 86


def play(passage: Passage, style: Style) -> Playing:
    groove = style.grooves[passage.texture.intensity]
    line = passage.pattern(groove.bass, "bass").hits(passage.meters) if groove.bass else []
    # A walking bass stays on the beat, and the kick with it, whatever the others push.
    pushed = not any(WALK in bar.first + bar.second for way in groove.bass for bar in way.bars)
    kicks: list[Hit] = []
    if Drum.KICK in groove.drums:  # no take changes the kick: the bass is built on it
        kicks = (passage.seed / "kick").pick(groove.drums[Drum.KICK]).hits(passage.meters)
        kicks = passage.pushed(kicks) if pushed else kicks
    playing = {DRUMS: drums(passage, groove, style.fills, kicks)}
    if line:
        playing[BASS] = bass(
            passage, locked(passage.pushed(line) if pushed else line, kicks), pushed
        )
    instruments = {instrument.name: instrument for instrument in style.instruments}
    for layer, name in enumerate(list(groove.comping)[: 1 if passage.texture.thin else None]):
        hits = passage.pattern(groove.comping[name], "comping", name).hits(passage.meters)
        playing[name] = comping(passage, instruments[name], passage.pushed(hits), layer)
    return playing


def play_out(passage: Passage, style: Style) -> Playing:
    """The groove up to the last bar, which is one chord."""
    last = passage.bar_lines[-2]
    groove = replace(
        passage,
        meters=passage.meters[:-1],
        chords=[change for change in passage.chords if change.tick < last],
    )
    close = replace(
        passage,
        meters=passage.meters[-1:],
        chords=[ChordChange(0, chord_at(passage.chords, last))],
        melody=[n.later(-last) for n in passage.melody if n.end > last],
    )
    return joined([(0, play(groove, style)), (last, _last_chord(close, style))])


def _last_chord(passage: Passage, style: Style) -> Playing:
    """The style's ending, on the first chord of a passage of one bar."""
    spans = passage.spans()[:1]
    length = QUARTER if style.ending is Ending.STAB else passage.length
    playing: Playing = {}
    if style.fills:
        hit = (Drum.KICK, Drum.CRASH)
        playing[DRUMS] = [stroke(0, drum, passage.velocity(_LAST_CRASH)) for drum in hit]
    for _, stop, chord in spans:
        length = min(length, stop)
        low = chord.spell(root(chord), passage.key)
        playing[BASS] = [Note(0, length, low, passage.velocity(_LAST_BASS))]
        for instrument in style.instruments:
            if instrument.name not in style.grooves[Intensity.FULL].comping:
                continue
            [voices] = voicings(spans, passage.melody, instrument, CENTRE)
            gap = min(EIGHTH, length // 4) if style.ending is Ending.ROLL else 0
            velocity = passage.velocity(_LAST_CHORD)
            playing[instrument.name] = [
                Note(n * gap, length - n * gap, chord.spell(midi, passage.key), velocity)
                for n, midi in enumerate(voices)
            ]
    return playing


def joined(stretches: Iterable[tuple[int, Mapping[str, Sequence[Note]]]]) -> Playing:
    """Stretches of playing, each from its own tick, as one."""
    whole: Playing = {}
    for start, playing in stretches:
        for name, notes in playing.items():
            whole.setdefault(name, []).extend(note.later(start) for note in notes)
    return whole


def parts(playing: Playing, style: Style) -> tuple[Part, ...]:
    """Hook, Lead, Bass, Drums and then the chord instruments; none that is silent."""
    sounds = {name: style.sounds[name] for name in _ROLES}
    sounds |= {instrument.name: instrument.sound for instrument in style.instruments}
    return tuple(
        Part(name, _ROLES.get(name, Role.COMPING), sound, tuple(playing[name]))
        for name, sound in sounds.items()
        if playing.get(name)
    )

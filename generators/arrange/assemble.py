"""From a song to its score: the melody, the band, and what the player is told of each section."""

from collections.abc import Sequence
from dataclasses import replace

from generators.arrange.advice import advice
from generators.arrange.band import accompany, joined, parts
from generators.arrange.passage import Playing
from generators.arrange.phrasing import phrased
from generators.arrange.transposing import moved_chords, moved_part
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.score import STRAIGHT, Part, Repeat, Role, Score, Section, SectionKind
from generators.music.song import Song, SongSection, interval
from generators.seeds import Seed
from generators.styles.reader import load_style
from generators.styles.style import HOOK, LEAD, Style

_TRADED_BARS = 2


def assemble(song: Song) -> Score:
    """Arrange a song, all of whose sections have their chords and melody, for its style's band."""
    style = load_style(song.style)
    band = accompany(_at_home(song), style)
    return replace(_score(song, style, band.playing), slows_from=band.slows_from)


def hook_alone(song: Song) -> Score:
    """The game's own notes without the band: one statement of the hook, or the players' claims."""
    style = load_style(song.style)
    if song.players:
        if not (verses := song.of_kind(SectionKind.VERSE)):
            raise CompanionError(
                "Nothing is claimed yet. Claim a measure or a chord in the game first."
            )
        return _score(replace(song, sections=tuple(verses)), style, {})
    if not (song.hook and song.hook.notes):
        raise CompanionError("The hook has no notes yet. Write one in the game first.")
    alone = SongSection(SectionKind.CHORUS, 1, (song.meter,) * song.hook.bars, melody=song.hook)
    chorus = (song.of_kind(SectionKind.CHORUS) or song.sections)[0]
    alone = replace(alone, chords=tuple(c for c in chorus.chords or () if c.tick < alone.length))
    return replace(_score(replace(song, sections=(alone,)), style, {}), sections=())


def _at_home(song: Song) -> Song:
    """The song in the key that the band works in."""
    semitones, fifths = interval(song.home_key or song.key, song.key)
    return song.transposed(-semitones, -fifths) if fifths else song


def _score(song: Song, style: Style, band: Playing) -> Score:
    """`band` is in the song's home key."""
    chords: list[ChordChange] = []
    sections, bar = [], 0
    repeats: list[Repeat] = []
    rests: list[range] = []
    for start, section in song.placed():
        own = moved_chords(section.chords or (), start, 0)
        tips = advice(section, song.key, own, Seed(song.seed) / "advice")
        open_bars = tuple(bar + n for n in _open_bars(section))
        bars = range(bar, bar + section.bars)
        sections.append(Section(section.name, section.kind, bars, tips, open_bars))
        repeats += map(Repeat, _moved_on(section.repeats, bar))
        rests += _moved_on(section.rests, start)
        chords += own
        bar = bars.stop
    playing = band | _melody_parts(_at_home(song))
    players = (
        Part(player.part, Role.HOOK, player.sound, tuple(playing[player.part]))
        for player in song.players
        if player.part in playing
    )
    _, fifths = interval(song.home_key or song.key, song.key)
    return Score(
        title=song.title,
        key=song.key,
        tempo=song.tempo,
        bars=tuple(meter for section in song.sections for meter in section.meters),
        parts=tuple(
            moved_part(part, fifths, song.key, chords)
            for part in (*players, *parts(playing, style))
        ),
        sections=tuple(sections),
        chords=tuple(chords),
        repeats=tuple(repeats),
        rests=tuple(rests),
        swing=STRAIGHT if song.straight else style.swing,
        style=style.name,
    )


def _melody_parts(song: Song) -> Playing:
    own_parts = {player.name: player.part for player in song.players}
    return joined(
        (start, {own_parts.get(section.player, HOOK): melody.hook, LEAD: melody.lead})
        for start, section in song.placed()
        if (melody := phrased(section))
    )


def _open_bars(section: SongSection) -> list[int]:
    """Those of a solo, or the pairs of bars in a trade, in which the melody is silent."""
    if section.kind not in (SectionKind.SOLO, SectionKind.TRADE):
        return []
    size = _TRADED_BARS if section.kind is SectionKind.TRADE else 1
    lines = section.bar_lines

    def is_open(first: int) -> bool:
        ticks = range(lines[first], lines[min(first + size, section.bars)])
        return not any(note.start in ticks for note in section.notes)

    return [bar for bar in range(section.bars) if is_open(bar - bar % size)]


def _moved_on(spans: Sequence[range], by: int) -> list[range]:
    return [range(span.start + by, span.stop + by) for span in spans]

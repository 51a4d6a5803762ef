"""The lead sheet as MusicXML, through music21."""

# music21 is only partly annotated.

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from music21 import bar as barlines
from music21 import clef, instrument, interval, key, layout, metadata, meter, stream
from music21.musicxml.m21ToXml import ScoreExporter

from generators.music.pitch import Key, Pitch
from generators.music.score import Score
from midi_out.notation.bars import PrintedBar, passages
from midi_out.notation.guitar import fingerings, first_fret, with_shapes
from midi_out.notation.marks import (
    HELD,
    Placed,
    mark_bar,
    mark_parts,
    mark_slowing,
    mark_tempo,
    mark_words,
)
from midi_out.notation.measures import fill, quarters
from midi_out.notation.short_sheet import shortened
from midi_out.notation.staff import Sign, staff, staff_lines
from midi_out.notation.words import notices, plain, with_signs

_VERSION = "3.1"
"""MuseScore 3 calls a file invalid for anything newer, such as the element that plays swing."""
_HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML {_VERSION} Partwise//EN" \
"http://www.musicxml.org/dtds/partwise.dtd">
"""
_PART_ID = "P1"
_BASS_CLEF_BELOW = 57
"""A passage centred under this A would hang on ledger lines in the treble clef."""
_LOWEST_TENOR, _LOWEST_ALTO = 50, 52


class _Clef(NamedTuple):
    kind: type[clef.Clef]
    middle_line: str


_TREBLE, _BASS = _Clef(clef.TrebleClef, "B4"), _Clef(clef.BassClef, "D3")
_TENOR = _Clef(clef.Treble8vbClef, "B3")


@dataclass(frozen=True)
class PageLayout:
    lines: Sequence[Sequence[PrintedBar]]
    """The bars to print, line by line."""
    shows_tempo: bool = True
    hook_colour: str = ""


def musicxml_bytes(score: Score, short: bool = False) -> bytes:
    """Write the whole lead sheet, or with `short` each section once."""
    score = with_shapes(score)
    score, music = shortened(score) if short else (score, passages(score))
    root = musicxml_tree(score, PageLayout(staff_lines(score, music)))
    _add_diagrams(root, score)
    indent(root)
    return (_HEAD + tostring(root, encoding="unicode") + "\n").encode()


def musicxml_tree(score: Score, page: PageLayout) -> Element:
    """Write the bars of a layout as a MusicXML element."""
    sheet = stream.Score([_part(score, page)])
    sheet.metadata = metadata.Metadata(title=plain(score.title) or "Untitled")
    root: Element = ScoreExporter(sheet, makeNotation=False).parse()
    root.set("version", _VERSION)
    _sign(root, score)
    _silence_slashes(root)
    _place_directions(root)
    for lyric in root.iter("lyric"):
        if lyric.get("name") == HELD:
            SubElement(lyric, "extend")
        lyric.attrib = {"number": "1"}
    for degree in root.iter("degree"):
        degree.set("print-object", "no")  # the kind's text has the whole symbol
    return root


def _part(score: Score, page: PageLayout) -> stream.Part:
    part = stream.Part([_instrument(score)])
    part.atSoundingPitch = False
    bars = [bar for line in page.lines for bar in line]
    line_starts = {line[0].number for line in page.lines}
    signs = staff(score, bars)
    notes: list[Placed] = []
    in_force: _Clef | None = None
    for index, bar in enumerate(bars):
        before, measure = bars[index - 1] if index else None, stream.Measure(number=bar.number)
        own_key = score.key_at(bar.ticks.start)
        if before is None or score.key_at(before.ticks.start) != own_key:
            measure.keySignature = key.KeySignature(own_key.signature)
        if bar.is_pickup:
            measure.showNumber = stream.enums.ShowNumber.NEVER
            measure.paddingLeft = quarters(bar.meter.ticks() - len(bar.ticks))
        if before is None:
            if page.shows_tempo:
                mark_tempo(measure, score)
        elif bar.number in line_starts:
            measure.insert(0, layout.SystemLayout(isNew=True))
        if before is None or before.section is not bar.section:
            own = [s for b, s in zip(bars, signs, strict=True) if b.section is bar.section]
            if in_force != (in_force := _clef(signs if score.voice else own, score, in_force)):
                measure.clef = in_force.kind()
        if before is None or before.meter != bar.meter:
            measure.timeSignature = meter.TimeSignature(str(bar.meter))
        mark_bar(measure, bar, before, bar.number in line_starts)
        mark_slowing(measure, bar, score)
        written = fill(measure, bar, signs[index], _middle_line(own_key, in_force or _TREBLE))
        notes += [(bar, measure, sign, note) for sign, note in written]
        _draw_bar_lines(measure, bar, bars[index + 1] if index + 1 < len(bars) else None)
        part.append(measure)
    mark_words(notes)
    mark_parts(part, notes, score, page.hook_colour)
    return part


def _clef(bars: Sequence[Sequence[Sign]], score: Score, in_force: _Clef | None) -> _Clef:
    """A man's voice is written an octave up, as songbooks have it."""
    heights = [pitch.midi for signs in bars for sign in signs for pitch in sign.pitches]
    if not heights:
        return in_force or _TREBLE
    if score.voice and median(heights) >= _LOWEST_TENOR:
        return _TENOR if score.voice[0].midi < _LOWEST_ALTO else _TREBLE
    return _BASS if median(heights) < _BASS_CLEF_BELOW else _TREBLE


def _middle_line(of_key: Key, in_force: _Clef) -> Pitch:
    natural = Pitch.parse(in_force.middle_line)
    name = next(name for name in of_key.scale if name.letter == natural.name.letter)
    return Pitch(natural.midi + name.alter, name)


def _draw_bar_lines(measure: stream.Measure, bar: PrintedBar, after: PrintedBar | None) -> None:
    if bar.starts_repeat:
        measure.leftBarline = barlines.Repeat("start")
    if bar.ends_repeat:
        measure.rightBarline = barlines.Repeat("end")
    elif after is None or after.section is not bar.section:
        measure.rightBarline = barlines.Barline("double" if after else "final")


def _instrument(score: Score) -> instrument.Instrument:
    """With a horn's transposition, so that a notation program plays it in the band's key."""
    player = instrument.Instrument()
    player.partId, player.instrumentId = _PART_ID, f"{_PART_ID}-I1"
    player.partName = player.instrumentName = "Melody"
    player.midiProgram = next((p.sound.program for p in score.parts if p.role.is_melody), 0)
    if moved := score.transposition:
        player.partName = f"Melody in {with_signs(str(moved.horn))}"
        steps = (score.key.tonic.fifths - moved.concert_key.tonic.fifths) * 4 % 7
        player.transposition = interval.intervalFromGenericAndChromatic(steps + 1, moved.semitones)
        player.transposition = player.transposition.reverse()
    return player


def _sign(root: Element, score: Score) -> None:
    """music21 names itself as the composer and dates the file, so that no two would be alike."""
    for unwanted in ("movement-title", "identification"):
        for element in root.findall(unwanted):
            root.remove(element)
    identification = Element("identification")
    if score.author:
        SubElement(identification, "creator", type="composer").text = plain(score.author)
    encoding = SubElement(identification, "encoding")
    SubElement(encoding, "software").text = "Composition Companion"
    for supported in ("accidental", "beam"):
        SubElement(encoding, "supports", element=supported, type="yes")
    SubElement(
        encoding, "supports", element="print", attribute="new-system", type="yes", value="yes"
    )
    root.insert(1, identification)
    if notice := ", ".join(notices(score)):
        SubElement(root[0], "work-number").text = with_signs(notice)
        root[0][:] = reversed(root[0])
    for name in root.iter("part-name"):
        name.set("print-object", "no")
    for signature in root.iter("key"):
        SubElement(signature, "mode").text = str(score.key.mode)


def _add_diagrams(root: Element, score: Score) -> None:
    """A guitarist gets each chord's diagram where it first stands."""
    waiting = {str(chord): frets for chord, frets in fingerings(score).items()}
    for harmony in root.iter("harmony"):
        if not (frets := waiting.pop(_symbol(harmony), None)):
            continue
        frame = Element("frame")
        sizes = {"frame-strings": len(frets), "frame-frets": 4, "first-fret": first_fret(frets)}
        for name, size in sizes.items():
            SubElement(frame, name).text = str(size)
        for low, fret in enumerate(frets):
            if fret is not None:
                note = SubElement(frame, "frame-note")
                SubElement(note, "string").text = str(len(frets) - low)
                SubElement(note, "fret").text = str(fret)
        harmony.insert(len([child for child in harmony if child.tag != "offset"]), frame)


def _symbol(harmony: Element) -> str:
    def name(part: str) -> str:
        alter = int(harmony.findtext(f"{part}/{part}-alter") or 0)
        return harmony.findtext(f"{part}/{part}-step", "") + "#" * alter + "b" * -alter

    kind = next(harmony.iter("kind")).get("text", "")
    return f"{name('root')}{kind}/{name('bass')}".rstrip("/")


def _place_directions(root: Element) -> None:
    """Section marks go above the staff, and the feel stands in one line with the tempo."""
    for measure in root.iter("measure"):
        tempo = measure.find("direction[sound]")
        for direction in measure.findall("direction"):
            direction.attrib.setdefault("placement", "above")
            feel = direction.find("direction-type/words[@font-weight='bold']")
            if tempo is not None and feel is not None:
                feel.attrib, feel.text = {"font-weight": "bold"}, f"{feel.text}\u00a0\u00a0"
                tempo.insert(0, direction[0])
                measure.remove(direction)


def _silence_slashes(root: Element) -> None:
    """Tell notation programs that the slashes are time to fill, and not notes to play."""
    was_open = False
    for measure in root.iter("measure"):
        is_open = measure.findtext("note/notehead") == "slash"
        if is_open != was_open:
            attributes = Element("attributes")
            style = SubElement(attributes, "measure-style")
            SubElement(style, "slash", {"type": "start" if is_open else "stop", "use-stems": "no"})
            measure.insert([child.tag for child in measure].index("note"), attributes)
        was_open = is_open

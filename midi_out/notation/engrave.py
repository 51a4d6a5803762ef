"""The lead sheet engraved by Verovio, as an SVG picture for each line, to stand in a web page."""

import re
import unicodedata
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, tostring

from generators.music.score import Score
from midi_out.notation.musicxml import PageLayout, musicxml_tree
from midi_out.notation.toolkit import fonts_folder, new_toolkit
from midi_out.notation.words import with_signs

_FONT = "Leipzig"
_OPTIONS = {
    "font": _FONT,
    "breaks": "encoded",
    "header": "none",
    "footer": "none",
    "adjustPageHeight": True,
    "minLastJustification": 0,
    "pageMarginTop": 14,
    "pageMarginBottom": 14,
    "pageMarginLeft": 24,
    "pageMarginRight": 6,
    "smuflTextFont": "none",
    "svgViewBox": True,
    "svgRemoveXlink": True,
    "svgFormatRaw": True,
    "xmlIdSeed": 1,
}
_STYLE = """
.engraved { display: block; width: 100%; break-inside: avoid; overflow: visible; }
.engraved svg { overflow: visible; }
.engraved :is(ellipse, path, polygon, polyline, rect) { stroke: currentColor; }
.engraved { fill: currentColor; font-family: Liberation, "Times New Roman", FreeSerif, serif; }
.engraved :is(.reh, .tempo) { font-weight: bold; }
.engraved :is(.dir, .mNum) { font-style: italic; }
"""


@dataclass
class Engraver:
    """For one page, whose pictures share their glyphs and their style."""

    _glyphs: dict[str, Element] = field(default_factory=dict)

    def lines(self, score: Score, layout: PageLayout, width: int) -> list[str]:
        """Engrave an SVG for each line. `width` is in 0.1 mm, at a staff 7.2 mm high."""
        toolkit = new_toolkit()
        toolkit.setOptions({**_OPTIONS, "pageWidth": width})
        if not toolkit.loadData(tostring(_for_verovio(musicxml_tree(score, layout)), "unicode")):
            raise RuntimeError("Verovio could not read the lead sheet.")
        pages = range(1, toolkit.getPageCount() + 1)
        return [self._inline(toolkit.renderToSVG(page)) for page in pages]

    def glyphs(self) -> str:
        """Return the shared glyphs, to put in the page once after all its lines are engraved."""
        shapes = "".join(tostring(glyph, "unicode") for _, glyph in sorted(self._glyphs.items()))
        return f'<svg width="0" height="0" aria-hidden="true"><defs>{shapes}</defs></svg>'

    @staticmethod
    def css() -> str:
        """Return the pictures' style, with the fonts of the signs and words that stand in text.

        Verovio spaces words for Times. Liberation is as wide, and comes with its later versions.
        """
        fonts = (fonts_folder() / f"{name}.css" for name in (_FONT, "Liberation"))
        return "".join(font.read_text("utf-8") for font in fonts if font.exists()) + _STYLE

    def _inline(self, document: str) -> str:
        """Without the ids, style and glyphs that every picture would repeat."""
        picture = fromstring(document)
        for element in picture.iter():
            element.tag = element.tag.rpartition("}")[2]
            if target := element.get("href"):
                element.set("href", f"#{_glyph_id(target)}")
        for glyph in picture.findall("defs/*"):
            glyph.set("id", _glyph_id(glyph.attrib["id"]))
            self._glyphs[glyph.attrib["id"]] = glyph
        picture[:] = picture.findall("svg")
        for element in picture.iter():
            element.attrib.pop("id", None)
            element[:] = [child for child in element if _is_drawn(child)]
        picture[0].attrib.pop("font-family", None)
        picture.attrib = {"class": "engraved", "viewBox": picture.attrib["viewBox"]}
        return tostring(picture, "unicode")


def _is_drawn(element: Element) -> bool:
    """Placeholders are for editors, and only Verovio's own style hides them."""
    is_empty = element.tag == "g" and not len(element)
    return not is_empty and "placeholder" not in element.get("class", "")


def _is_other_script(letter: str) -> bool:
    return not (letter.isascii() or unicodedata.name(letter, "").startswith("LATIN"))


def _glyph_id(name: str) -> str:
    """Verovio follows the glyph's code with a suffix for each picture."""
    return "glyph-" + re.sub(r"^#|-.*", "", name)


def _for_verovio(sheet: Element) -> Element:
    """A page for each line, so that a browser can break between them."""
    for line_start in sheet.iter("print"):
        line_start.attrib = {"new-page": "yes"}
    for harmony in sheet.iter("harmony"):
        harmony[:] = [child for child in harmony if child.tag != "degree"]
    for kind in sheet.iter("kind"):
        kind.set("text", with_signs(kind.get("text", "")))
    for bracket in sheet.iter("bracket"):  # it would be drawn above, away from its word below
        bracket.tag, bracket.attrib = "dashes", {"type": bracket.attrib["type"], "number": "1"}
    for mark in sheet.iter("rehearsal"):  # the box is measured for Latin letters only
        if any(map(_is_other_script, mark.text or "")):
            mark.set("enclosure", "none")
    for attributes in sheet.iter("attributes"):
        attributes[:] = [child for child in attributes if child.tag != "measure-style"]
    return sheet

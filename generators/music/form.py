"""A song's form as it is typed: `intro, verse (12), chorus, verse 2, chorus x2, outro`."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from generators.music.chart import LONGEST_CHART
from generators.music.errors import CompanionError
from generators.music.score import SectionKind
from generators.music.typed_text import near_words

MOST_SECTIONS = 200
KINDS = {kind.value.lower(): kind for kind in SectionKind}
"""By the name that headers and `form` use."""

OTHER_NAMES = {
    "introduction": "intro", "refrain": "chorus", "middle-eight": "bridge", "instrumental": "solo",
    "coda": "outro", "ending": "outro",
}  # fmt: skip
"""What else songwriters call a kind."""

_BY_LETTERS = {n.replace("-", ""): KINDS[OTHER_NAMES.get(n, n)] for n in (*KINDS, *OTHER_NAMES)}
_BETWEEN = re.compile(r"[\s,;|/>→.\-–—]*")
_ENTRY = re.compile(
    r"(?P<kind>(?:pre|post|break)[ _-]?[a-z]+|[^\W\d_]+)"
    r"(?:[ _-]?(?P<number>[0-9]{1,4})(?![0-9x×]))?"
    r"(?:\s*[(\[]\s*(?P<bars>[0-9]{1,9})\s*(?:bars?)?\s*[)\]])?"
    r"(?:\s*\(?(?:[x×*] ?(?P<times>[0-9]{1,4})|(?P<times_first>[0-9]{1,4})[x×])\)?)?"
)
_HOW = "Write it like: intro, verse (12), chorus, verse 2, chorus, outro."


@dataclass(frozen=True)
class FormEntry:
    kind: SectionKind
    number: int
    """Its count among its kind, from 1. A section that stands twice is played twice."""
    bars: int | None = None
    """None for as many as usual."""

    @property
    def id(self) -> str:
        """What headers call this section alone: "verse-2"."""
        return f"{self.kind.value.lower()}-{self.number}"


Form = tuple[FormEntry, ...]


def parse_form(text: str, most_sections: int = MOST_SECTIONS) -> Form:
    """Read sections in order. A number in brackets is bars, and a bare one counts the section.

    >>> [(entry.id, entry.bars) for entry in parse_form("Verse (12), chorus, verse")]
    [('verse-1', 12), ('chorus-1', None), ('verse-2', None)]
    """
    entries: list[FormEntry] = []
    highest: Counter[SectionKind] = Counter()
    rest = re.sub(r"middle[ _-]?(?:8(?![0-9])|eight)", "middleeight", text.lower())
    while rest := _BETWEEN.sub("", rest, count=1):
        place = f"Section {len(entries) + 1} of the form"
        if not (match := _ENTRY.match(rest)):
            raise CompanionError(f"{place} cannot start with '{rest.split(',')[0][:20]}'. {_HOW}")
        kind = kind_named(match["kind"], f"{place}: ")
        bars = int(match["bars"]) if match["bars"] else None
        times = int(match["times"] or match["times_first"] or 1)
        if bars is not None and not 1 <= bars <= LONGEST_CHART:
            raise CompanionError(f"{place} has {bars} bars. Give it from 1 to {LONGEST_CHART}.")
        if not times or int(match["number"] or 1) == 0:
            raise CompanionError(f"{place} has a 0. Sections and repeats count from 1.")
        if len(entries) + times > most_sections:
            raise CompanionError(f"This form has over {most_sections} sections. Shorten it.")
        for _ in range(times):
            number = int(match["number"] or highest[kind] + 1)
            highest[kind] = max(highest[kind], number)
            entries.append(FormEntry(kind, number, bars))
        rest = rest[match.end() :]
    if not entries:
        raise CompanionError(f"There are no sections in the form. {_HOW}")
    return _with_one_size_each(entries)


def form_text(form: Form) -> str:
    """Write a form so that it reads back the same, with a number wherever a kind comes again."""
    counts = Counter(entry.kind for entry in form)
    texts = []
    for entry in form:
        text = entry.kind.value.lower()
        if counts[entry.kind] > 1 or entry.number > 1:
            text += f" {entry.number}"
        if entry.bars is not None:
            text += f" ({entry.bars})"
        texts.append(text)
    return ", ".join(texts)


def numbered(sections: Iterable[tuple[SectionKind, int | None]]) -> Form:
    """Make a form of kinds and their bars, with each section counted among its kind."""
    seen: Counter[SectionKind] = Counter()
    entries = []
    for kind, bars in sections:
        seen[kind] += 1
        entries.append(FormEntry(kind, seen[kind], bars))
    return tuple(entries)


def kind_named(word: str, place: str = "") -> SectionKind:
    """Read "pre-chorus", "Pre chorus" or "prechorus". `place` goes before an error's message."""
    if kind := _BY_LETTERS.get(re.sub("[ _-]", "", word.lower())):
        return kind
    near = near_words(word.lower(), KINDS)
    advice = f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(KINDS)}."
    raise CompanionError(f"{place}'{word}' is not a kind of section. {advice}")


def kind_of(name: str) -> SectionKind:
    """Give the kind that a header's "verse" or "verse-2" names."""
    return KINDS[without_number(name)]


def without_number(name: str) -> str:
    """Give "verse" for "verse-2". A name without a number stays as it is."""
    return name.rstrip("0123456789-")


def has_number(name: str) -> bool:
    """Tell whether a name is that of one section, as "verse-2" is, and not of a kind or a part."""
    return name[-1].isdigit()


def _with_one_size_each(entries: list[FormEntry]) -> Form:
    sizes: dict[str, int] = {}
    for entry in entries:
        if entry.bars and sizes.setdefault(entry.id, entry.bars) != entry.bars:
            raise CompanionError(
                f"{entry.kind} {entry.number} has {sizes[entry.id]} bars and then {entry.bars}. "
                "Give one of the two another number."
            )
    return tuple(replace(entry, bars=sizes.get(entry.id)) for entry in entries)

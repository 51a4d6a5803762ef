"""The table of directives: three columns, six faces, and what each means in plain words."""

import re
from collections.abc import Sequence
from enum import Enum

from generators.overdub.directive import Directive, Do, Effect, Instrument

Cell = Do | Instrument | Effect

SIDES = 6
CHOOSE = 6
"""In every column."""
TWO_EFFECTS = 5


class Column(Enum):
    DO = "do"
    INSTRUMENT = "instrument"
    EFFECT = "effect"

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The concrete entries, from face 1 up."""
        return _CELLS[self]

    def cell(self, face: int) -> Cell | None:
        """Return a face's entry. None where it is left open: a choice, or two effects."""
        return self.cells[face - 1] if face <= len(self.cells) else None

    def meaning(self, face: int) -> str:
        if cell := self.cell(face):
            return f"{name(cell)} (or re-roll)" if cell is Instrument.ALTER else name(cell)
        return "your choice" if face == CHOOSE else "two effects"


_CELLS: dict[Column, tuple[Cell, ...]] = {
    Column.DO: tuple(Do),
    Column.INSTRUMENT: tuple(Instrument),
    Column.EFFECT: tuple(Effect),
}

_WORDS: dict[Cell, tuple[str, str]] = {
    Do.MIMIC: ("Mimic Melody", "follow the tune, in unison, in harmony or as an echo"),
    Do.AMBIANCE: ("Add Ambiance", "give the song a room, a weather, a backdrop"),
    Do.COUNTERPOINT: ("Consider Counterpoint", "a second line with a mind of its own"),
    Do.RHYTHM: ("Reinforce Rhythm", "make the groove hit harder"),
    Do.OPPOSE: ("Oddly, Oppose", "go against the melody, the style or the rhythm"),
    Instrument.STRINGS: ("Strings", "guitar, bass, ukulele, mandolin, banjo or violin"),
    Instrument.THROAT: ("Throat", "voice, harmonies, horns or speech"),
    Instrument.ALTER: ("Alter", "change a track that is there, or part of one"),
    Instrument.KEYBOARD: ("Keyboard", "synth, organ or piano"),
    Instrument.ETC: ("Etc", "shaker, tambourine, more drums or sound effects"),
    Effect.CLEAN: ("Clean", "little or no processing"),
    Effect.OVERDRIVEN: ("Overdriven", "distortion, fuzz or mangling"),
    Effect.LAGGED: ("Lagged", "reverb, delay or tricks with time"),
    Effect.OTHERWORLDLY: ("Otherworldly", "filter, chorus, flange, tremolo or wah"),
}


def name(cell: Cell) -> str:
    """Name an entry of the table, as in "Mimic Melody"."""
    return _WORDS[cell][0]


def described(cell: Cell) -> str:
    """Name an entry of the table, and say what it means."""
    return ": ".join(_WORDS[cell])


_OTHER_WORDS: dict[Cell, str] = {
    Do.MIMIC: "melody",
    Do.AMBIANCE: "add ambience",
    Do.COUNTERPOINT: "consider",
    Do.RHYTHM: "reinforce",
    Do.OPPOSE: "oddly",
    Instrument.STRINGS: "guitar bass ukulele uke mandolin banjo violin fiddle viola cello harp "
    "steel dobro bouzouki sitar dulcimer oud lute autoharp strat tele",
    Instrument.THROAT: "voice vocal harmony harmonies horn speech sax saxophone trumpet trombone "
    "flute clarinet harmonica singing oboe bassoon tuba cornet recorder whistle kazoo",
    Instrument.KEYBOARD: "keys synth synthesizer synthesiser organ piano accordion rhodes "
    "wurlitzer clavinet harmonium melodica mellotron moog harpsichord",
    Instrument.ETC: "shaker tambourine more drum percussion sound",
    Effect.CLEAN: "dry",
    Effect.OVERDRIVEN: "overdrive distortion fuzz mangling",
    Effect.LAGGED: "reverb delay echo",
    Effect.OTHERWORLDLY: "filter chorus flange flanger phaser tremolo wah",
}


def chosen_by(typed: str, cells: Sequence[Cell]) -> tuple[Cell, str] | None:
    """Read a choice in words, with its note: "banjo" is Strings, with the note "banjo"."""
    for cell in cells:
        names = "|".join(map(re.escape, (name(cell), name(cell).replace(",", ""), cell.value)))
        if match := re.fullmatch(rf"(?i)(?:{names})(?:[.:,]? (.*)|[.:,]?)", typed):
            return cell, match[1] or ""
    words = {form for w in re.findall(r"\w+", typed.lower()) for form in (w, w.removesuffix("s"))}
    found = [cell for cell in cells if words & set(_OTHER_WORDS.get(cell, "").split())]
    return (found[0], typed) if len(found) == 1 else None


def instrument_column(name: str) -> Instrument | None:
    """Tell which entry of the table an instrument counts as. Its last known word decides."""
    for word in reversed(re.findall(r"\w+", name)):
        if (found := chosen_by(word, list(Instrument))) and isinstance(found[0], Instrument):
            return found[0]
    return None


def light_dose(directive: Directive) -> Effect | None:
    """Clean with another effect means a light dose of that one."""
    others = [effect for effect in directive.effects if effect is not Effect.CLEAN]
    return others[0] if others and Effect.CLEAN in directive.effects else None


def summary(directive: Directive) -> str:
    """Write a directive as in "Mimic Melody / Strings / Lagged + Overdriven"."""
    light = light_dose(directive)
    effects = f"lightly {name(light)}" if light else " + ".join(map(name, directive.effects))
    return f"{name(directive.do)} / {name(directive.instrument)} / {effects}"


def shifted(face: int, steps: int) -> int:
    """Move a die's face by some steps. It wraps between 1 and 6."""
    return (face - 1 + steps) % SIDES + 1

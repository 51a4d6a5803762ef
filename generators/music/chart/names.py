"""The ways that a chart names a chord: a letter, a small letter, a Roman numeral or a number."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.pitch import Key, Mode, NoteName
from generators.music.qualities import Quality

ChordReader = Callable[[str], Chord | None]

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
_DEGREE = r"([b#]?)(VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i|[1-7])"
_NUMERAL = rf"{_DEGREE}(.*?)(?:/{_DEGREE})?"
_SMALL = r"([a-h][#b]?)((?:6|7|9|11)?(?:/[A-Ha-h][#b]?)?)"
"""A chord in small letters that does not say whether it is major or minor."""


def is_chord(word: str) -> bool:
    """Say whether a word names a chord in any of the ways, or N.C., or a new bass note."""
    if _is_silence(word) or re.fullmatch("/[A-G][#b]?", word):
        return True
    return bool(_lettered(word) or _is_numeral(word))


def chord_reader(names: Sequence[str], key: Key | None, notices: list[str]) -> ChordReader:
    """Make the reader for one chart, whose names together show how each is meant."""
    names = [name for name in dict.fromkeys(names) if not _is_silence(name)]
    numerals = [name for name in names if _is_numeral(name)]
    plain = [name for name in numerals if not _lettered(name)]  # b7 might be B7
    letters = [name for name in names if _lettered(name) and not (plain and name in numerals)]
    meant = _small_letters(letters, key, notices) | _german(letters, notices)
    if plain and not key:
        raise CompanionError(
            f"'{plain[0]}' is a chord only in a key. Give the key too, or write it like Am or C/E."
        )
    counting = _Counting.of(numerals, key, notices) if plain and key else None

    def read(name: str) -> Chord | None:
        if _is_silence(name):
            return None
        if counting and name in numerals:
            return counting.chord(name)
        return Chord.parse(meant.get(name, name))

    return read


def _is_silence(word: str) -> bool:
    return word.upper().replace(".", "") in ("NC", "N/C", "TACET")


def _lettered(word: str) -> Chord | None:
    try:
        return Chord.parse(word)
    except CompanionError:
        return None


def _is_numeral(word: str) -> bool:
    match = re.fullmatch(_NUMERAL, word)
    return bool(match and _lettered(f"C({match[3]})" if match[3][:1] in "b#" else f"C{match[3]}"))


def _small_letters(names: list[str], key: Key | None, notices: list[str]) -> dict[str, str]:
    """Small letters are minor chords in much of Europe, and elsewhere just quick to type."""
    small = [match for name in names if (match := re.fullmatch(_SMALL, name))]
    # A phone makes the first letter a capital by itself.
    has_capitals = any(name[0].isupper() for name in names[1:])
    spells_minor = any(re.match("[A-Ha-h][#b]?(m(?!aj)|-)", name) for name in names)
    if not small or (spells_minor and not has_capitals):
        return {}
    minor = [
        match
        for match in small
        if not spells_minor and (has_capitals or (key and _is_minor_in(match[1], key)))
    ]
    first = (minor or small)[0]
    major_name = str(Chord.parse(first[0]))
    minor_name = str(Chord.parse(f"{first[1]}m{first[2]}"))
    if minor:
        how = "as minor chords" if has_capitals else "as the chords of the key"
        notices.append(
            f"Small letters are read {how}: {first[0]} is {minor_name}. If not, write {major_name}."
        )
    else:
        notices.append(
            f"Small letters are read as major chords: {first[0]} is {major_name}. "
            f"If not, write {minor_name}."
        )
    return {match[0]: f"{match[1]}m{match[2]}" for match in minor}


def _is_minor_in(root: str, key: Key) -> bool:
    name = Chord.parse(root).root
    return name in key.scale and name.transposed(-3) in key.scale


def _german(names: list[str], notices: list[str]) -> dict[str, str]:
    """Where H is B, B is B flat."""
    has_h = any(re.search(r"(^[Hh]|/H)", name) for name in names)
    flat = {name: re.sub(r"(^|/)B(?![b#])", r"\1Bb", name) for name in names}
    flat = {name: meant for name, meant in flat.items() if name != meant}
    if not has_h or not flat or any("Bb" in name for name in names):
        return {}
    notices.append("This chart has H for B, so its B is read as Bb.")
    return flat


@dataclass(frozen=True)
class _Counting:
    """The scale on which a chart counts its numerals."""

    key: Key

    @classmethod
    def of(cls, numerals: list[str], key: Key, notices: list[str]) -> "_Counting":
        """In A minor, F is bVI to some and VI to others; and in Nashville, Am is 6m."""
        major = cls(Key(key.tonic))
        if key.mode is Mode.MAJOR or any(name.startswith("b") for name in numerals):
            return major
        counting = cls(key)
        starts = {re.sub(r"^(vi|i|6m|1m)(?![iv]).*", r"\1", n.replace("-", "m")) for n in numerals}
        if key.mode is Mode.MINOR and starts & {"vi", "6m"} and not starts & {"i", "1m"}:
            counting = cls(Key(NoteName(key.signature)))
        for name in numerals:
            if (chord := counting.chord(name)) != major.chord(name):
                notices.append(f"In {key}, {name} is read as {chord}.")
                break
        return counting

    def chord(self, numeral: str) -> Chord:
        match = re.fullmatch(_NUMERAL, numeral)
        assert match
        accidental, degree, suffix, bass_accidental, bass = match.groups()
        is_diminished = bool(re.match("o|°|º|ø|dim|h", suffix))
        needs_m = degree.islower() and not is_diminished and not re.match("m(?!aj)|-", suffix)
        quality = Quality.parse("m" * needs_m + suffix)
        counting = self
        if bass and not bass.isdigit():  # V/vi is the dominant of vi
            counting, bass = _Counting(Key(self._note(bass_accidental, bass))), None
        elif is_diminished and degree.upper() in ("VII", "7"):  # it leads to the tonic
            counting = _Counting(Key(self.key.tonic))
        root = counting._note(accidental, degree)
        slash = self._note(bass_accidental, bass) if bass else root
        return Chord(root, quality, None if slash == root else slash).readable()

    def _note(self, accidental: str, degree: str) -> NoteName:
        step = int(degree) - 1 if degree.isdigit() else _ROMAN.index(degree.upper())
        return self.key.scale[step].transposed({"#": 7, "b": -7, "": 0}[accidental])

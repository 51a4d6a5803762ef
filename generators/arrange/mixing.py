"""The writer's own sounds and levels for the band's parts, by name."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf, nan
from typing import TypeVar

from generators.music.decibels import LOUDEST, OFF, QUIETEST, is_level, midi_factor
from generators.music.errors import CompanionError
from generators.music.score import MELODY, OTHER_PART_NAMES, LevelChange, Part, Role, Score
from generators.music.sounds import KITS, kit_of, name_of, program_of
from generators.styles.reader import built_in_names, load_style
from generators.styles.style import BASS, DRUMS, HOOK, LEAD, Style

_T = TypeVar("_T")

_GROUPS = (MELODY, *(role.value for role in Role))
_ROLES = {HOOK: Role.HOOK, LEAD: Role.LEAD, BASS: Role.BASS, DRUMS: Role.DRUMS}
_FULL_VOLUME = 127


def parse_sounds(text: str) -> dict[str, int]:
    """Read "melody=flute, bass=59" as General MIDI programs from 0, by part."""
    return _pairs(text, "melody=flute, bass=tuba", _program)


def sounds_text(sounds: Mapping[str, int]) -> str:
    kits = {program: name for name, program in KITS.items()}
    return ", ".join(
        f"{part}={kits.get(program, program + 1) if part == 'drums' else name_of(program)}"
        for part, program in sounds.items()
    )


def parse_mix(text: str) -> dict[str, float]:
    """Read "drums=-3, guitar=off" as decibels, by part."""
    return _pairs(text, "drums=-3, guitar=off", _decibels)


def mix_text(mix: Mapping[str, float]) -> str:
    return ", ".join(f"{part}={'off' if db == OFF else f'{db:g}'}" for part, db in mix.items())


def band_parts(style: Style) -> list[Part]:
    """List a style's parts, without notes: Hook, Lead, Bass, Drums and the chord instruments."""
    parts = [Part(name, role, style.sounds[name], ()) for name, role in _ROLES.items()]
    return parts + [Part(each.name, Role.COMPING, each.sound, ()) for each in style.instruments]


def mixed(
    parts: Sequence[Part],
    sounds: Mapping[str, int],
    mix: Mapping[str, float],
    score: Score,
    section_mixes: Sequence[Mapping[str, float]],
) -> list[Part]:
    """Give the parts these sounds and levels, and each section of the score its own on top.

    Hook and Lead go together unless both are named.
    """
    usual = _volumes(parts, mix, {})
    own = [_volumes(parts, mix, each) if each else usual for each in section_mixes]
    found = []
    for index, part in enumerate(parts):
        volume, is_on = usual[index]
        levels = tuple(_changes(part, score, usual[index], [each[index] for each in own]))
        program = _chosen(part, _together(sounds), part.sound.program)
        sound = replace(part.sound, program=program, volume=volume)
        is_off = not is_on and not any(each[index][1] for each in own)
        found.append(replace(part, sound=sound, is_off=is_off, levels=levels))
    return found


def brought_in(mix: Mapping[str, float], style: Style) -> tuple[str, ...]:
    """List the players that a section's mix turns on or up, who then play whatever the groove."""
    if not mix:
        return ()
    parts = (part for part in band_parts(style) if not part.role.is_melody)
    return tuple(part.name for part in parts if _chosen(part, mix, OFF) >= 0)


def _volumes(
    parts: Sequence[Part], mix: Mapping[str, float], on_top: Mapping[str, float]
) -> list[tuple[int, bool]]:
    """Give each part's volume, and whether it is on.

    Where a part cannot get loud enough, all the others go down, so that the balance is as asked.
    """
    volumes, are_on = [], []
    for part in parts:
        decibels = level_of(part, mix) + level_of(part, on_top)
        volumes.append(part.sound.volume * midi_factor(decibels))
        own = _chosen(part, on_top, nan)
        are_on.append(own >= 0 or OFF not in (own, _chosen(part, mix, 0.0)))
    playing = (volume for part, volume in zip(parts, volumes, strict=True) if part.notes)
    room = _FULL_VOLUME / max([_FULL_VOLUME, *playing])
    return [(min(_FULL_VOLUME, round(v * room)), on) for v, on in zip(volumes, are_on, strict=True)]


def _changes(
    part: Part, score: Score, usual: tuple[int, bool], own: Sequence[tuple[int, bool]]
) -> Iterator[LevelChange]:
    """A voice takes a section's level from its pickup on."""
    last = (usual[0], True) if any(is_on for _, is_on in own) else usual
    for section, level in zip(score.sections, own, strict=True):
        if level != last:
            early = section.pickup if part.role.is_melody or part.role is Role.HARMONY else 0
            yield LevelChange(score.span(section).start - early, *level)
        last = level


def level_of(part: Part, mix: Mapping[str, float]) -> float:
    """Return the decibels that a mix gives a part, whether or not it is turned off."""
    return _chosen(part, _together({name: db for name, db in mix.items() if db != OFF}), 0.0)


def absent_parts(names: Sequence[str], parts: Sequence[Part]) -> list[str]:
    """List the names of parts that this band lacks. One that no built-in style has is an error."""
    absent = [n for n in names if not any(_closeness(n, part.name, part.role) for part in parts)]
    for name in absent:
        others = (i.name for style in built_in_names() for i in load_style(style).instruments)
        if name not in _GROUPS and not any(_closeness(name, o, Role.COMPING) for o in others):
            there = ", ".join(dict.fromkeys((MELODY, *(part.name.lower() for part in parts))))
            raise CompanionError(f"There is no part called '{name}'. Choose from: {there}.")
    return absent


def _together(chosen: Mapping[str, _T]) -> Mapping[str, _T]:
    named = [name for name in (MELODY, Role.HOOK.value, Role.LEAD.value) if name in chosen]
    return {**chosen, MELODY: chosen[named[0]]} if named else chosen


def _chosen(part: Part, chosen: Mapping[str, _T], otherwise: _T) -> _T:
    name = max(chosen, key=lambda name: _closeness(name, part.name, part.role), default="")
    return chosen[name] if name and _closeness(name, part.name, part.role) else otherwise


def _closeness(name: str, part: str, role: Role) -> int:
    """A whole name beats a word of it, which beats a role, which beats "melody"."""
    part = " ".join(part.lower().replace("-", " ").split())
    is_a_word = name not in _GROUPS and name in part.split()
    ways = (name == MELODY and role.is_melody, name == role.value, is_a_word, name == part)
    return max((rank for rank, is_so in enumerate(ways, 1) if is_so), default=0)


def _pairs(text: str, example: str, read: Callable[[str, str], _T]) -> dict[str, _T]:
    pairs: dict[str, _T] = {}
    for item in filter(str.strip, re.split(r";|(?<!\d),|,(?!\d)", text.lower())):
        match = re.fullmatch(r"([^=:]+)[=:]([^=:]+)", item) or re.fullmatch(
            r"\s*([^\s=:]+)\s+([^=:]+)", item
        )
        if not (match and match[1].strip() and match[2].strip()):
            raise CompanionError(
                f"'{item.strip()}' is not a part and its setting. Write it like {example}."
            )
        part = " ".join(match[1].replace("-", " ").split())
        part = OTHER_PART_NAMES.get(part, part)
        pairs[part] = read(part, match[2].strip())
    if not pairs:
        raise CompanionError(f"No part is named. Write it like {example}.")
    return pairs


def _program(part: str, sound: str) -> int:
    return kit_of(sound) if part == Role.DRUMS.value else program_of(sound)


def _decibels(_part: str, level: str) -> float:
    if level in ("off", "mute", "muted", "on"):
        return 0 if level == "on" else OFF
    match = re.fullmatch(
        r"([-+]?) ?([0-9]{1,3}(?:[.,][0-9]{1,3})?) ?(?:db)?", re.sub("[−–]", "-", level)
    )
    decibels = float(match[1] + match[2].replace(",", ".")) if match else inf
    if not is_level(decibels):
        raise CompanionError(
            f"'{level}' is not a level. Give from {QUIETEST} to +{LOUDEST} dB, or off."
        )
    return decibels

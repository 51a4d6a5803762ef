"""Telling ports apart by name, although the numbers in their names change between runs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from generators.music.errors import CompanionError

WINDOWS = "winmm"
JACK = "jack"
ALSA = "alsa"

_PASSING_NUMBERS = {
    ALSA: re.compile(r" \d+:\d+$| ?\(\d+(:\d+)?\)"),  # its address, and a program's process id
    WINDOWS: re.compile(r" \d+$"),  # its place in the list
}

_SYNTH_SIGNS = (
    # Programs that play a whole General MIDI band come first.
    re.compile(r"fluid|qsynth|timidity|virtualmidisynth|omnimidi|simplesynth", re.IGNORECASE),
    re.compile(r"\bsynth\b", re.IGNORECASE),
)

_WAVETABLE = re.compile(r"Microsoft GS Wavetable|Microsoft MIDI Mapper", re.IGNORECASE)
_WAVETABLE_LATENCY = 170
"""Milliseconds. Windows' own synth is 100 to 240 late, depending on the machine."""

_TWIN = re.compile(r" #\d+$")
_KORG_LOGUE = re.compile(r"\b(?:minilogue(?: xd)?|monologue|prologue)\b")
_OWN_SOCKET = re.compile(r"\bsound\b|kbd/knob")
"""Korg's words for an instrument's own engine and keys, as against the DIN sockets on its back."""
_SECOND_SOCKET = re.compile(r"midi(?:in|out)2\b|\bmidi 2\b")
"""How Windows' own driver and ALSA name the same pair on the logues."""

_BRIDGES = ("system", "system_midi", "alsa_midi", "a2j", "midi-bridge")
"""JACK clients whose ports belong to many devices."""
_DIRECTIONS = re.compile(
    r"(?<![a-z])(?:midi)?(?:in|out|input|output|capture|playback|rx|tx|kbd/knob|sound|midi|port)"
    r"(?![a-z])|[\W_]"
)
"""What differs between the names of one device's input and output."""


@dataclass(frozen=True)
class Port:
    name: str
    system: str
    """The MIDI system that it belongs to, by RtMidi's name for it."""

    @property
    def lasting_name(self) -> str:
        """The name without the numbers that will be different tomorrow."""
        passing = _PASSING_NUMBERS.get(self.system)
        return passing.sub("", self.name) if passing else self.name

    @property
    def device(self) -> str:
        """The same for an instrument's input and its output."""
        name = self.lasting_name.casefold()
        if logue := _KORG_LOGUE.search(name):
            return logue[0] + self.lasting_name.removeprefix(self.shared_name)
        if self.system in (ALSA, JACK):
            client = name.partition(":")[0]
            if client not in _BRIDGES:
                return client
        return _DIRECTIONS.sub("", name)

    @property
    def shared_name(self) -> str:
        """The lasting name, which is the same for two devices of one make."""
        return _TWIN.sub("", self.lasting_name)

    @property
    def usual_latency(self) -> float:
        """Milliseconds from a message to its sound, where the name tells. Else 0."""
        return _WAVETABLE_LATENCY if _WAVETABLE.search(self.name) else 0

    @property
    def is_through(self) -> bool:
        """Linux has this port even when nothing is plugged in, and it makes no sound."""
        return re.search("midi[ -]through", self.name, re.IGNORECASE) is not None


def told_apart(names: Sequence[str]) -> list[str]:
    """Number the ports that have one name, as two of a make do on macOS: "Keys #1", "Keys #2"."""
    totals, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name} #{seen[name]}" if name and totals[name] > 1 else name)
    return numbered


def find_port(wanted: str, ports: Sequence[Port], *, inputs: bool = False) -> Port:
    """Find the port that a user means: by its exact name, whole words, or part of a word.

    A name that only tells the instrument means its own sound or keys, not its DIN sockets.
    """
    if matches := next(filter(None, _matches(wanted, ports)), None):
        if all(port.name != wanted for port in matches):
            matches = _own_sockets(wanted, matches, ports) or matches
        if len(matches) == 1:
            return matches[0]
        raise CompanionError(
            f"'{wanted}' fits more than one MIDI port: {_listed(matches)}.\n"
            "Give more of the name, or the whole of it as it stands here."
        )
    kind = "input" if inputs else "port"
    there = f"The {kind}s are {_listed(ports)}." if ports else f"There are no {kind}s at all."
    way_out = "Check its cable" if inputs else "Use ‹synth› for the built-in synth"
    raise CompanionError(
        f"No MIDI {kind} is called '{wanted}'. {there}\n"
        f"{way_out}, or run 'companion ports' for help."
    )


def find_again(earlier: Port, ports: Sequence[Port]) -> Port | None:
    """Find a port from another day, if it is here and cannot be mistaken for its twin."""
    if earlier in ports:
        return earlier
    same = [port for port in ports if earlier.lasting_name in _spellings(port.lasting_name)]
    return same[0] if len(same) == 1 else None


def evident_synth(ports: Sequence[Port]) -> Port | None:
    """Find a port that will surely make sound in good time, and so may be used unasked."""
    for sign in _SYNTH_SIGNS:
        for port in ports:
            if sign.search(port.name) and not (port.is_through or port.usual_latency):
                return port
    return None


def _matches(wanted: str, ports: Sequence[Port]) -> list[list[Port]]:
    """The ports that fit, from the closest kind of fit to the loosest."""
    typed = _folded(wanted)
    if not typed:
        return []
    words = re.compile(rf"(?<!\w){re.escape(typed)}(?!\w)")
    # A number is never cut short: "Port 1" is no part of "Port 10".
    part = re.compile(re.escape(typed) + (r"(?!\d)" if typed[-1].isdigit() else ""))
    return [
        [port for port in ports if port.name == wanted],
        [port for port in ports if typed in (_folded(port.name), _folded(port.lasting_name))],
        [port for port in ports if words.search(_folded(port.lasting_name))],
        [port for port in ports if part.search(_folded(port.name))],
        [port for port in ports if Port(wanted, port.system).lasting_name == port.lasting_name],
    ]


def _own_sockets(wanted: str, matches: Sequence[Port], ports: Sequence[Port]) -> list[Port]:
    """The ports that are the matching instruments themselves, if each of them has one."""
    typed, devices = _folded(wanted), {port.device for port in matches}
    devices = devices & {typed} or devices  # "minilogue" is not "minilogue xd" if both are here
    own = [p for p in ports if p.device in devices and typed in _folded(p.name) and _is_own(p)]
    return own if {port.device for port in own} == devices else []


def _is_own(port: Port) -> bool:
    name = port.name.casefold()
    return bool(
        _OWN_SOCKET.search(name) or (_KORG_LOGUE.search(name) and _SECOND_SOCKET.search(name))
    )


def _spellings(name: str) -> tuple[str, ...]:
    """With the ways in which the first release misread a name, and so remembered it."""
    return name, *(name.encode(errors="replace").decode(code) for code in ("latin-1", "mac-roman"))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _listed(ports: Sequence[Port]) -> str:
    return ", ".join(f"'{port.name}'" for port in ports)

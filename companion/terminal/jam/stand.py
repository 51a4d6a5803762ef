"""The music stand: all that a player glances at, in 80 columns and 24 lines or fewer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from companion.playback.jam.jam import Jam
from companion.playback.jam.steering import TEMPO_STEP, Command, ControlNames, JamAction
from companion.playback.jam.view import BARS_A_ROW, CHART_ROWS, JamView, OfferView, view_of
from companion.terminal.jam.keyboard import DOWN, LEFT, RIGHT, UP
from companion.terminal.jam.rows import Ink, Row, Run, fitted, flowed, spread
from generators.music.times import clock_time
from generators.music.typed_text import printable

_LABEL = 7
_MOST_DOTS = 12
_LONGEST_NAME = 18
_KEYS = ("space pause", "←→ section", "l loop", "+- tempo", "u d key up, down", "1-9 mute")
_LEADERS_KEYS = ("space pause", "+- tempo")
_BANDS_KEYS = ("+- tempo", "u d key up, down")
_GAME_KEYS = ("t another take", "b take before", "k keep this one")
_GAP: Row = ()
_KEEP_THAT = "m"
_ENERGY = "▁▂▄▆█"
_MUTE_KEYS = "1234567890"
_COMMANDS = {
    " ": Command(JamAction.PAUSE),
    **dict.fromkeys((RIGHT, "n"), Command(JamAction.MOVE, 1)),
    **dict.fromkeys((LEFT, "p"), Command(JamAction.MOVE, -1)),
    "l": Command(JamAction.LOOP),
    **dict.fromkeys((UP, "+", "="), Command(JamAction.TEMPO, TEMPO_STEP)),
    **dict.fromkeys((DOWN, "-", "_"), Command(JamAction.TEMPO, -TEMPO_STEP)),
    "u": Command(JamAction.TRANSPOSE, 1),
    "d": Command(JamAction.TRANSPOSE, -1),
    "t": Command(JamAction.TAKE, 1),
    "b": Command(JamAction.TAKE, -1),
    "k": Command(JamAction.KEEP),
    "z": Command(JamAction.UNDO),
    "q": Command(JamAction.STOP),
}

# A small terminal loses the highest numbers first.
_VITAL, _NEEDED, _USEFUL, _NICE, _AIR = range(5)


class Stand:
    """Draws a jam's view as rows of text, and turns keys into its commands."""

    def __init__(self, jam: Jam) -> None:
        self._jam = jam
        self._first_part = 0
        """The part that the key 1 mutes, in a band of more than ten."""
        jam.controls = ControlNames(keep="k", stop="q", play="space", record="--record", undo="z")

    def press(self, key: str) -> list[str]:
        """Do what a key stands for, if anything. Gives the jam's notices."""
        jam, parts = self._jam, self._jam.steering.parts
        if key.lower() == _KEEP_THAT:
            return jam.do(Command(JamAction.KEEP_THAT, 0 if jam.offer else 1))
        if jam.offer and key in _MUTE_KEYS:
            return jam.do(Command(JamAction.KEEP_AS, _MUTE_KEYS.index(key)))
        if key == "\t":
            following = self._first_part + len(_MUTE_KEYS)
            self._first_part = following if following < len(parts) else 0
            self._jam.transport.pacer.hurry()
        mutes = (Command(JamAction.MUTE, part) for part in parts[self._first_part :])
        command = (_COMMANDS | dict(zip(_MUTE_KEYS, mutes, strict=False))).get(key.lower())
        return self._jam.do(command) if command else []

    def rows(self, width: int, height: int) -> list[Row]:
        """The stand for so many columns and lines, without what matters least if they are few."""
        view = view_of(self._jam)
        prompt = "" if view.words else view.prompt
        advice = [*_wrapped("Words", prompt, width), *_wrapped("Try", view.idea, width)]
        blocks: list[tuple[int, Iterable[Row]]] = [
            (_NEEDED, [_heading(view, width)]),
            (_USEFUL, _form(view, width)),
            (_AIR, [_GAP]),
            (_VITAL, [_place(view, width)]),
            (_NEEDED, _chart(view, width)),
            (_AIR, [_GAP]),
            (_VITAL, _harmony(view)),
            (_NEEDED, _hook(view)),
            (_NEEDED, _band(view)),
            (_AIR, [_GAP]),
            (_VITAL, [_turn(view)]),
            (_VITAL, _words(view)),
            (_NICE, advice),
        ]
        foot: list[tuple[int, Iterable[Row]]] = [
            (_VITAL, _wrapped("", view.news, width, Ink.NEWS) or [_GAP]),
            (_USEFUL, self._parts(view, width)),
            (_USEFUL, self._keys(view, width)),
        ]
        if view.offer:
            foot[1:] = [(_VITAL, _offer(view.offer, width))]
        top, bottom = ([(rank, row) for rank, rows in b for row in rows] for b in (blocks, foot))
        ranked = [*top, *[(_AIR, _GAP)] * (min(height, 24) - len(top) - len(bottom)), *bottom]
        kept = sorted(sorted(range(len(ranked)), key=lambda index: ranked[index][0])[:height])
        return [ranked[index][1] for index in kept]

    def _parts(self, view: JamView, width: int) -> list[list[Run]]:
        names = []
        for key, part in zip(_MUTE_KEYS, view.parts[self._first_part :], strict=False):
            name = fitted(printable(part.name), _LONGEST_NAME).rstrip()
            names.append(
                Run(f"{key} ({name})", Ink.FAINT) if part.is_muted else Run(f"{key} {name}")
            )
        more = [Run("tab more", Ink.FAINT)] if len(view.parts) > len(_MUTE_KEYS) else []
        return flowed([*names, *more], width, gap="  ")

    def _keys(self, view: JamView, width: int) -> list[list[Run]]:
        keys = [*_KEYS, *(_GAME_KEYS if view.take else ()), "q stop"]
        if self._jam.instrument and self._jam.steering.newest.players:
            keys.insert(-1, f"{_KEEP_THAT} keep my phrase")
        keys = [key for key in keys if not (view.leader and key in _LEADERS_KEYS)]
        if self._jam.steering.newest.is_fixed:
            keys = [key for key in keys if key not in _BANDS_KEYS]
        shown = keys if self._jam.is_attended else ["Ctrl-C stops"]
        return flowed((Run(key, Ink.FAINT) for key in shown), width, gap="   ")


def _heading(view: JamView, width: int) -> Row:
    facts = [
        "" if view.take in (None, "1") else f"take {view.take}",
        " ".join(
            filter(None, (view.key, f"({view.transposition:+})" if view.transposition else ""))
        ),
        f"{view.tempo:.0f} bpm",
        f"{clock_time(int(view.seconds))}/{clock_time(int(view.length))}",
    ]
    right = [Run("● REC  ", Ink.ALARM)] if view.is_recording else []
    right.append(Run("  ".join(filter(None, facts))))
    return spread(Run(printable(view.title), Ink.STRONG), right, width)


def _form(view: JamView, width: int) -> list[list[Run]]:
    """Two rows of it at most, around the place."""
    names = []
    for index, section in enumerate(view.sections):
        name = section.name
        name = name if len(name) <= _LONGEST_NAME else fitted(name, _LONGEST_NAME)
        if index == view.section:
            names.append(Run(f"[{name}]", Ink.HERE))
        else:
            names.append(Run(f" {name} ", Ink.YOURS if section.is_yours else Ink.PLAIN))
    rows = flowed(names, width, gap="")
    row = next(n for n, runs in enumerate(rows) if any(run.ink is Ink.HERE for run in runs))
    return rows[max(0, min(row, len(rows) - 2)) :][:2]


def _place(view: JamView, width: int) -> Row:
    section = view.sections[view.section]
    words = [f"{section.name}, bar {view.bar} of {section.bars}"]
    if view.loop is not None:
        words.append(f"looping {view.loop}".rstrip() + f", pass {view.loop_pass}")
    if view.jump is not None:
        words.append(f"→ {view.jump}")
    shown = range(1, view.beats + 1) if view.beats <= _MOST_DOTS else ()
    dots = " ".join("●" if beat == view.beat else "○" for beat in shown)
    count = Run(f"{dots}  beat {view.beat}", Ink.STRONG if view.beat == 1 else Ink.PLAIN)
    return spread(Run("   ".join(words), Ink.STRONG), [count], width)


def _chart(view: JamView, width: int) -> Iterator[Row]:
    here = view.chart_place
    for first in range(0, BARS_A_ROW * CHART_ROWS, BARS_A_ROW):
        row = []
        for index, bar in enumerate(view.chart[first : first + BARS_A_ROW], first):
            text = fitted(f" {'  '.join(bar.chords) or bar.number}", (width - 1) // BARS_A_ROW - 1)
            ink = Ink.YOURS if bar.is_yours else Ink.PLAIN
            ink = Ink.HERE if index == here else Ink.FAINT if index < here else ink
            row += [Run("│", Ink.FAINT), Run(text, ink)]
        yield [*row, Run("│", Ink.FAINT)] if row else _GAP


def _harmony(view: JamView) -> Iterator[Row]:
    now, *coming = view.harmonies
    scale = [_label("Scale"), Run(" ".join(now.scale))]
    if not view.has_chords:
        yield [_label("Chord"), Run("This file names none.", Ink.FAINT)]
        if now.scale:
            yield [*scale, Run("  by its key signature", Ink.FAINT)]
        return
    following = "   ".join(harmony.chord for harmony in coming)
    doubt = Run("   (by ear)" if view.is_by_ear else "", Ink.FAINT)
    if view.is_led:
        doubt = Run("your left hand", Ink.YOURS)
    yield [_label("Chord"), Run(f"{now.chord:<10}", Ink.CHORD), *_then(following), doubt]
    guides = [" ".join(harmony.guide_tones) for harmony in view.harmonies[:2]]
    yield [_label("Guide"), Run(f"{guides[0]:<10}", Ink.STRONG), *_then("".join(guides[1:]))]
    yield scale


def _hook(view: JamView) -> Iterator[Row]:
    """Name the hook's notes, with an arrow for the way that each one goes."""
    if view.hook:
        row = [_label("Hook"), Run(view.hook[0].name, Ink.STRONG)]
        for before, note in pairwise(view.hook):
            arrow = "→" if note.midi == before.midi else "↗" if note.midi > before.midi else "↘"
            row += [Run(f" {arrow} ", Ink.FAINT), Run(note.name, Ink.STRONG)]
        yield row


def _band(view: JamView) -> Iterator[Row]:
    if view.band:
        meter = f"{_ENERGY[: view.energy]:<{len(_ENERGY)}}  " if view.energy else ""
        yield [_label("Band"), Run(meter, Ink.YOURS), Run(printable(view.band))]


def _offer(offer: OfferView, width: int) -> list[Row]:
    places = [Run(f"{n} {printable(name)}", Ink.STRONG) for n, name in enumerate(offer.places, 1)]
    choices = flowed([*places, Run(f"{_KEEP_THAT} never mind", Ink.FAINT)], width, gap="   ")
    return [*_wrapped("", f"Keep {offer.phrase} as:", width, Ink.YOURS), *choices]


def _words(view: JamView) -> Iterator[Row]:
    if view.words:
        sung, to_come = "".join(view.words[: view.sung]), "".join(view.words[view.sung :])
        yield [_label("Sing"), Run(sung, Ink.CHORD), Run(to_come, Ink.STRONG)]
        yield [_label(""), Run(view.next_words, Ink.FAINT)]


def _turn(view: JamView) -> Row:
    if view.is_paused:
        state = f"Waiting for {printable(view.leader)}" if view.leader else "PAUSED"
        return [Run(f" {state} ", Ink.HERE)]
    bars = view.turn_changes_in
    if view.is_counting_in:
        then = ", then it is your turn" if view.is_your_turn else ""
        return [Run(f" Count-in: {view.beat}{then} ", Ink.HERE)]
    if view.is_your_turn:
        return [Run(" YOUR TURN ", Ink.CUE), Run("  last bar" if bars == 1 else "", Ink.YOURS)]
    lead = [Run(f"The lead answers you {view.answer}.  ")] if view.answer else []
    if bars is None:
        return lead
    count = f"{bars} bars" if bars > 1 else f"{view.beats - view.beat + 1}…"
    return [*lead, Run(f"Your turn in {count}", Ink.CUE if bars == 1 else Ink.YOURS)]


@lru_cache(maxsize=16)
def _wrapped(label: str, text: str, width: int, ink: Ink = Ink.PLAIN) -> list[Row]:
    indent = _LABEL if label else 0
    rows = flowed((Run(word, ink) for word in printable(text).split()), width - indent)
    return [
        [Run(("" if n else label).ljust(indent), Ink.FAINT), *row] for n, row in enumerate(rows)
    ]


def _label(text: str) -> Run:
    return Run(text.ljust(_LABEL), Ink.FAINT)


def _then(text: str) -> Row:
    return [Run("then  ", Ink.FAINT), Run(text)] if text else []

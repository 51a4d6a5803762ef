"""The music stand: all that a player glances at, in 80 columns and 24 lines or fewer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from companion.playback.jam.jam import MUTE_KEYS, Jam
from companion.playback.jam.outlook import Harmony, Outlook, Stop
from companion.playback.jam.steering import Practice
from companion.terminal.jam.spans import Ink, Row, Span, fitted, flowed, spread
from companion.terminal.playback.status_line import minutes
from generators.music.chords import NO_CHORD
from generators.music.typed_text import printable
from midi_out.live.transposing import moved_key

_BARS_A_ROW = 4
_CHART_ROWS = 2
_NEXT_CHORDS = 3
_LABEL = 7
_MOST_DOTS = 12
_LONGEST_NAME = 18
_KEYS = ("space pause", "←→ section", "l loop", "+- tempo", "u d key up, down", "1-9 mute")
_GAME_KEYS = ("t another take", "b take before", "k keep this one")
_GAP: Row = ()

# A small terminal loses the highest numbers first.
_VITAL, _NEEDED, _USEFUL, _NICE, _AIR = range(5)


class Stand:
    def __init__(self, jam: Jam, practice: Practice) -> None:
        self._jam, self._practice = jam, practice
        self._steering, self._transport = jam.steering, jam.transport

    def rows(self, width: int, height: int) -> list[Row]:
        outlook = Outlook.of(self._steering, self._practice)
        section = self._steering.form.section_at(outlook.tick)
        advice = [*_wrapped("Words", section.lyric, width), *_wrapped("Try", section.idea, width)]
        blocks: list[tuple[int, Iterable[Row]]] = [
            (_NEEDED, [self._heading(outlook, width)]),
            (_USEFUL, self._form(outlook, width)),
            (_AIR, [_GAP]),
            (_VITAL, [self._place(outlook, width)]),
            (_NEEDED, self._chart(outlook, width)),
            (_AIR, [_GAP]),
            (_VITAL, self._harmony(outlook)),
            (_AIR, [_GAP]),
            (_VITAL, [self._cue(outlook)]),
            (_NICE, advice),
        ]
        foot: list[tuple[int, Iterable[Row]]] = [
            (_VITAL, _wrapped("", self._jam.news, width, Ink.NEWS) or [_GAP]),
            (_USEFUL, self._parts(width)),
            (_USEFUL, self._keys(width)),
        ]
        top, bottom = ([(rank, row) for rank, rows in b for row in rows] for b in (blocks, foot))
        ranked = [*top, *[(_AIR, _GAP)] * (min(height, 24) - len(top) - len(bottom)), *bottom]
        kept = sorted(sorted(range(len(ranked)), key=lambda index: ranked[index][0])[:height])
        return [ranked[index][1] for index in kept]

    def _heading(self, outlook: Outlook, width: int) -> Row:
        song, semitones = self._transport.song, self._transport.wanted.transposition
        speed, recipe = self._transport.wanted.speed, self._steering.take.recipe
        key = [str(moved_key(song.key, semitones))] if song.key else []
        facts = [
            f"take {recipe.name}" if recipe and recipe.name != "1" else "",
            " ".join([*key, f"({semitones:+})"] if semitones else key),
            f"{self._steering.tempo:.0f} bpm",
            f"{minutes(song.seconds_at(outlook.tick) / speed)}/{minutes(song.seconds / speed)}",
        ]
        right = [Span("● REC  ", Ink.ALARM)] if self._jam.tape else []
        right.append(Span("  ".join(filter(None, facts))))
        return spread(Span(printable(song.title), Ink.STRONG), right, width)

    def _form(self, outlook: Outlook, width: int) -> list[list[Span]]:
        """Two rows of it at most, around the place."""
        form = self._steering.form
        here = form.section_index(outlook.bar)
        names = []
        for index, section in enumerate(form.sections):
            name = section.name
            name = name if len(name) <= _LONGEST_NAME else fitted(name, _LONGEST_NAME)
            if index == here:
                names.append(Span(f"[{name}]", Ink.HERE))
            else:
                is_yours = section.bars[-1] in form.open_bars
                names.append(Span(f" {name} ", Ink.YOURS if is_yours else Ink.PLAIN))
        rows = flowed(names, width, gap="")
        row = next(n for n, spans in enumerate(rows) if any(s.ink is Ink.HERE for s in spans))
        return rows[max(0, min(row, len(rows) - 2)) :][:2]

    def _place(self, outlook: Outlook, width: int) -> Row:
        form, transport = self._steering.form, self._transport
        section = form.section_at(outlook.tick)
        words = [
            f"{section.name}, bar {outlook.bar - section.bars.start + 1} of {len(section.bars)}"
        ]
        if loop := transport.loop:
            looped = self._steering.looped_section
            bars = f"bars {form.bar_at(loop.start) + 1}-{form.bar_at(loop.end - 1) + 1}"
            what = "" if looped == section else f" {looped.name if looped else bars}"
            words.append(f"looping{what}, pass {transport.passes + 1}")
        if transport.jump is not None:
            words.append(f"→ {form.section_at(transport.jump).name}")
        beat, beats = outlook.beats
        dots = " ".join(
            "●" if n == beat else "○" for n in range(beats if beats <= _MOST_DOTS else 0)
        )
        count = Span(f"{dots}  beat {beat + 1}", Ink.PLAIN if beat else Ink.STRONG)
        return spread(Span("   ".join(words), Ink.STRONG), [count], width)

    def _chart(self, outlook: Outlook, width: int) -> Iterator[Row]:
        """Rows of four bars that hold still while the place moves through the first."""
        section = self._steering.form.section_at(outlook.tick)
        behind = (outlook.bar - section.bars.start) % _BARS_A_ROW
        moved = outlook.way[0].transposition
        stops = [*(Stop(outlook.bar - n, moved) for n in range(behind, 0, -1)), *outlook.way]
        for first in range(0, _BARS_A_ROW * _CHART_ROWS, _BARS_A_ROW):
            row = []
            for index, stop in enumerate(stops[first : first + _BARS_A_ROW], first):
                text = fitted(self._bar(outlook, stop), (width - 1) // _BARS_A_ROW - 1)
                ink = Ink.YOURS if stop.bar in self._steering.form.open_bars else Ink.PLAIN
                ink = Ink.HERE if index == behind else Ink.FAINT if index < behind else ink
                row += [Span("│", Ink.FAINT), Span(text, ink)]
            yield [*row, Span("│", Ink.FAINT)] if row else _GAP

    def _bar(self, outlook: Outlook, stop: Stop) -> str:
        if not self._transport.song.chords:
            return f" {stop.bar + 1}"
        return " " + "  ".join(str(chord or NO_CHORD) for chord in outlook.chords_of(stop))

    def _harmony(self, outlook: Outlook) -> Iterator[Row]:
        now, *coming = islice(outlook.harmonies(), _NEXT_CHORDS + 1)
        if not self._transport.song.chords:
            yield [_label("Chord"), Span("This file names none.", Ink.FAINT)]
            if now.key:
                yield [
                    _label("Scale"),
                    Span(_names(now.scale)),
                    Span("  by its key signature", Ink.FAINT),
                ]
            return
        following = "   ".join(map(_symbol, coming))
        doubt = Span("   (by ear)" if self._steering.take.is_by_ear else "", Ink.FAINT)
        yield [_label("Chord"), Span(f"{_symbol(now):<10}", Ink.CHORD), *_then(following), doubt]
        guides = [_names(h.chord.guide_tones if h.chord else ()) for h in (now, *coming[:1])]
        yield [_label("Guide"), Span(f"{guides[0]:<10}", Ink.STRONG), *_then("".join(guides[1:]))]
        yield [_label("Scale"), Span(_names(now.scale))]

    def _cue(self, outlook: Outlook) -> Row:
        transport, (beat, beats) = self._transport, outlook.beats
        if transport.is_paused:
            return [Span(" PAUSED ", Ink.HERE)]
        is_yours, bars = outlook.bar in self._steering.form.open_bars, outlook.turn_changes_in()
        if transport.count_left is not None:
            then = ", then it is your turn" if is_yours else ""
            return [Span(f" Count-in: {beat + 1}{then} ", Ink.HERE)]
        if is_yours:
            return [
                Span(" YOUR TURN ", Ink.CUE),
                Span("  last bar" if bars == 1 else "", Ink.YOURS),
            ]
        lead = [Span("The lead answers you.  ")] if self._jam.answering else []
        if bars is None:
            return lead
        count = f"{bars} bars" if bars > 1 else f"{beats - beat}…"
        return [*lead, Span(f"Your turn in {count}", Ink.CUE if bars == 1 else Ink.YOURS)]

    def _parts(self, width: int) -> list[list[Span]]:
        parts, muted = self._steering.parts, self._transport.wanted.muted
        names = []
        for key, part in zip(MUTE_KEYS, parts[self._jam.first_mutable :], strict=False):
            name = fitted(printable(part), _LONGEST_NAME).rstrip()
            names.append(
                Span(f"{key} ({name})", Ink.FAINT) if part in muted else Span(f"{key} {name}")
            )
        more = [Span("tab more", Ink.FAINT)] if len(parts) > len(MUTE_KEYS) else []
        return flowed([*names, *more], width, gap="  ")

    def _keys(self, width: int) -> list[list[Span]]:
        keys = [*_KEYS, *(_GAME_KEYS if self._steering.take.recipe else ()), "q stop"]
        shown = keys if self._jam.is_attended else ["Ctrl-C stops"]
        return flowed((Span(key, Ink.FAINT) for key in shown), width, gap="   ")


@lru_cache(maxsize=16)
def _wrapped(label: str, text: str, width: int, ink: Ink = Ink.PLAIN) -> list[Row]:
    indent = _LABEL if label else 0
    rows = flowed((Span(word, ink) for word in printable(text).split()), width - indent)
    return [
        [Span(("" if n else label).ljust(indent), Ink.FAINT), *row] for n, row in enumerate(rows)
    ]


def _label(text: str) -> Span:
    return Span(text.ljust(_LABEL), Ink.FAINT)


def _then(text: str) -> Row:
    return [Span("then  ", Ink.FAINT), Span(text)] if text else []


def _symbol(harmony: Harmony) -> str:
    return str(harmony.chord or NO_CHORD)


def _names(names: Iterable[object]) -> str:
    return " ".join(map(str, names))

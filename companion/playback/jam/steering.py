"""What the player can ask of the band: where to go, how fast, in which key, and how to listen."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from companion.playback.jam.form import FormSection, JamForm, TurnPlace
from companion.playback.jam.takes import Take
from generators.music.errors import CompanionError
from generators.music.meter import TEMPOS
from generators.music.pitch import nearest_move
from midi_out.live.transport import Transport
from midi_out.parts import part_names

_OCTAVE = 12

TEMPO_STEP = 4
"""Beats a minute: the step of a metronome's scale in its middle range."""
TURN_LENGTHS = (2, 4, 8)
"""Bars."""
SPLITS = range(24, 109)
"""The MIDI notes below which a left hand may lead: C1 to C8."""
LONGEST_COUNT_IN = 8
"""Bars."""


class JamAction(StrEnum):
    PAUSE = "pause"
    """Pause, or go on."""
    MOVE = "move"
    """A section on (1) or back (-1)."""
    GO_TO = "go-to"
    """To a section, from 0."""
    LOOP = "loop"
    """Loop this section, or stop looping."""
    LOOP_OVER = "loop-over"
    """Go round a section or bars by their name, such as "trade", "9-16" or "all"."""
    FASTER = "faster"
    """So many beats a minute faster on each pass."""
    MODULATE = "modulate"
    """So many semitones higher on each pass."""
    TEMPO = "tempo"
    """So many beats a minute faster."""
    TRANSPOSE = "transpose"
    """So many semitones higher."""
    MUTE = "mute"
    """Mute the part of this name, or bring it back."""
    COUNT_IN = "count-in"
    """So many bars of clicks after each pause."""
    TAKE = "take"
    """The next take (1), or the one before (-1)."""
    KEEP = "keep"
    STEADY = "steady"
    """Play every pass as exported (1), or listen (0)."""
    TRADE = "trade"
    """Take turns of so many bars. With 0, only where the song has a Trade."""
    LEFT_HAND = "left-hand"
    """Let chords below this MIDI note lead the band. With 0, none do."""
    KEEP_THAT = "keep-that"
    """Offer the player's last phrase for the song (1), or withdraw the offer (0)."""
    KEEP_AS = "keep-as"
    """Save it in one of the offer's places, from 0."""
    UNDO = "undo"
    """Take the phrase that was last kept out of the song again."""
    STOP = "stop"


LEFT_TO_A_LEADER = (JamAction.PAUSE, JamAction.TEMPO, JamAction.FASTER, JamAction.COUNT_IN)
"""What a jam leaves to the clock that it follows."""


ALLOWED_VALUES: dict[JamAction, Container[int | str]] = {
    **dict.fromkeys((JamAction.MOVE, JamAction.TAKE), (-1, 1)),
    JamAction.TEMPO: range(-300, 301),
    JamAction.TRANSPOSE: range(-24, 25),
    JamAction.FASTER: range(61),
    JamAction.MODULATE: range(-11, 12),
    JamAction.COUNT_IN: range(LONGEST_COUNT_IN + 1),
    **dict.fromkeys((JamAction.STEADY, JamAction.KEEP_THAT), (0, 1)),
    JamAction.TRADE: (0, *TURN_LENGTHS),
    JamAction.LEFT_HAND: (0, *SPLITS),
}
NOT_FOR_RECORDINGS = (
    *(JamAction.TEMPO, JamAction.FASTER, JamAction.TRANSPOSE, JamAction.MODULATE),
    *(JamAction.TAKE, JamAction.KEEP),
)


class Command(NamedTuple):
    action: JamAction
    value: int | str = 0


class ControlNames(NamedTuple):
    """What a front end calls the controls that notices point to."""

    keep: str = "Keep take"
    stop: str = "Stop"
    play: str = "Play"
    record: str = "Record"
    undo: str = "Undo"


@dataclass(frozen=True)
class Practice:
    """What changes each time the loop goes round."""

    faster: float = 0
    """In beats a minute."""
    modulate: int = 0
    """In semitones."""

    def __bool__(self) -> bool:
        return bool(self.faster or self.modulate)


@dataclass(frozen=True)
class Interplay:
    """How the band plays with the player."""

    steady: bool = False
    """It does not follow, and every pass is as exported."""
    trade: int = 0
    """The bars of a turn, wherever the song is. With 0, only its Trade sections have turns."""
    left_hand: int = 0
    """The MIDI note below which chords lead the band, or 0."""

    def check(self, take: Take) -> None:
        """Refuse what a take has no players for."""
        if self.trade and not take.form.lead:
            raise CompanionError("There is no melody part here that could trade with you.")
        if self.left_hand and not take.players:
            raise CompanionError(
                "Only a song's own band can follow a left hand. Play the song's record, whole."
            )


class BarAhead(NamedTuple):
    """A bar to come, with its transposition and how often the loop has turned by then."""

    bar: int
    transposition: int
    passes: int


class Steering:
    """Turns musical requests into the transport's settings, loop and jumps."""

    def __init__(self, transport: Transport, take: Take) -> None:
        self.transport = transport
        self.newest = take
        """It may be waiting for the next bar line."""
        self.practice, self.interplay = Practice(), Interplay()
        self._before = take

    @property
    def take(self) -> Take:
        """The take that is playing."""
        return self.newest if self.transport.settings.cues is self.newest.cues else self._before

    @property
    def form(self) -> JamForm:
        return self.take.form

    @property
    def tempo(self) -> float:
        """The tempo as asked for, in quarter notes a minute."""
        return self._written_tempo * self.transport.wanted.speed

    @property
    def parts(self) -> Sequence[str]:
        """The names of the parts that are sent anywhere."""
        names = part_names(self.transport.settings.cues.parts)
        return [name for name in names if self.transport.mixer.is_heard(name)]

    @property
    def heading(self) -> float:
        """The tick that the song is at, or about to jump to."""
        jump = self.transport.jump
        return self.transport.position if jump is None else jump

    @property
    def looped_section(self) -> FormSection | None:
        """The section, if the loop is just one."""
        loop, form = self.transport.loop, self.newest.form
        return next((s for s in form.sections if form.span(s.bars) == loop), None)

    @property
    def looped_bars(self) -> range | None:
        loop, form = self.transport.loop, self.newest.form
        return range(form.bar_at(loop.start), form.bar_at(loop.end - 1) + 1) if loop else None

    def bars_ahead(self, bar: int) -> Iterator[BarAhead]:
        """Yield the bar that is playing, and those that follow it through loops and jumps."""
        transport, form = self.transport, self.form
        jump, loop, passes = transport.jump, transport.loop, transport.passes
        yield BarAhead(bar, transport.settings.transposition, passes)
        transposition = transport.wanted.transposition
        while True:
            if jump is not None:
                bar, jump = form.bar_at(jump), None
            elif loop and form.bar_lines[bar + 1] == loop.end:
                bar, passes = form.bar_at(loop.start), passes + 1
                transposition = self._next_transposition(transposition)
            elif bar + 1 < form.bar_count:
                bar += 1
            else:
                return
            yield BarAhead(bar, transposition, passes)

    def turn(self, step: BarAhead) -> TurnPlace | None:
        """Place a bar in the trade, if there is one."""
        if size := self.interplay.trade:
            return self.form.turn(step.bar, size, self.looped_bars, step.passes)
        return self.form.written_turn(step.bar)

    def is_yours(self, step: BarAhead) -> bool:
        """Tell whether a bar is left to the player."""
        turn = self.turn(step)
        return turn.is_yours if turn else step.bar in self.form.open_bars

    def pause_or_play(self) -> None:
        """Pause on the next beat, or go on."""
        if self.transport.is_paused:
            self.transport.resume()
        else:
            self.transport.pausing = not self.transport.pausing

    def move(self, sections: int) -> None:
        """Go a section on or back, with any loop. Back from inside a section is its own start."""
        form, heading = self.newest.form, self.heading
        bar = form.bar_at(heading)
        index = form.section_index(bar)
        if sections > 0 or bar == form.sections[index].bars.start:
            index = max(0, index + sections)
        self.go_to(index)

    def go_to(self, section: int) -> None:
        """Jump to a section, from 0, on the next bar line. A loop comes along."""
        form = self.newest.form
        if 0 <= section < len(form.sections):
            span = form.span(form.sections[section].bars)
            if self.transport.loop not in (None, form.span(range(form.bar_count))):
                self.transport.loop, self.transport.passes = span, 0
            self.transport.go_to(span.start)

    def loop_or_go_on(self) -> None:
        """Loop this section, or stop looping."""
        form = self.newest.form
        section = form.span(form.section_at(self.heading).bars)
        self.transport.loop = None if self.transport.loop else section
        self.transport.passes = 0

    def loop_over(self, name: str) -> None:
        """Go round a section or bars, named as `JamForm.find` takes them, and jump there."""
        form = self.newest.form
        loop = form.span(form.find(name))
        self.transport.loop, self.transport.passes = loop, 0
        if not loop.start <= self.heading < loop.end:
            self.transport.go_to(loop.start)

    def set_tempo(self, tempo: float) -> None:
        """Set the quarter notes a minute. A file beyond the usual tempos goes no further out."""
        slowest, fastest = min(TEMPOS[0], self.tempo), max(TEMPOS[-1], self.tempo)
        written, tempo = self._written_tempo, min(max(tempo, slowest), fastest)
        speed = 1.0 if round(tempo - written, 2) == 0 else tempo / written
        self.transport.steer(replace(self.transport.wanted, speed=speed))

    def change_tempo(self, beats: float) -> None:
        self.set_tempo(self.tempo + beats)

    def transpose(self, semitones: int) -> None:
        """Move by semitones from the next bar line, up to an octave in all."""
        wanted = self.transport.wanted
        total = min(max(wanted.transposition + semitones, -_OCTAVE), _OCTAVE)
        self.transport.steer(replace(wanted, transposition=total))

    def mute_or_unmute(self, *parts: str) -> None:
        wanted = self.transport.wanted
        self.transport.steer(replace(wanted, muted=wanted.muted ^ frozenset(parts)))

    def practise(self) -> None:
        """Make the changes for the loop's next pass."""
        if self.practice.faster:
            self.change_tempo(self.practice.faster)
        now = self.transport.wanted.transposition
        self.transpose(self._next_transposition(now) - now)

    def bring_in(self, take: Take) -> None:
        """Change takes on the next bar line. Another form starts again at the same section."""
        transport, old = self.transport, self.newest.form
        here, was_whole = old.section_at(self.heading), old.span(range(old.bar_count))
        self._before, self.newest = self.take, take
        transport.steer(replace(transport.wanted, cues=take.cues))
        form = take.form
        if _outline(form) != _outline(old):
            same = next((s for s in form.sections if s.name == here.name), form.sections[0])
            if transport.loop:
                whole = transport.loop == was_whole
                transport.loop = form.span(range(form.bar_count) if whole else same.bars)
            transport.go_to(form.span(same.bars).start)

    def _next_transposition(self, now: int) -> int:
        return nearest_move(now + self.practice.modulate) if self.practice.modulate else now

    @property
    def _written_tempo(self) -> float:
        return self.transport.song.tempo_at(self.transport.position).bpm


def _outline(form: JamForm) -> object:
    return form.bar_lines, [(section.name, section.bars) for section in form.sections]

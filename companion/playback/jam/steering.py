"""What the player can ask of the band: where to go, how fast, in which key, and who plays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.playback.jam.form import FormSection, JamForm
from companion.playback.jam.takes import Take
from generators.music.meter import TEMPOS
from generators.music.pitch import nearest_move
from midi_out.live.transport import Transport
from midi_out.parts import part_names

_OCTAVE = 12


@dataclass(frozen=True)
class Practice:
    """What changes each time the loop goes round."""

    faster: float = 0
    """In beats a minute."""
    modulate: int = 0
    """In semitones."""

    def __bool__(self) -> bool:
        return bool(self.faster or self.modulate)


class Steering:
    """Turns musical requests into the transport's settings, loop and jumps."""

    def __init__(self, transport: Transport, take: Take) -> None:
        self.transport = transport
        self.newest = take
        """It may be waiting for the next bar line."""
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

    def practise(self, practice: Practice) -> None:
        """Make the changes for the loop's next pass."""
        if practice.faster:
            self.change_tempo(practice.faster)
        if practice.modulate:
            now = self.transport.wanted.transposition
            following = nearest_move(now + practice.modulate)
            self.transpose(following - now)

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

    @property
    def _written_tempo(self) -> float:
        return self.transport.song.tempo_at(self.transport.position).bpm


def _outline(form: JamForm) -> object:
    return form.bar_lines, [(section.name, section.bars) for section in form.sections]

"""A jam in progress: it takes the keys, and does what needs doing between the notes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial

from companion.playback.jam.instrument import Instrument
from companion.playback.jam.outage import PATIENCE, Outage, Pluggable
from companion.playback.jam.steering import Steering
from companion.playback.jam.takes import Compose, Errand, Keep, Take
from companion.playback.jam.tape import Tape
from companion.playback.jam.trades import answer_if_due
from companion.terminal.jam.keyboard import DOWN, LEFT, RIGHT, UP
from generators.compose.options import SECTION_NAMES
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.live.output import Output, OutputLostError
from midi_out.live.plug import Plug
from midi_out.live.transport import Transport
from midi_out.live.transposing import moved_key

TEMPO_STEP = 4
"""Beats a minute: the step of a metronome's scale in its middle range."""
MUTE_KEYS = "1234567890"
_NEWS_SECONDS = 6
_MOST_WAITING = 3
"""Keys that wait for the band to finish a take. More than this is a key held down."""


class Jam:
    def __init__(self, steering: Steering, now: Callable[[], float]) -> None:
        self.steering = steering
        self.transport = transport = steering.transport
        self.instrument: Instrument | None = None
        self.tape: Tape | None = None
        self.is_attended = False
        """Whether somebody is at the keys, who can end a wait."""
        self.on_news: Callable[[str], None] = lambda _: None
        self.outage: Outage | None = None
        self.answering: range | None = None
        """The bars in which the lead is answering the player."""
        self.first_mutable = 0
        """The part that the key 1 mutes, in a band of more than ten."""
        self.kept = ""
        """What came of the last "keep this one"."""
        self._now = now
        self._news, self._news_until = "", 0.0
        self._errand: Errand | None = None
        self._waiting: deque[Callable[[], None]] = deque(maxlen=_MOST_WAITING)
        transport.on_loss, transport.on_bar = self._lose_output, self._begin_bar
        self._keys: dict[str, Callable[[], None]] = {
            " ": self._pause_or_play,
            **dict.fromkeys((RIGHT, "n"), partial(steering.move, 1)),
            **dict.fromkeys((LEFT, "p"), partial(steering.move, -1)),
            "l": steering.loop_or_go_on,
            **dict.fromkeys((UP, "+", "="), partial(steering.change_tempo, TEMPO_STEP)),
            **dict.fromkeys((DOWN, "-", "_"), partial(steering.change_tempo, -TEMPO_STEP)),
            "u": partial(steering.transpose, 1),
            "d": partial(steering.transpose, -1),
            **{key: partial(self._mute, index) for index, key in enumerate(MUTE_KEYS)},
            "\t": self._show_more_parts,
            "t": partial(self._in_turn, partial(self._compose, 1)),
            "b": partial(self._in_turn, partial(self._compose, -1)),
            "k": partial(self._in_turn, self._keep),
            "q": transport.stop,
        }

    @property
    def news(self) -> str:
        return self._news if self.outage or self._errand or self._now() < self._news_until else ""

    def tell(self, news: str) -> None:
        self._news, self._news_until = printable(news), self._now() + _NEWS_SECONDS
        self.on_news(self._news)

    def press(self, key: str) -> None:
        if act := self._keys.get(key.lower()):
            act()
            self.transport.pacer.hurry()

    def tend(self) -> None:
        """The chores: ports that come and go, a take that is ready, the recording's file."""
        now = self._now()
        if self.outage:
            self._wait(self.outage, now)
        elif self.instrument and not self.instrument.source.is_present():
            self._lose(self.instrument.source)
        if self._errand and self._errand.is_done:
            self._collect(self._errand)
        if self.tape:
            try:
                self.tape.tend(now)
            except CompanionError as error:
                self.tell(str(error))

    def finish(self) -> None:
        if self.instrument:
            self.instrument.let_go()
        while self._errand and (isinstance(self._errand.job, Keep) or self._keep in self._waiting):
            self._collect(self._errand)

    def _pause_or_play(self) -> None:
        if not self.outage:
            self.steering.pause_or_play()
        elif not isinstance(self.outage.lost, Plug):
            self._go_on_without_instrument(self.outage)

    def _mute(self, index: int) -> None:
        self.steering.mute_or_unmute(*self.steering.parts[self.first_mutable :][index : index + 1])

    def _show_more_parts(self) -> None:
        following = self.first_mutable + len(MUTE_KEYS)
        self.first_mutable = following if following < len(self.steering.parts) else 0

    def _in_turn(self, *acts: Callable[[], None]) -> None:
        """One errand at a time, in the order of the keys."""
        self._waiting.extend(acts)
        while self._waiting and self._errand is None:
            self._waiting.popleft()()

    def _compose(self, step: int) -> None:
        """While one section is looped, only that section changes."""
        if (recipe := self.steering.newest.recipe) is None:
            self.tell("A MIDI file has only this take. Play the game's record for others.")
            return
        looped = self.steering.looped_section
        kind = looped.name.split()[0].lower() if looped else None
        if further := recipe.further(step, kind if kind in SECTION_NAMES else None):
            self._errand = Errand(Compose(further))
            self.tell("The band is working on it…")
        else:
            self.tell("This is the first take.")

    def _keep(self) -> None:
        """The take last announced, which may still be waiting for its bar line."""
        take, wanted = self.steering.newest, self.transport.wanted
        if take.recipe is None:
            self.tell("A MIDI file stays as it is. To keep what you hear, use --record.")
        else:
            key = take.cues.song.key
            # A hook on the staff's own lines does not follow its key, so it would change.
            is_moved = wanted.transposition % 12 and not take.recipe.options.staff_pitches
            moved = moved_key(key, wanted.transposition) if key and is_moved else None
            tempo = round(self.steering.tempo, 1) if wanted.speed != 1 else None
            self._errand = Errand(Keep(take.recipe, moved, tempo))
            self.tell("Keeping it…")

    def _collect(self, errand: Errand) -> None:
        self._errand, outcome = None, errand.result()
        if isinstance(outcome, Take):
            is_same = outcome.cues.sounds_like(self.steering.newest.cues)
            self.steering.bring_in(outcome)
            verdict = "It came out the same." if is_same else "Press k to keep it."
            self.tell(f"Take {outcome.recipe and outcome.recipe.name}. {verdict}")
        else:
            self.tell(outcome)
            if isinstance(errand.job, Keep):
                self.kept = self._news
        self._in_turn()

    def _begin_bar(self, transport: Transport) -> None:
        form = self.steering.form
        if self.instrument and (bars := answer_if_due(transport, form, self.instrument)):
            self.answering = bars
        elif self.answering and form.bar_at(transport.journey.tick) not in self.answering[1:]:
            self.answering = None

    def _lose_output(self, output: Output) -> None:
        if self.outage is None:
            assert isinstance(output, Plug)
            self._lose(output)

    def _lose(self, lost: Pluggable) -> None:
        transport = self.transport
        self.outage = Outage(lost, self._now(), was_playing=not transport.is_paused)
        transport.pause()
        form = self.steering.form
        transport.go_to(form.bar_lines[form.bar_at(transport.position)])
        if self.instrument:
            self.instrument.let_go()
        way_out = f"within {PATIENCE:.0f} seconds"
        if self.is_attended:
            way_out = "or press q to stop" if isinstance(lost, Plug) else "or press space to go on"
        self.tell(f"Paused: {lost.name} is unplugged. Plug it in again, {way_out}.")

    def _wait(self, outage: Outage, now: float) -> None:
        if outage.is_over(now):
            self.outage = None
            self.tell(f"{outage.lost.name} is back.")
            if outage.was_playing:
                self.transport.resume()
        elif outage.is_too_long(now) and not self.is_attended:
            if isinstance(outage.lost, Plug):
                raise OutputLostError.of(outage.lost)
            self._go_on_without_instrument(outage)

    def _go_on_without_instrument(self, outage: Outage) -> None:
        self.outage = self.instrument = None
        self.tell(f"Going on without {outage.lost.name}.")
        self.transport.resume()

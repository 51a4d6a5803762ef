"""The band as it plays live: each bar is decided just before its bar line, from what was heard.

A bar in which nothing differs from the export is left to the written cues. Any other is cut in.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from math import ceil

from companion.playback.jam.lead_turn import lead_answer
from companion.playback.jam.live_bar import (
    LeadAnswer,
    LiveBar,
    answerer_in,
    band_plays,
    untransposed_chords,
)
from companion.playback.jam.steering import TURN_LENGTHS, BarAhead, Interplay, Steering
from generators.arrange.live import NOBODY, Live, Soloist, lift_for
from generators.music import messages
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.meter import EIGHTH, SIXTEENTH
from generators.music.performance import Event, PlayedNote, Track
from generators.music.score import Role
from generators.perform.left_hand import LeftHand
from generators.perform.listening import Listener
from midi_out.live.cues import Cursor
from midi_out.live.transport import Transport
from midi_out.parts import melody_parts

_DECIDES_WITHIN = 0.25
"""Seconds before a beat. Chores come every tenth of a second, so one falls in this time."""
_LAST_MOMENT = 0.006
"""Seconds before a beat after which a chord is taken as it is, whatever fingers may follow."""
_LONGEST_WAIT = SIXTEENTH
"""How long the bass and the chords wait for a left hand that is due on a beat."""
_BARS_REMEMBERED = 24
_GAP = 0.75
"""The share of a beat's silence after which a phrase has ended."""
_NOTICEABLE = 0.12
"""A change of drive that the stand speaks of."""


class LiveBand:
    """Listens to the player, and tells the song's band. It belongs to the transport's thread."""

    def __init__(self, steering: Steering, clock: Callable[[], float]) -> None:
        self.listener = Listener(steering.transport.song.resolution)
        self.chord: Chord | None = None
        """The left hand's, as it sounds. It holds when the hand lifts."""
        self.on_chord: Callable[[int, Chord | None], None] = lambda *_: None
        """Gets each new one, with the played tick that it belongs to."""
        self.chord_struck = 0
        """The played tick at which the left hand last came down."""
        self._steering, self._transport, self._clock = steering, steering.transport, clock
        self._hand = LeftHand()
        self._beats_struck: deque[int] = deque(maxlen=_BARS_REMEMBERED)
        """The played ticks of the left hand's latest chords."""
        self._awaited: int | None = None
        """The played tick of the last beat on which the band waited for it."""
        self._bar: LiveBar | None = None
        self._next: LiveBar | None = None
        self._heard: deque[LiveBar] = deque(maxlen=_BARS_REMEMBERED)
        self._last_struck: int | None = None
        self._visits: Counter[int] = Counter()
        self._answers_given = 0
        self._last_gap_filled: int | None = None
        """The played tick of the last gap that was answered."""

    @property
    def now(self) -> int:
        """The played tick of this moment."""
        transport, path = self._transport, self._transport.path
        return path.played + (round(transport.position) - path.tick if self._is_playing else 0)

    @property
    def bars_heard(self) -> list[LiveBar]:
        """The latest bars in which the player played, and those just after them."""
        return [*self._heard, self._bar] if self._bar else []

    @property
    def visit(self) -> int:
        return self._bar.visit if self._bar else self._transport.passes + 1

    @property
    def answer(self) -> str:
        """How the lead is answering the player, if it is."""
        return self._bar.answer.development if self._bar and self._bar.answer else ""

    @property
    def energy(self) -> int | None:
        """From 1 to 5, while the band follows the player."""
        bar = self._bar
        return bar.result.energy if bar and bar.result and bar.live.lift else None

    @property
    def doing(self) -> str:
        """What the band is doing about the player, in a few words."""
        bar = self._bar
        if self._steering.interplay.steady or not (bar and bar.take.players):
            return ""
        if bar.answerer:
            return f"{bar.answerer} answers you"
        if bar.answer:
            return "behind the lead"
        if bar.live.soloist is Soloist.ABSENT:
            return "settling" if bar.drive else "listening"
        if abs(bar.rise) > _NOTICEABLE:
            return "rising with you" if bar.rise > 0 else "coming down with you"
        return "making room for you"

    def chords_of(self, number: int) -> tuple[ChordChange, ...]:
        """Give the chords that a bar was last played with, if that is remembered."""
        return next((b.chords for b in reversed(self.bars_heard) if b.step.bar == number), ())

    def change_to(self, interplay: Interplay) -> None:
        """Play with the player in another way, from the next bar line."""
        if interplay.left_hand != self._steering.interplay.left_hand:
            self._hand = LeftHand()
        self._steering.interplay, self._next = interplay, None
        if self.chord and not interplay.left_hand:
            self.chord = None
            self.on_chord(self._bar.played + self._bar.length if self._bar else 0, None)

    def hear(self, time: float, played: int, message: bytes) -> None:
        """Take the start or the end of one of the player's notes."""
        pitch = message[1]
        if not messages.starts_note(message):
            self._hand.release(time, pitch)
            self.listener.release(played, pitch)
        elif pitch < self._steering.interplay.left_hand:
            if self._hand.struck_at is None:
                self.chord_struck = played
            self._hand.strike(time, pitch)
            self._last_struck = played
        elif not self._transport.is_paused:
            self.listener.strike(played, pitch, message[2])
            self._last_struck = played
            self._give_way()

    def poll(self) -> None:
        """Take up the left hand's chord, once it is down or its beat is due."""
        if self._hand.struck_at is None:
            return
        bar = self._bar if self._is_playing else None
        beat = self._beat_meant(bar) if bar else self.now
        due = beat + _LONGEST_WAIT if beat == self._awaited else beat
        is_due = bar and 0 <= self._seconds(due - self.now) < _LAST_MOMENT
        if not ((is_due and self._hand.has_keys) or self._hand.is_down(self._clock())):
            return
        transport = self._transport
        key = transport.song.key_at(transport.position)
        assert key
        chord = self._hand.take(key.moved(transport.settings.transposition))
        if chord is None:
            return
        self._beats_struck.append(beat)
        if chord == self.chord:
            if bar and beat == self._awaited and self.now < due:
                self._come_in(bar, beat - bar.played)
            return
        self.chord, self._next = chord, None
        self.on_chord(beat, chord)
        if bar and beat < bar.played + bar.length:
            self._change_chord(bar, ChordChange(beat - bar.played, chord))
        self.look_ahead()

    def look_ahead(self) -> None:
        """Decide the next bar, or whether to fill a gap, if its beat is near."""
        bar = self._bar
        if bar is None or not self._is_playing:
            return
        place = self.now - bar.played
        beat = min(place - place % bar.pulse + bar.pulse, bar.length)
        if self._seconds(bar.length - place) <= _DECIDES_WITHIN:
            ahead = self._bars_ahead(bar.step.bar)[1:]
            if ahead and self._steering.newest is bar.take and not self._is_decided(ahead[0]):
                self._next = self._decide(ahead, bar.played + bar.length)
                self.listener.learn(self.now, bar.length)
        elif self._seconds(beat - place) <= _DECIDES_WITHIN:
            self._fill_gap(bar, beat)

    def begin_bar(self, transport: Transport) -> None:
        self.enter(transport.cursor, transport.path.tick, transport.path.played)

    def begin_beat(self, transport: Transport) -> None:
        """Hold the old chord back for a moment, where the left hand is about to play another.

        That is on a bar line while it moves, and on a strong beat that it struck two bars ago.
        """
        bar, hand, beat = self._bar, self._hand, transport.path.played
        if not (bar and bar.hand_chords) or beat in self._beats_struck:
            return
        place = beat - bar.played
        is_habit = beat - 2 * bar.length in self._beats_struck and not hand.has_keys
        is_moving = not place and hand.is_moving(self._clock(), self._seconds(bar.pulse))
        if is_moving or (is_habit and place in bar.ticks.meter.strong_beats()):
            self._awaited = beat
            self._come_in(bar, place, is_waiting=True)

    def enter(self, cursor: Cursor, tick: int, played: int) -> None:
        """Have a cursor play the bar that holds a tick, from there. `played` is its played tick."""
        form, before = self._steering.form, self._bar
        ahead = self._bars_ahead(form.bar_at(tick))
        line = form.bar_lines[ahead[0].bar]
        if tick >= form.bar_lines[-1]:  # a file's last note hangs over its last bar line
            return
        if before and tick > line and (before.take, before.step) == (self._steering.take, ahead[0]):
            bar = before  # after a pause
            if self.chord and self.chord != chord_at(bar.hand_chords, bar.length):
                self._set_chord(bar, ChordChange(tick - line, self.chord))
        else:
            decided = self._next if self._is_decided(ahead[0]) else None
            bar = decided or self._decide(ahead, played - tick + line)
            self._make_current(bar)
        bar.played = played - tick + line
        self._next = None
        tracks = list(bar.tracks.values())
        if tick > line:
            tracks = [_sounding_from(track, tick, tick) for track in tracks]
        cursor.cut_in(tracks, bar.tracks, bar.ticks.end)

    @property
    def _is_playing(self) -> bool:
        transport = self._transport
        return not (transport.is_paused or transport.is_setting_up) and transport.count_left is None

    def _seconds(self, ticks: float) -> float:
        return ticks / self._transport.song.resolution * 60 / self._steering.tempo

    def _bars_ahead(self, bar: int) -> list[BarAhead]:
        return list(islice(self._steering.bars_ahead(bar), TURN_LENGTHS[-1] + 2))

    def _is_decided(self, step: BarAhead) -> bool:
        bar = self._next
        return bar is not None and bar.step == step and bar.take is self._steering.take

    def _make_current(self, bar: LiveBar) -> None:
        """Make a decided bar the one that is playing, and remember what has to be."""
        before, self._bar = self._bar, bar
        self._visits[bar.section] = bar.visit
        if bar.answer and bar.answer.development and bar.turn and not bar.turn.gone:
            self._answers_given += 1
        if bar.answerer:
            self._last_gap_filled = bar.played
        struck = self._last_struck
        if before and struck is not None and struck >= before.played - 2 * before.length:
            self._heard.append(before)

    def _decide(self, ahead: Sequence[BarAhead], played: int) -> LiveBar:
        """Decide the first of the bars ahead. Nothing is changed, since a jump may yet come."""
        take, step, before = self._steering.take, ahead[0], self._bar
        visit = self._visits[take.form.section_index(step.bar)]
        is_same_section = before and before.section == take.form.section_index(step.bar)
        if not (before and is_same_section and before.step.bar < step.bar):
            visit += 1
        bar = LiveBar(take, step, played, max(visit, step.passes + 1), self._steering.turn(step))
        bar.hand_chords = (ChordChange(0, self.chord),) if self.chord else ()
        bar.answer = self._lead_answer(bar, ahead)
        if take.players:
            bar.live = self._listen(bar)
            goes_on = before and before.take is take and before.step.bar + 1 == step.bar
            if before and goes_on and before.step.transposition == step.transposition:
                bar.previous = before.result
                if before.result is None and bar.live != NOBODY:
                    bar.previous = take.players.band.play(before.step.bar)
        self._work_out_tracks(bar)
        return bar

    def _listen(self, bar: LiveBar) -> Live:
        """Tell the band what the player is doing."""
        assert bar.take.players
        live = Live(is_sung=not self._silences_melody(bar), chords=untransposed_chords(bar))
        if self._steering.interplay.steady:
            return live
        live = replace(live, pass_number=bar.visit)
        if self._last_struck is None:
            return live
        listener, now, before = self.listener, self.now, self._bar
        bar.drive = drive = before.drive if before else 0.0
        if not (before and before.answer):  # the lead's turn is no silence of the player's
            bar.drive = listener.drive(now, bar.length, drive)
        bar.rise = bar.drive - drive
        energy = bar.take.players.score.sections[bar.section].energy
        live = replace(live, lift=lift_for(bar.drive, energy or 3))
        if bar.answer:
            pitches = [note.pitch for _, notes in bar.answer.bars for note in notes]
            register = range(min(pitches, default=0), max(pitches, default=-1) + 1)
            return replace(live, soloist=Soloist.PLAYING, register=register)
        is_expected = before and before.answer and before.answer.development
        has_gone = listener.silence(now) >= 2 * bar.length or not listener.is_there(now, bar.length)
        if has_gone and not is_expected:
            return live
        if self._transport.wanted.muted.issuperset(melody_parts(bar.take.cues.parts)):
            live = replace(live, is_sung=False)
        if self._is_gap(bar):
            return replace(live, soloist=Soloist.PAUSING, last_notes=self._last_notes(bar))
        register, down = listener.register(now, bar.length), bar.step.transposition
        register = range(register.start - down, register.stop - down)
        return replace(live, soloist=Soloist.PLAYING, register=register)

    def _silences_melody(self, bar: LiveBar) -> bool:
        is_traded = bool(self._steering.interplay.trade and bar.turn and bar.turn.is_yours)
        return bool(bar.hand_chords or bar.answer or is_traded)

    def _work_out_tracks(self, bar: LiveBar) -> None:
        """Work out the tracks of a bar that has been decided."""
        take, tracks = bar.take, {}
        if self._silences_melody(bar):
            voices = (p for p in take.cues.parts if p.role.is_melody or p.role is Role.HARMONY)
            tracks = {part.name: Track(part.name, ()) for part in voices}
        if bar.answer and take.form.lead:
            tracks[take.form.lead.part] = Track.of(take.form.lead.part, bar.answer.bars[0][1])
        if take.players and bar.live != NOBODY:
            bar.result, band = band_plays(bar, bar.live)
            bar.answerer = answerer_in(bar.result, band)
            tracks |= band
        bar.tracks = tracks

    def _replace_rest(self, bar: LiveBar, tracks: Collection[Track], tick: int) -> None:
        """Play other tracks from a tick of the bar that is playing."""
        names = [track.name for track in tracks]
        self._transport.cursor.cut_off(names, tick)
        self._transport.cursor.cut_in(tracks, names, bar.ticks.end)

    def _soonest(self, bar: LiveBar) -> int:
        """Give the first tick of the song at which something new can still be played."""
        return min(ceil(self._transport.position), bar.ticks.end - 1)

    # The left hand

    def _beat_meant(self, bar: LiveBar) -> int:
        """Give the played tick of the beat that the left hand came down nearest to."""
        place = max(0, self.chord_struck - bar.played)
        earlier = place - place % bar.pulse
        later = min(earlier + bar.pulse, bar.length)
        return bar.played + min(bar.length, earlier if place - earlier <= later - place else later)

    def _set_chord(self, bar: LiveBar, change: ChordChange) -> None:
        bar.hand_chords = (*(each for each in bar.hand_chords if each.tick < change.tick), change)
        bar.live = replace(bar.live, chords=untransposed_chords(bar), is_sung=False)
        bar.answer = None
        self._work_out_tracks(bar)

    def _change_chord(self, bar: LiveBar, change: ChordChange) -> None:
        """Change the chord on a beat of the bar that is playing, or at once if that has gone by."""
        was_cut_in = set(bar.tracks)
        self._set_chord(bar, change)
        for name in bar.tracks.keys() - was_cut_in - _drums_of(bar):
            self._transport.mixer.release(name)
        self._come_in(bar, change.tick)

    def _come_in(self, bar: LiveBar, place: int, is_waiting: bool = False) -> None:
        """Have all but the drums play from a place in the bar: at once, or after the wait."""
        beat, drums = bar.ticks.start + place, _drums_of(bar)
        start = beat + _LONGEST_WAIT if is_waiting else max(beat, self._soonest(bar))
        tracks = [
            _sounding_from(t, beat, start) for name, t in bar.tracks.items() if name not in drums
        ]
        self._replace_rest(bar, tracks, beat if is_waiting else start)

    # Gaps

    def _is_gap(self, bar: LiveBar) -> bool:
        """Tell whether a phrase has ended that deserves an answer, and has had none."""
        now, filled = self.now, self._last_gap_filled
        has_ended = _GAP * bar.pulse <= self.listener.silence(now) < bar.length
        if bar.turn or bar.hand_chords or not has_ended:
            return False
        if filled is None:
            return True
        return now - filled > bar.length and len(self.listener.notes(filled, now)) > 2

    def _last_notes(self, bar: LiveBar) -> tuple[int, ...]:
        pitches = self.listener.last_pitches(self.now, bar.length)
        return tuple(pitch - bar.step.transposition for pitch in pitches)

    def _fill_gap(self, bar: LiveBar, beat: int) -> None:
        """Have an instrument answer from a beat, in ticks from the bar line."""
        has_room = bar.length - beat > 2 * EIGHTH
        if not (bar.live.soloist is Soloist.PLAYING and has_room and self._is_gap(bar)):
            return
        pausing = replace(
            bar.live, soloist=Soloist.PAUSING, last_notes=self._last_notes(bar), gap_from=beat
        )
        result, tracks = band_plays(bar, pausing)
        if name := answerer_in(result, tracks):
            bar.answerer, self._last_gap_filled = name, bar.played + beat
            tick = bar.ticks.start + beat
            self._replace_rest(bar, [_starting_from(tracks[name], tick)], tick)

    def _give_way(self) -> None:
        """Break off an answer in a gap, because the player has come in again."""
        if self._next and self._next.live.soloist is Soloist.PAUSING:
            self._next = None
        bar = self._bar
        if not (bar and bar.answerer and self._is_playing):
            return
        name, bar.answerer = bar.answerer, ""
        register = self.listener.register(self.now, bar.length)
        bar.live = replace(bar.live, soloist=Soloist.PLAYING, register=register)
        tick = self._soonest(bar)
        _, tracks = band_plays(bar, bar.live)
        self._replace_rest(bar, [_starting_from(tracks[name], tick)], tick)

    # Trading

    def _lead_answer(self, bar: LiveBar, ahead: Sequence[BarAhead]) -> LeadAnswer | None:
        """Go on with the lead's answer, or make one up if its turn begins."""
        interplay, turn = self._steering.interplay, bar.turn
        if not turn or turn.is_yours or (interplay.steady and not interplay.trade):
            return None
        if turn.gone:
            begun = self._bar and self._bar.take is bar.take and self._bar.answer
            if begun and begun.bars[1:] and begun.bars[1][0] == bar.step.bar:
                return replace(begun, bars=begun.bars[1:])
            return None
        numbers = [step.bar for step in ahead[: turn.bars]]
        turn_length = interplay.trade * bar.length
        return lead_answer(bar, numbers, self.listener, turn_length, self._answers_given)


def _drums_of(bar: LiveBar) -> set[str]:
    return {part.name for part in bar.take.cues.parts if part.is_drums}


def _sounding_from(track: Track, beat: int, start: int) -> Track:
    """Keep what a track plays from a beat on. What sounds on that beat is struck at `start`."""
    notes, slack = [], SIXTEENTH // 4
    free = start if start == beat else start + SIXTEENTH // 2
    for note in track.notes:
        is_pitched = note.channel != messages.DRUM_CHANNEL
        if note.start >= free:
            notes.append(note)
        elif is_pitched and note.start <= beat + slack < note.end:
            notes.append(note._replace(start=start, end=max(note.end, start + SIXTEENTH)))
    return _with_notes(track, notes, start)


def _starting_from(track: Track, tick: int) -> Track:
    """Keep the notes that a track starts from a tick on."""
    return _with_notes(track, [note for note in track.notes if note.start >= tick], tick)


def _with_notes(track: Track, notes: Iterable[PlayedNote], tick: int) -> Track:
    set_up = (Event(tick, message) for _, message in track.events if not messages.is_note(message))
    return Track.of(track.name, notes, set_up)

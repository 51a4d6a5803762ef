"""A recording on the music stand. The transport plays its tempo map, and the sound follows it."""

from __future__ import annotations

from dataclasses import replace

from companion.demos.opening import OpenedDemo
from companion.playback.jam.form import JamForm
from companion.playback.jam.takes import Take
from companion.playback.outputs import OpenRoute, Outputs
from companion.playback.routing import REST, OwnOutput, Wiring
from generators.analysis.recording import STAND_IN
from generators.music.chords import ChordChange, chord_at
from generators.music.performance import MeterChange, Performance, PlayedNote, Track
from midi_out.audio.player import RecordingPlayer
from midi_out.live.cues import CueList
from midi_out.live.output import ReconnectingOutput
from midi_out.live.transport import Transport


class RecordedDemo:
    """Bar 1 of the take is bar 1 of the analysis, so both count bars alike."""

    def __init__(self, opened: OpenedDemo, player: RecordingPlayer) -> None:
        song = _from_bar_one(opened)
        is_by_ear = not opened.demo.heard.is_charted
        self.take = Take(CueList(song), JamForm.of(song), is_by_ear=is_by_ear, is_fixed=True)
        route = OpenRoute(
            ReconnectingOutput(player, lambda: None, has_a_plug=False),
            OwnOutput.SYNTH,
            Wiring((REST,)),
        )
        self.outputs = Outputs((route,))
        self._player, self._start = player, opened.bar_one_seconds
        self._followed: tuple[int, bool] | None = None

    def lead_in(self, now: float) -> float:
        """Play up to a bar of what comes before bar 1, such as a pickup. Gives its seconds."""
        song = self.take.cues.song
        seconds = min(self._start, song.seconds_at(song.bars[0].end))
        self._player.cue(now, self._start - seconds)
        return seconds

    def follow(self, transport: Transport, now: float) -> None:
        """Cue the sound if the transport has started, stopped or jumped. Call it every 20 ms."""
        if not (segments := transport.path.segments):
            return
        last = segments[-1]
        is_heard = (
            last.stop is None and last.song is transport.song and not transport.settings.muted
        )
        if self._followed == (len(segments), is_heard):
            return
        self._followed = len(segments), is_heard
        if is_heard:
            self._player.cue(last.began, self._start + last.song.seconds_at(last.start))
        else:
            self._player.cue(
                last.began if last.stop is None else min(now, last.time_of(last.stop)), None
            )


def _from_bar_one(opened: OpenedDemo) -> Performance:
    """Give a recording's bars, tempos and chords from bar 1, as a performance.

    Its one note is never heard, but gives the stand a part to name and to mute.
    """
    song, heard = opened.demo.timed, opened.demo.heard
    bar = heard.bars[heard.bar_one]
    first = bar.start
    return Performance(
        song.title,
        song.resolution,
        song.length - first,
        tempos=(
            song.tempo_at(first)._replace(tick=0),
            *(t._replace(tick=t.tick - first) for t in song.tempos if t.tick > first),
        ),
        meters=(
            MeterChange(0, bar.meter),
            *(m._replace(tick=m.tick - first) for m in song.meters if m.tick > first),
        ),
        tracks=(Track.of(STAND_IN, [PlayedNote(0, 1, 60, 1, 0)]),),
        key=heard.key,
        chords=(
            ChordChange(0, chord_at(heard.chords, first)),
            *(replace(c, tick=c.tick - first) for c in heard.chords if c.tick > first),
        ),
    )

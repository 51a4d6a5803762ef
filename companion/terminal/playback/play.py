"""Playing in a terminal: with the music stand for `play`, and straight through for the games."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from companion.demos.opening import open_demo
from companion.playback import wav_fallback
from companion.playback.destination import OutputRequest, open_outputs
from companion.playback.jam.form import JamForm
from companion.playback.jam.plan import JamPlan, PlayOptions, plan_for, prepare
from companion.playback.jam.session import JamSession
from companion.playback.jam.takes import Take
from companion.playback.outputs import Outputs
from companion.songs.options import SongFlags
from companion.storage.outputs import file_name
from companion.terminal import say, say_wrapped, warn
from companion.terminal.jam.last_phrase import ask_to_keep
from companion.terminal.jam.screen import StandScreen, can_draw
from companion.terminal.jam.stand import Stand
from companion.terminal.playback.signals import signals_posted_to
from companion.terminal.playback.speakers import needing_speakers
from companion.terminal.playback.status_line import StatusLine, minutes
from companion.terminal.progress import progress_bar
from generators.analysis.corrections import Corrections
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from midi_out.audio import stage
from midi_out.live.cues import CueList
from midi_out.live.pacing import SystemClock
from midi_out.live.transport import Transport, give_up
from midi_out.synth import RATE
from midi_out.synth.soundfonts import choose_soundfont, synth_name

_USUAL_OUTPUT = OutputRequest()
_SECONDS_TO_CONNECT = 2
"""How long a new virtual port waits for a script or a patch bay, when nobody can be asked."""


def play_file(path: Path, flags: SongFlags, options: PlayOptions, request: OutputRequest) -> None:
    """Play a record or a MIDI file with the stand and its keys, or else write a WAV file."""
    source, take, plan = prepare(path, flags, options, request)
    if flags.keep:
        source.kept_record()  # a MIDI file refuses
    warn(*source.notices)

    def keep() -> None:
        if flags.keep:
            source.keep()
            say(f"Kept the options and the song in {path}, where you can edit them.")

    with _opened(request) as outputs:
        if outputs.devices:
            _play(take, outputs, plan, is_steered=True, before_playing=keep)
            return
        _check_that_a_file_will_do(options, plan)
        keep()
        name = (file_name(path.stem) or "song") + ("-hook" if options.hook else "")
        song = source.hook_performance() if options.hook else source.performance()
        heard = replace(song, tracks=tuple(t for t in song.tracks if t.name not in plan.muted))
        _write_instead(heard, outputs, Path(f"{name}.wav"), request)


def play_recording(path: Path, corrections: Corrections, options: PlayOptions) -> None:
    """Play a recording with its bars and chords on the stand, through the audio device."""
    from companion.demos.sound import demo_sound
    from companion.playback.jam.recorded_demo import RecordedDemo
    from midi_out.audio.player import RecordingPlayer

    clock = SystemClock()
    with closing(RecordingPlayer(RATE, clock.now)) as player:
        with progress_bar("Analyzing") as progress:
            opened = open_demo(path, corrections, stage(progress, 0, 0.7))
            demo = RecordedDemo(opened, player)
            plan = plan_for(options, demo.take)
            player.load(demo_sound(opened).blocks(stage(progress, 0.7, 1)))
        warn(*opened.warnings)
        with needing_speakers("read the chords with 'companion analyze'"):
            player.start()
        if not (plan.start or plan.count_in):
            clock.sleep(demo.lead_in(clock.now()))
        _play(
            demo.take,
            demo.outputs,
            plan,
            is_steered=True,
            follow=lambda transport: demo.follow(transport, clock.now()),
        )


def play_song(performance: Performance, wav_path: Path) -> None:
    """Play on the usual output, to the end or until Ctrl-C. With none, write a WAV file instead.

    The file is `wav_path`, or a numbered name beside it if that file is the user's own.
    """
    with _opened(_USUAL_OUTPUT) as outputs:
        if outputs.devices:
            _play_through(performance, outputs, loop=False)
        else:
            _write_instead(performance, outputs, wav_path, _USUAL_OUTPUT)


def listen(performance: Performance, *, loop: bool = False) -> None:
    """Play on the usual output, in the middle of a game, which goes on whatever happens."""
    try:
        with _opened(_USUAL_OUTPUT) as outputs:
            if outputs.devices:
                _play_through(performance, outputs, loop)
            else:
                say(
                    "There is no audio device or synth port to play on. "
                    "'companion ports' has advice."
                )
    except CompanionError as error:
        say(str(error))
    except KeyboardInterrupt:  # before the first note
        say("Stopped.")


def _play_through(performance: Performance, outputs: Outputs, loop: bool) -> None:
    take = Take(CueList(performance), JamForm.of(performance))
    plan = JamPlan(loop=range(take.form.bar_count) if loop else None, at_once=loop)
    _play(take, outputs, plan, is_steered=False)


def _play(
    take: Take,
    outputs: Outputs,
    plan: JamPlan,
    *,
    is_steered: bool,
    before_playing: Callable[[], None] = lambda: None,
    follow: Callable[[Transport], None] = lambda _: None,
) -> None:
    """`before_playing` is called once everything has opened, so that a mistake changes no file.

    `follow` is called whenever the transport wakes.
    """
    with closing(JamSession(take, outputs, plan, SystemClock())) as session:
        transport = session.jam.transport
        if not is_steered:
            transport.on_loss = give_up
        say(*session.notices)
        before_playing()
        say(*session.remember_outputs())
        if outputs.virtual_port and not plan.at_once:
            _wait_for_daw(outputs.virtual_port)
        display = _Display(session, is_steered)

        def poll() -> None:
            display.poll()
            follow(transport)

        # All else is inside the signals' block: the note-offs and the take have to get out.
        with signals_posted_to(transport, display.aside) as stops, ExitStack() as packing:
            packing.callback(outputs.close)
            packing.callback(_save, session)
            packing.callback(display.close)
            say(f"{session.greeting} Ctrl-C stops.")
            session.run(display.watch, poll)
    if stops:
        say("Stopped.")
    elif session.jam.is_attended:
        ask_to_keep(session.jam)


class _Display:
    """The music stand for a jam in a terminal. Otherwise a status line, or plain lines."""

    def __init__(self, session: JamSession, is_steered: bool) -> None:
        self._session, self._stand, jam = session, Stand(session.jam), session.jam
        self._output: StandScreen | StatusLine
        if is_steered and can_draw(sys.stdout):
            jam.is_attended = sys.stdin is not None and sys.stdin.isatty()
            self._output = StandScreen(sys.stdout, sys.stdin if jam.is_attended else None)
            jam.tell(session.greeting)  # the screen is about to cover it
        else:
            self._output = StatusLine(sys.stdout, redraw=not is_steered and sys.stdout.isatty())

    def poll(self) -> None:
        if isinstance(self._output, StandScreen):
            for key in self._output.pressed():
                self._stand.press(key)

    def watch(self, notices: list[str]) -> None:
        if isinstance(self._output, StandScreen):
            self._output.draw(self._stand.rows)
            return
        for notice in notices:
            self._output.say(notice)
        self._output(self._session.jam.transport)

    @contextmanager
    def aside(self) -> Iterator[None]:
        output = self._output
        given_back = output.given_back() if isinstance(output, StandScreen) else nullcontext()
        with self._session.suspended(), given_back:
            yield

    def close(self) -> None:
        self._output.close()


@contextmanager
def _opened(request: OutputRequest) -> Iterator[Outputs]:
    with closing(open_outputs(request)) as outputs:
        say(*outputs.notices)
        yield outputs


def _wait_for_daw(port: str) -> None:
    """Whoever connects to a virtual port after the start misses the choice of sounds."""
    say(f"Choose '{port}' as the MIDI input of your DAW or synth.")
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        say("Then press Enter to start.")
        sys.stdin.readline()
    else:
        time.sleep(_SECONDS_TO_CONNECT)


def _save(session: JamSession) -> None:
    """The file comes first: the terminal may be gone."""
    notices = session.save()
    with suppress(OSError):
        say(*notices)
        say_wrapped(*session.review())


def _check_that_a_file_will_do(options: PlayOptions, plan: JamPlan) -> None:
    if options.needs_live_sound:
        raise CompanionError(
            "There is no audio device or synth port to play on, and --clock, --follow, --input and "
            "--record need one.\nName a port with --port. 'companion ports' has advice."
        )
    if plan.tempo or options.steers:
        warn("Only live sound can be steered. The file holds the song once, as it is written.")


def _write_instead(
    song: Performance, outputs: Outputs, wanted: Path, request: OutputRequest
) -> None:
    path = wav_fallback.free_path(wanted)
    soundfont = choose_soundfont(request.soundfont, built_in=request.synth)
    say(f"There is no audio device to play on, so the sound goes to {path}.")
    with progress_bar("Rendering") as progress:
        wav_fallback.write_instead(song, outputs, path, soundfont, progress)
    maker = f", by {synth_name(soundfont)}" if soundfont else ""
    say(f"Wrote {path} ({minutes(song.seconds)}){maker}. Any player opens it.")

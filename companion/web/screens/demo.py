"""A demo: its chords over its waveform, putting them right, and a directive heard on it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable
from enum import Enum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.responses import Response

from companion.demos.choices import DemoChoices, choices_path
from companion.demos.opening import OpenedDemo, open_demo
from companion.games.session import StaleMoveError
from companion.library.items import DEMOS
from companion.overdubs.request import OverdubRequest
from companion.overdubs.writing import PartSound, part_sound, write_part
from companion.storage.locks import locked
from companion.web.call import Call
from companion.web.jobs import Progress
from companion.web.kept import kept_for, make_room_to_measure
from companion.web.notices import offer
from companion.web.routing import Screen
from companion.web.sound import blocks_sound, performance_sound
from companion.web.wording import worded
from generators.analysis.report import sureness_words
from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.pitch import Key, Mode
from generators.music.qualities import Quality
from generators.overdub.directive import Do, Effect, Instrument
from midi_out.audio import is_recording, stage
from midi_out.notation.words import with_signs

if TYPE_CHECKING:
    from companion.demos.recordings import MeasuredRecording

screen = Screen("demo", DEMOS, "Demo")

_KEYS = [Key.of(tonic, mode) for mode in (Mode.MAJOR, Mode.MINOR) for tonic in range(12)]
_METERS = ("4/4", "3/4", "2/4", "5/4", "6/8", "7/8", "12/8")
_COLUMNS: dict[str, type[Enum]] = {"do": Do, "instrument": Instrument, "effect": Effect}
_FLAG_ADVICE = re.compile(r"[^.]*‹.*")
"""Advice to give a part a melody or a track, for which this screen has no control."""
_DOWNLOADS = {"mix": ("with part", ".mp3"), "sound": ("part", ".wav"), "midi": ("part", ".mid")}


@screen.state
def state(call: Call) -> dict[str, Any]:
    from companion.demos.chart import chart_bars

    choices = _choices(call)
    shown: dict[str, Any] = {"revision": choices.revision, "title": call.path.stem}
    if is_recording(call.path) and not kept_for(call).has("measured", _version(call)):
        return shown | {"html": call.html("demo_wait.html", trouble=None), "unmeasured": True}
    try:
        opened = _opened(call, choices)
    except CompanionError as error:
        is_read = is_recording(call.path) and not isinstance(_measured(call), CompanionError)
        html = call.html(
            "demo_wait.html",
            trouble=worded(call, str(error)),
            is_read=is_read,
            is_corrected=bool(choices.corrected),
        )
        return shown | {"html": html}
    heard, bars = opened.demo.heard, chart_bars(opened)
    try:
        part = _part(call, opened, choices)
        told = [worded(call, _FLAG_ADVICE.sub("", line)) for line in (part.sentence, *part.notices)]
    except CompanionError as error:
        told = [worded(call, str(error))]
    html = call.html(
        "demo_view.html",
        heard=heard,
        bars=bars,
        choices=choices,
        told=told,
        trust=sureness_words(heard),
        is_recording=opened.measured is not None,
        keys=list(dict.fromkeys(map(str, (*_KEYS, heard.key)))),
        meters=list(dict.fromkeys((*_METERS, str(heard.meter)))),
        triads=_triads(heard.key),
        columns=_COLUMNS,
        signed=with_signs,
    )
    return shown | {"html": html, "notices": list(opened.warnings)}


@screen.post("measure")
def measure(call: Call) -> dict[str, Any]:
    def work(progress: Progress) -> dict[str, Any]:
        _measured(call, progress)
        return {}

    return call.job(work)


@screen.post("choose")
def choose(call: Call) -> None:
    """Any of the fields of `DemoChoices.with_typed`. An `effect` may have a `second_effect`."""
    typed = {name: call.text(name) for name in call.fields if name != "revision"}
    if second := typed.pop("second_effect", ""):
        typed["effect"] = f"{call.text('effect')} + {second}"

    def change(choices: DemoChoices) -> DemoChoices:
        if typed.keys() & {"tempo", "meter"} and "first_bar" in choices.corrections:
            return choices.recounted(typed, _opened(call, choices).demo)
        return choices.with_typed(typed)

    _change(call, change)


@screen.post("nudge")
def nudge(call: Call) -> None:
    """`move` is half, double, offbeat, earlier or later."""
    _change(call, lambda choices: choices.nudged(call.text("move"), _opened(call, choices).demo))


@screen.post("chords")
def chords(call: Call) -> None:
    seconds, text = call.number("seconds"), call.text("chords")
    _change(call, lambda choices: choices.with_chords(seconds, text, _opened(call, choices).demo))


@screen.post("reset")
def reset(call: Call) -> dict[str, Any]:
    before = {"choices": _choices(call).text}
    _change(call, DemoChoices.forgotten)
    return {"news": [offer("Forgot your corrections.", "Undo", act="restore", fields=before)]}


@screen.post("restore")
def restore(call: Call) -> None:
    """Undo a reset."""
    _change(call, lambda _: DemoChoices.parse(call.text("choices"), choices_path(call.path)))


@screen.post("roll")
def roll(call: Call) -> None:
    typed = {
        name: secrets.choice([cell.value for cell in cells]) for name, cells in _COLUMNS.items()
    }
    _change(call, lambda choices: choices.with_typed(typed))


@screen.get("sound")
def sound(call: Call) -> Response:
    """`with` is nothing, check or part."""
    from companion.demos.sound import check_sound, demo_sound

    choices, added = _choices(call), call.text("with", "")
    opened = _opened(call, choices)
    if added == "part":
        heard = _part(call, opened, choices).sound
    elif added == "check":
        heard = kept_for(call).result("check", _said(call, choices), partial(check_sound, opened))
    elif opened.file:
        return performance_sound(call, opened.demo.performance)
    else:
        heard = demo_sound(opened)
    return blocks_sound(call, heard.blocks_from, opened.demo.performance.seconds)


@screen.post("download")
def download(call: Call) -> dict[str, Any]:
    """`kind` is mix, sound or midi."""
    if call.text("kind") not in _DOWNLOADS:
        raise CompanionError("There is no such download. Reload the page, and try again.")
    what, suffix = _DOWNLOADS[call.text("kind")]
    opened = _opened(call, choices := _choices(call))
    output = call.scratch() / f"{call.path.stem[:60]} {what}{suffix}"

    def work(progress: Progress) -> Path:
        write_part(opened, output, OverdubRequest.typed(choices.part), what == "part", progress)
        return output

    return call.job(work)


def _choices(call: Call) -> DemoChoices:
    return DemoChoices.load(call.site.folder.allowed(choices_path(call.path)))


def _change(call: Call, change: Callable[[DemoChoices], DemoChoices]) -> None:
    """A change is kept only if the demo can be analyzed with it."""
    with locked(choices_path(call.path)):
        choices = _choices(call)
        if call.revision != choices.revision:
            raise StaleMoveError("The demo has changed.")
        changed = change(choices)
        OverdubRequest.typed(changed.part)
        if changed.corrected:
            _opened(call, changed)
        changed.save(choices_path(call.path))


def _measured(call: Call, progress: Progress | None = None) -> MeasuredRecording | CompanionError:
    from companion.demos.recordings import MeasuredRecording

    def measure() -> MeasuredRecording | CompanionError:
        make_room_to_measure(call, call.path)
        try:
            made = MeasuredRecording.of(call.path, stage(progress, 0, 0.7))
            _ = made.loudness  # now, so that the first play need not wait for it
        except CompanionError as error:
            return error
        return made

    version = _version(call)
    measured = kept_for(call).result("measured", version, measure)
    # Other items may have been used meanwhile, and this one forgotten.
    return kept_for(call).result("measured", version, lambda: measured)


def _opened(call: Call, choices: DemoChoices) -> OpenedDemo:
    measured = _measured(call) if is_recording(call.path) else None
    if isinstance(measured, CompanionError):
        raise measured
    opening = partial(open_demo, call.path, measured=measured, choices=choices)
    opened = kept_for(call).result("opened", _said(call, choices), opening)
    kept_for(call, opened.demo.performance.seconds)
    return opened


def _part(call: Call, opened: OpenedDemo, choices: DemoChoices) -> PartSound:
    request = OverdubRequest.typed(choices.part)
    making = partial(part_sound, opened, request, alone=False)
    return kept_for(call).result("part", (_said(call, choices), request), making)


def _said(call: Call, choices: DemoChoices) -> object:
    """All that the analysis depends on."""
    return _version(call), choices.corrections, choices.chords


def _version(call: Call) -> object:
    facts = call.path.stat()
    return facts.st_mtime_ns, facts.st_size


def _triads(key: Key) -> list[str]:
    """The key's own major and minor chords, and in a minor key its major dominant."""
    chords = [
        Chord(root, quality)
        for root in key.scale
        for quality in (Quality.MAJOR, Quality.MINOR)
        if Chord(root, quality).pitch_classes <= key.pitch_classes
    ]
    return list(dict.fromkeys(map(str, (*chords, Chord(key.scale[4], Quality.SEVEN)))))

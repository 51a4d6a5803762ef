"""The music stand, and the remote control of the jam that this computer plays.

The page keeps its own plan: where it is, and how it has steered. With that it asks for a view, for
sound to play itself, or for the computer to start. So a stand that is not playing needs no state.
"""

from __future__ import annotations

import json
import threading
from contextlib import nullcontext, suppress
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from starlette.responses import Response

from companion.games.session import plain
from companion.library.items import SONGS
from companion.playback.background import BackgroundJob
from companion.playback.destination import OutputRequest
from companion.playback.devices import Devices, find_devices, send_test_note
from companion.playback.jam.keep_that import KeptPhrase
from companion.playback.jam.plan import JamPlan
from companion.playback.jam.remote import JamReport, JamRequest, RemoteJam
from companion.playback.jam.rendered import RenderedPass, resting_jam
from companion.playback.jam.session import plan_of
from companion.playback.jam.steering import (
    LONGEST_COUNT_IN,
    SPLITS,
    TURN_LENGTHS,
    Command,
    Interplay,
    JamAction,
    Practice,
)
from companion.playback.jam.takes import Take
from companion.playback.jam.view import offer_view, view_of
from companion.playback.routing import MOST_LATENCY, REST, OwnOutput, RouteSpec, Wiring
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.storage.records import Record
from companion.web import events
from companion.web.call import Call
from companion.web.kept import kept_for
from companion.web.notices import offer
from companion.web.routing import Screen, Who
from companion.web.song_notices import on_the_stand
from companion.web.sound import performance_sound
from companion.web.transfers import download
from companion.web.wording import worded
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.music.messages import CHANNELS
from generators.music.pitch import Pitch

if TYPE_CHECKING:
    from companion.web.site import Site

screen = Screen("stand", (*SONGS, "midi"), "Stand", Who.TABLE)
computer = Screen("computer")

_LOOK_SECONDS = 0.025
_LIVE_ONLY = (
    *(JamAction.PAUSE, JamAction.TAKE, JamAction.KEEP),
    *(JamAction.KEEP_THAT, JamAction.KEEP_AS, JamAction.UNDO),
)
_SETTINGS = (
    *("tempo", "key", "transposition", "parts", "loop", "count_in", "faster", "modulate"),
    *("steady", "trade", "left_hand"),
)
"""What a page shows of a command at once, while its sound waits for the bar line."""
_SPLITS = ("C3", "F3", "G3", "A3", "C4", "D4", "F4", "C5")
_MOVES = (JamAction.MOVE, JamAction.GO_TO)
_UNREADABLE = "That could not be read. Reload the page, and try again."


class _Band:
    """The one jam that this computer plays."""

    def __init__(self, site: Site) -> None:
        self.jam: RemoteJam | None = None
        self.item: str | None = None
        self.recording: str | None = None
        self.played: Take | None = None
        self.number = 0
        """Counts the jams, so that a page can tell the end of one from that of another."""
        self.starting = threading.RLock()
        self.kept: KeptPhrase | None = None
        site.on_close.callback(self.stop)

    def play_from(self, item: str, record: Record) -> None:
        """Have the band take up an item's changed record, if that is what it is playing."""
        if self.jam and self.item == item:
            self.jam.play_from(record)

    def stop(self) -> None:
        with self.starting:
            if self.jam:
                self.jam.close()


def being_played(site: Site) -> set[str]:
    """Name the item that this computer is playing, and the take that it is recording."""
    band = site.shared(_Band)
    is_playing = band.jam and band.jam.report.view
    return {name for name in (band.item, band.recording) if name and is_playing}


@screen.state
def state(call: Call) -> dict[str, Any]:
    improvise = call.text("improvise", "") == "1"
    try:
        take, notices = _kept_take(call, improvise)
    except CompanionError:
        take, notices = _kept_take(call, False)
        if improvise:
            notices += ("There is no hook here to improvise around, so this is the song itself.",)
    told = on_the_stand(notices, call.item.name) if call.item.kind in SONGS else notices
    return {
        "revision": str(call.site.folder.stamp(call.item)),
        "title": take.cues.song.title or call.path.stem,
        "notices": told if call.visitor.is_owner else (),
        "splits": [(Pitch.parse(name).midi, name) for name in _SPLITS],
        "rest": _at_rest(take, JamPlan(), None),
    }


@screen.get("steer", Who.TABLE)
def steer(call: Call) -> dict[str, Any]:
    """What becomes of a `plan` after any `action`, with its `value`.

    A page that is playing names the bar that it will `reach` by then. Unless the action leads
    elsewhere, the new plan starts there. Stop goes back to the start of the loop or the song.
    """
    take = _take(call)
    command = _command(call) if "action" in call.fields else None
    if command and command.action in _LIVE_ONLY:
        raise CompanionError("That needs the band to be playing on this computer.")
    reach = call.integer("reach") if "reach" in call.fields else None
    return _at_rest(take, _plan(call, take), command, reach)


@screen.get("stretch", Who.TABLE)
def stretch(call: Call) -> dict[str, Any]:
    """What the stand shows while `sound` plays. Each view holds only what has changed."""
    music, changes, shown = _stretch(call), [], dict[str, Any]()
    for seconds, bar, view in music.views():
        now = vars(view)
        changed = {name: value for name, value in now.items() if shown.get(name, ...) != value}
        changes.append({"at": seconds, "bar": bar, "view": changed})
        shown = now
    following = music.following()
    return {
        "changes": changes,
        "seconds": music.seconds,
        "next": following and _fields(following, _take(call)),
    }


@screen.get("sound", Who.TABLE)
def sound(call: Call) -> Response:
    return performance_sound(call, _stretch(call).performance())


@screen.get("file")
def file(call: Call) -> Response:
    return download(call.path)


@computer.get("devices")
def devices(_: Call) -> dict[str, Any]:
    return asdict(BackgroundJob(find_devices).result())


@computer.post("test")
def test(call: Call) -> dict[str, Any]:
    channel = _within(call.fields.get("channel") or 1, 1, CHANNELS)
    port = BackgroundJob(partial(send_test_note, call.text("port"), channel)).result()
    advice = "If you heard nothing, check the synth's volume and its channel."
    return {"news": [f"Sent middle C to {port.name}, channel {channel}. {advice}"]}


@screen.post("start")
def start(call: Call) -> dict[str, Any]:
    """Play on this computer from a `plan`, or from the seconds `from`, and round to `to`."""
    band, take = call.site.shared(_Band), _take(call)
    plan = _plan(call, take) if "plan" in call.fields else _plan_in_seconds(call, take)
    controller, leader = (call.text(name, "") or None for name in ("input", "follow"))
    order = JamRequest(take, plan, _request(call), controller, leader)
    name = f"{call.path.stem} take" if call.fields.get("record") else None
    with band.starting, call.site.folder.creating(name, ".mid") if name else nullcontext() as path:
        band.stop()
        jam, unplugged = _started(call, replace(order, plan=replace(plan, record=path)))
        band.jam, band.item, band.recording = jam, call.item.name, path.name if path else None
        band.played = take
        band.number += 1
        return {"live": _live(call, band), "unplugged": unplugged}


def _started(call: Call, order: JamRequest) -> tuple[RemoteJam, str | None]:
    """Start a jam. It does without instruments that are unplugged, and says which those are."""
    try:
        return RemoteJam(_clocked(call, order)), None
    except CompanionError:
        possible, missing = _plugged_in(order, BackgroundJob(find_devices).result())
        if not missing:
            raise
    cause = f"{listed(missing)} {'is' if len(missing) == 1 else 'are'} not plugged in"
    if order.plan.record and order.controller in missing:
        raise CompanionError(f"{cause}, so you cannot be recorded. Plug in, or turn Record off.")
    try:
        return RemoteJam(_clocked(call, possible)), f"{cause}, so the band does without."
    except CompanionError as error:
        raise CompanionError(f"{cause}. {error}") from None


def _plugged_in(order: JamRequest, found: Devices) -> tuple[JamRequest, list[str]]:
    """Leave out of an order the ports that are not there, and name them."""
    inputs = [name for name in (order.controller, order.leader) if name]
    missing = [name for name in inputs if name not in found.inputs]
    controller, leader = (None if n in missing else n for n in (order.controller, order.leader))
    routes = []
    for route in order.request.routes:
        if isinstance(route.target, str) and route.target not in found.outputs:
            missing.append(route.target)
        else:
            routes.append(route)
    request = replace(order.request, routes=tuple(routes))
    possible = replace(order, request=request, controller=controller, leader=leader)
    return possible, list(dict.fromkeys(missing))


def _clocked(call: Call, order: JamRequest) -> JamRequest:
    """Leave the tempo to a leader, or else send the clock if that is asked for."""
    plan = order.plan
    if order.leader:
        plan = replace(plan, count_in=0, tempo=None, practice=Practice(0, plan.practice.modulate))
    sends_clock = bool(call.fields.get("clock")) and not order.leader
    return replace(order, plan=replace(plan, clock=sends_clock))


@computer.post("command")
def command(call: Call) -> None:
    band, wanted = call.site.shared(_Band), _command(call)
    if wanted.action is JamAction.STOP:
        band.stop()
    elif band.jam:
        band.jam.do(wanted)


@screen.post("keep-that")
def keep_that(call: Call) -> dict[str, Any]:
    """Save the `phrase` that is on offer in a `place`, both by the words that the page showed."""
    band = call.site.shared(_Band)
    offered = band.jam.report.offer if band.jam and band.item == call.item.name else None
    names = [place.name for place in offered.places] if offered else []
    if not offered or offered.summary != call.text("phrase") or call.text("place") not in names:
        raise CompanionError("That phrase is no longer on offer. Press Keep that again.")
    call.record()  # it refuses a style file that has not been approved
    band.kept = offered.keep(names.index(call.text("place")))
    band.play_from(call.item.name, band.kept.after)
    return {"news": [offer(band.kept.news, "Undo", act="undo")]}


@screen.post("undo")
def undo(call: Call) -> dict[str, Any]:
    band = call.site.shared(_Band)
    kept = band.kept
    if kept is None or kept.before.path != call.path:
        raise CompanionError("There is nothing to undo.")
    news = kept.undo()
    band.play_from(call.item.name, kept.before)
    return {"news": [news]}


@computer.get("live")
def live(call: Call) -> Response:
    band = call.site.shared(_Band)
    known: list[tuple[object, dict[str, Any]]] = [(None, {})]

    def read() -> dict[str, Any]:
        if known[0][0] != (now := (band.number, band.jam and band.jam.report)):
            known[0] = now, _live(call, band)
        return known[0][1]

    return events.feed(call, read, _LOOK_SECONDS)


def _live(call: Call, band: _Band) -> dict[str, Any]:
    report = band.jam.report if band.jam else JamReport()
    view = report.view and replace(report.view, news=worded(call, report.view.news))
    return {
        "number": band.number,
        "item": band.item,
        "view": plain(view),
        "plan": report.plan and band.played and _fields(report.plan, band.played),
        "choices": _by_action(report.choices),
        "told": [worded(call, notice) for notice in report.notices],
        "error": report.error and worded(call, report.error),
        "recording": band.recording,
        "offer": plain(offer_view(report.offer)),
    }


def _take(call: Call) -> Take:
    """Give the song, or its improvisation if the page's plan is for that."""
    improvise = False
    with suppress(AttributeError, ValueError, RecursionError):
        improvise = json.loads(call.text("plan", "{}")).get("improvise") is True
    return _kept_take(call, improvise)[0]


def _kept_take(call: Call, improvise: bool) -> tuple[Take, tuple[str, ...]]:
    """Give the item's song and its notices, composed again only if its file has changed."""

    def read() -> tuple[Take, tuple[str, ...]]:
        flags = SongFlags(improvise=improvise)
        is_file = call.item.kind == "midi"
        source = Source.open(call.path, flags) if is_file else Source.of(call.record(), flags)
        take = Take.of(source, flags)
        kept_for(call, take.cues.song.seconds)
        return take, source.notices

    return kept_for(call).result(("take", improvise), call.site.folder.stamp(call.item), read)


def _at_rest(
    take: Take, plan: JamPlan, command: Command | None, reach: int | None = None
) -> dict[str, Any]:
    if command and command.action is JamAction.STOP:
        plan, command = replace(plan, start=plan.loop.start if plan.loop else 0, passes=0), None
    jam = resting_jam(take, plan)
    news = jam.do(command) if command else []
    choices = _by_action([c for c in jam.choices() if c.action not in _LIVE_ONLY])
    view = replace(view_of(jam), news="")
    after = plan_of(jam)
    has_moved = after.start != plan.start or (command and command.action in _MOVES)
    if reach is not None and not has_moved:
        turns = after.loop and after.start < after.loop.stop <= reach
        following = RenderedPass(take, after, is_counted_in=False).following() if turns else None
        after = following or replace(after, start=reach)
    steered = {name: getattr(view, name) for name in _SETTINGS}
    if has_moved:
        steered["jump"] = view.sections[view.section].name
    return {
        "plan": _fields(after, take),
        "view": view,
        "choices": choices,
        "news": news,
        "steered": steered,
        "is_over": after.start >= take.form.bar_count,
    }


def _by_action(commands: tuple[Command, ...] | list[Command]) -> dict[str, list[int | str]]:
    values: dict[str, list[int | str]] = {}
    for action, value in commands:
        values.setdefault(action.value, []).append(value)
    return values


def _stretch(call: Call) -> RenderedPass:
    take = _take(call)
    return RenderedPass(take, _plan(call, take), is_counted_in=call.text("counted", "") == "true")


def _command(call: Call) -> Command:
    try:
        action = JamAction(call.text("action"))
    except ValueError:
        raise CompanionError(_UNREADABLE) from None
    is_name = action in (JamAction.MUTE, JamAction.LOOP_OVER)
    return Command(action, call.text("value") if is_name else call.integer("value", 0))


def _fields(plan: JamPlan, take: Take) -> dict[str, Any]:
    return {
        "written_in": str(take.cues.song.key),
        "start": plan.start,
        "loop": plan.loop and [plan.loop.start, plan.loop.stop],
        "muted": plan.muted,
        "count_in": plan.count_in,
        "tempo": plan.tempo,
        "transposition": plan.transposition,
        "passes": plan.passes,
        "improvise": bool(take.recipe and take.recipe.flags.improvise),
        **asdict(plan.practice),
        **asdict(plan.interplay),
    }


def _plan(call: Call, take: Take) -> JamPlan:
    """Read what `_fields` wrote. The song may have been edited since, so it is made to fit."""
    last = take.form.bar_count - 1
    with suppress(AttributeError, KeyError, TypeError, ValueError, RecursionError):
        given = json.loads(call.text("plan"))
        first, stop = (_within(bar, 0, last + 1) for bar in given["loop"] or (0, 0))
        key = str(take.cues.song.key)
        is_same_key = given.get("written_in", key) == key  # Keep moves the song itself
        return JamPlan(
            start=_within(given["start"], 0, last),
            loop=range(first, stop) or None,
            muted=tuple(map(str, given["muted"])),
            count_in=_within(given["count_in"], 0, LONGEST_COUNT_IN),
            tempo=min(1e4, max(1.0, float(given["tempo"]))) if given["tempo"] else None,
            transposition=_within(given["transposition"], -12, 12) if is_same_key else 0,
            practice=Practice(_within(given["faster"], 0, 60), _within(given["modulate"], -11, 11)),
            interplay=Interplay(
                given["steady"] is True,
                int(given["trade"]) if take.form.lead and given["trade"] in TURN_LENGTHS else 0,
                int(given["left_hand"]) if take.players and given["left_hand"] in SPLITS else 0,
            ),
            passes=_within(given["passes"], 0, 10**6),
        )
    raise CompanionError(_UNREADABLE)


def _plan_in_seconds(call: Call, take: Take) -> JamPlan:
    song, form, slack = take.cues.song, take.form, 0.01
    first = form.bar_at(song.tick_at(max(0, call.number("from", 0)) + slack))
    last = form.bar_at(song.tick_at(max(0, call.number("to", song.seconds) - slack)))
    return JamPlan(first, range(first, max(first, last) + 1) if call.fields.get("loop") else None)


def _request(call: Call) -> OutputRequest:
    """`routes` lists {part, output, channel, latency}. With no part, a route is for the rest."""
    routes, is_sampled = [], False
    try:
        for given in call.fields.get("routes", ()):
            kind, _, name = given["output"].partition(":")
            is_sampled |= kind == "sampled"
            target = name if kind == "port" else OwnOutput("synth" if kind == "sampled" else kind)
            channel = _within(given["channel"], 1, CHANNELS) if given.get("channel") else None
            latency = _within(given["latency"], 0, MOST_LATENCY) if given.get("latency") else None
            part = (given.get("part") or REST).casefold()
            routes.append(RouteSpec(target, Wiring((part,), channel), latency))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise CompanionError(_UNREADABLE) from None
    return OutputRequest(routes=tuple(routes), is_sampled=is_sampled)


def _within(number: object, least: int, most: int) -> int:
    with suppress(OverflowError, ValueError):
        if isinstance(number, int | float | str):
            return min(max(int(float(number)), least), most)
    raise CompanionError(_UNREADABLE)

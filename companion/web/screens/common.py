"""Routes that every screen uses: opening and hearing an item, and following slow work."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.responses import RedirectResponse, Response

from companion.library.items import DEMOS, SONGS
from companion.web.call import Call
from companion.web.folder import NotFoundError
from companion.web.guards import Visitor, links_of
from companion.web.jobs import Job
from companion.web.pages import address
from companion.web.plays import OpenSound, OpenSounds
from companion.web.routing import Screen, Who, screens_for
from companion.web.sound import blocks_sound, next_window, performance_sound
from companion.web.transfers import download
from companion.web.wording import all_worded
from midi_out.synth import RATE

if TYPE_CHECKING:
    from midi_out.audio.blocks import Block

opening = Screen("open", (*SONGS, *DEMOS, "album"))
hearing = Screen("hear", (*SONGS, *DEMOS))
jobs = Screen("jobs")
plays = Screen("plays")
SCREENS = (opening, hearing, jobs, plays)


@opening.get(None, Who.TABLE)
def open_item(call: Call) -> Response:
    screens = screens_for(call.request, call.item, call.visitor)
    if not screens:
        raise NotFoundError("There is no screen for this yet.")
    return RedirectResponse(address(screens[0].name, call.item.name) + call.query, 303)


@hearing.get(None)
def hear(call: Call) -> Response:
    if call.item.kind != "recording":
        source = call.source()
        call.notices += source.notices
        return performance_sound(call, source.performance())
    from midi_out.audio.decode import Recording

    recording = Recording(call.path)
    notices = call.notices

    def blocks(start: float) -> Iterator["Block"]:
        yield from recording.blocks(RATE, start=start)
        notices.extend(recording.warnings)

    return blocks_sound(call, blocks, recording.seconds)


@plays.get("{play}", Who.ANY_KEY)
def play_on(call: Call) -> Response:
    name = call.request.path_params["play"]
    play = call.site.shared(OpenSounds).find(name)
    if play is None or not _is_theirs(call, play):
        raise NotFoundError("The sound broke off. Play it again.")
    call.found = play.found
    return next_window(call, name, play)


@plays.post("{play}/stop", Who.ANY_KEY, item=False)
def stop_playing(call: Call) -> None:
    name, playing = call.request.path_params["play"], call.site.shared(OpenSounds)
    play = playing.find(name)
    if play is None or not _is_theirs(call, play):
        raise NotFoundError("That has stopped already.")
    playing.stop(name)


@jobs.get("{job}", Who.ANY_KEY)
def follow(call: Call) -> dict[str, Any]:
    job = _job(call)
    if isinstance(job.outcome, Exception):
        raise job.outcome
    if job.outcome is None:
        return {"progress": job.progress}
    if isinstance(job.outcome, Path):
        result: dict[str, Any] = {
            "download": address("jobs", call.request.path_params["job"], "file")
        }
    else:
        result = job.outcome
    notices = all_worded(call, [*result.get("notices", ()), *job.notices])
    return {"result": {**result, "notices": notices} if notices else result}


@jobs.get("{job}/file", Who.ANY_KEY)
def fetch(call: Call) -> Response:
    if not isinstance(file := _job(call).outcome, Path):
        raise NotFoundError("That made no file.")
    if call.request.method == "GET" and "range" not in call.request.headers:
        call.cleanup.callback(call.site.jobs.forget, call.request.path_params["job"])
    return download(file)


@jobs.post("{job}/stop", Who.ANY_KEY, item=False)
def stop(call: Call) -> None:
    _job(call).is_stopped = True


def _job(call: Call) -> Job:
    job = call.site.jobs.find(call.request.path_params["job"])
    if job is None or not _is_theirs(call, job):
        raise NotFoundError("That is no longer there. Ask for it again.")
    return job


def _is_theirs(call: Call, started: Job | OpenSound) -> bool:
    """Only for whoever started it, and only while they still hold the same links."""
    call.visitor = Visitor.of(links_of(call.request, call.site), started.item, bool(call.query))
    return started.visitor == call.visitor

"""Routes that every screen uses: opening and hearing an item, and following slow work."""

from pathlib import Path
from typing import Any

from starlette.responses import RedirectResponse, Response

from companion.web.call import Call
from companion.web.folder import DEMOS, SONGS, NotFoundError
from companion.web.guards import Visitor, links_of
from companion.web.jobs import Job
from companion.web.notices import all_worded
from companion.web.pages import address
from companion.web.routing import Screen, Who, screens_for
from companion.web.sound import blocks_sound, performance_sound
from companion.web.transfers import download
from midi_out.synth import RATE

opening = Screen("open", (*SONGS, *DEMOS, "album"))
hearing = Screen("hear", (*SONGS, *DEMOS))
jobs = Screen("jobs")
SCREENS = (opening, hearing, jobs)


@opening.get(None, Who.TABLE)
def open_item(call: Call) -> Response:
    screens = screens_for(call.request, call.item, call.visitor)
    if not screens:
        raise NotFoundError("There is no screen for this yet.")
    return RedirectResponse(address(screens[0].name, call.item.name) + call.query, 303)


@hearing.get(None)
def hear(call: Call) -> Response:
    if call.item.kind != "recording":
        return performance_sound(call, call.source().performance())
    from midi_out.audio.decode import Recording

    recording = Recording(call.path)
    return blocks_sound(call, recording.blocks(RATE), recording.seconds)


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
    return download(file)


@jobs.post("{job}/stop", Who.ANY_KEY, item=False)
def stop(call: Call) -> None:
    _job(call).is_stopped = True


def _job(call: Call) -> Job:
    """Only for whoever started it, and only while they still hold the same links."""
    job = call.site.jobs.find(call.request.path_params["job"])
    if job:
        call.visitor = Visitor.of(links_of(call.request, call.site), job.item, bool(call.query))
    if job is None or job.visitor != call.visitor:
        raise NotFoundError("That work was lost when the server stopped. Try again.")
    return job

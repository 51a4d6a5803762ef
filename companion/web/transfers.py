"""Files on their way in and out."""

import re
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse

from companion.storage.outputs import file_name
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

LARGEST_UPLOAD = 1 << 30
_LARGEST_FIELDS = 1 << 20
_AUDIO_TYPES = {
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
}


class TooLargeError(CompanionError):
    pass


async def receive_body(request: Request) -> bytes:
    """Read the small body of an action."""
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > _LARGEST_FIELDS:
            raise TooLargeError("That is too much text. Send less at a time.")
    return bytes(body)


async def receive_file(request: Request, folder: Path) -> Path:
    """Write the request's body into a folder, under a safe form of the `name` in its query."""
    too_large = TooLargeError("The file is over 1 GB. Send a shorter or a compressed one.")
    if int(request.headers.get("content-length", 0)) > LARGEST_UPLOAD:
        raise too_large
    path, size = folder / _safe_name(request.query_params.get("name", "")), 0
    with path.open("xb") as file:
        async for piece in request.stream():
            if (size := size + len(piece)) > LARGEST_UPLOAD:
                raise too_large
            await run_in_threadpool(file.write, piece)
    if not size:
        raise CompanionError("The file is empty. Choose another.")
    return path


def download(path: Path, name: str | None = None) -> FileResponse:
    """Send a file to be saved. Whatever it holds, no browser shows it as a page."""
    return FileResponse(path, media_type="application/octet-stream", filename=name or path.name)


def audio_file(path: Path) -> FileResponse:
    """Send a recording for an <audio> element. A file of any other kind goes as a download."""
    kind = _AUDIO_TYPES.get(path.suffix.lower())
    return FileResponse(path, media_type=kind) if kind else download(path)


def _safe_name(typed: str) -> str:
    last = printable(re.split(r"[/\\]", typed)[-1])
    match = re.fullmatch(r"(.*)(\.[A-Za-z0-9]{1,8})", last)
    stem, suffix = (match[1], match[2].lower()) if match else (last, "")
    return (file_name(stem) or "upload") + suffix

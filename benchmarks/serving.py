"""The web app on loopback, asked as its pages would ask it."""

import re
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import httpx
from timing import COMPANION


@contextmanager
def served(
    folder: Path, variables: Mapping[str, str] | None = None
) -> Iterator[tuple[httpx.Client, int]]:
    """Start the server and open its link. Give the owner's page and the server's process id."""
    command = [*COMPANION, "web", str(folder), "--no-open", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as server:
        try:
            links = (re.search(r"(http://[^/]+)\S+", line) for line in server.stdout or ())
            link = next(filter(None, links))
            with httpx.Client(base_url=link[1], trust_env=False, timeout=300) as page:
                page.get(link[0])
                yield page, server.pid
        finally:
            server.terminate()


@contextmanager
def owners_page(folder: Path) -> Iterator[httpx.Client]:
    with served(folder) as (page, _):
        yield page


def finished(page: httpx.Client, answer: httpx.Response) -> None:
    """Wait for the slow work that a request has started, if it has."""
    job = answer.raise_for_status().json().get("job")
    while job and "result" not in page.get(f"/jobs/{job}").raise_for_status().json():
        time.sleep(0.05)

"""`companion web`: the games and songs of one folder, in the browser."""

from __future__ import annotations

import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.parsed_option import PATH
from companion.terminal import say, warn
from companion.web.addresses import open_sockets, read_listen, read_proxy
from companion.web.folder import default_folder
from companion.web.memory import share_memory_between_threads
from generators.music.errors import CompanionError

if TYPE_CHECKING:
    from companion.web.site import Site


@click.command(epilog="\b\nExamples:\n  companion web\n  companion web our-songs --share")
@click.argument("folder", type=PATH, required=False)
@click.option("--no-open", is_flag=True, help="Print the link, but do not open the browser.")
@click.option("--listen", metavar="HOST:PORT", help="Where to listen.  [default: 127.0.0.1:8440]")
@click.option("--share", is_flag=True, help="Let phones on the local network join a game.")
@click.option("--url", metavar="URL", help="The HTTPS proxy by which players far away come in.")
def web(
    folder: Path | None, no_open: bool, listen: str | None, share: bool, url: str | None
) -> None:
    """Play, write and jam in your browser.

    It serves the songs, games and albums in FOLDER. That is the current folder if it holds any,
    and else Composition Companion in your Music folder.
    """

    from companion.web.server import Server
    from companion.web.site import Site

    share_memory_between_threads()
    place = None if listen is None else read_listen(listen)
    sockets, addresses = open_sockets(place, share, None if url is None else read_proxy(url))
    site = Site(_made(folder or default_folder()), addresses)
    tempfile.tempdir = str(site.scratch)  # so that a kill leaves nothing anywhere else
    server, link = Server(site), site.url(site.keys.owner)
    _announce(site, link)
    if not no_open:  # on a thread, as a text-only browser would not return
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.serve_on(sockets)
    say("Stopped. Everything is saved.")


def _made(folder: Path) -> Path:
    if folder.is_file():
        raise CompanionError(f"{folder} is a file. Name the folder that holds it.")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _announce(site: Site, link: str) -> None:
    addresses = site.addresses
    say(f"Your music is in {site.folder.root}")
    say(f"Open this link, which is yours alone: {link}")
    if addresses.proxy:
        say(f"Point the proxy for {addresses.proxy} at http://{addresses.guests[0]}")
    if addresses.is_shared:
        say("To let others in, open a game and choose Invite.")
    if open_to := [host for host in addresses.guests if not host.startswith(("127.", "[::1]"))]:
        warn(
            f"Shared on the local network at {', '.join(open_to)}. This is plain HTTP: others on "
            "that network could read what is sent, so use one that you trust."
        )
    say("Leave this window open. Ctrl-C stops the server.")

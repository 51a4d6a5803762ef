"""How well the web app's jam keeps time with its stand open in Chromium, beside the terminal's.

    python benchmarks/stand.py [--seconds 40]

It needs what jam.py needs, and Chromium and Playwright. Errors are measured as they are there.
Exits with status 1 if the target is missed.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mido
from jack_rig import PORT, Probe, Terminal, probing
from jam import MIDI_PERIOD, SHEET, TEMPO, Timing, note_timing, play_through
from playwright.sync_api import sync_playwright
from timing import COMPANION

MOST_BEYOND_TERMINAL = 1.0
"""Milliseconds, at the 95th percentile."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40, help="the song's length, from 20")
    length = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as name, probing(MIDI_PERIOD) as probe:
        os.environ["COMPANION_HOME"] = str(Path(name, "settings"))
        record, file = Path(name, "song.txt"), Path(name, "song.mid")
        record.write_text(f"{SHEET}tempo: {TEMPO}\nlength: {length}\n")
        subprocess.run([*COMPANION, "export", record, "-o", file], check=True)
        seconds = mido.MidiFile(file).length
        cpu = play_through(probe, (*COMPANION, "play", record, "--port", PORT), seconds)
        terminal, page = note_timing(probe, file, cpu), _with_a_page(probe, record, file, seconds)
    print(f"in a terminal    {terminal}\nwith a page open {page}")
    print(f"The page's CPU is the server's. Load: {os.getloadavg()[0]:.1f}.")
    if page.p95 > terminal.p95 + MOST_BEYOND_TERMINAL or page.missing:
        sys.exit(f"Missed: every note, and a p95 within {MOST_BEYOND_TERMINAL} ms.")


def _with_a_page(probe: Probe, record: Path, file: Path, seconds: float) -> Timing:
    """It plays on the port that the terminal named, which is remembered."""
    server = Terminal((*COMPANION, "web", record.parent, "--no-open", "--listen", "127.0.0.1:0"))
    try:
        while not (link := re.search(rb"(http://[^/]+)/\?key=[\w-]+\s", server.shown)):
            server.check()
            time.sleep(0.05)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                args=["--disable-gpu", "--no-proxy-server"],
            )
            page = browser.new_page()
            page.goto(link[0].decode().strip())
            page.goto(f"{link[1].decode()}/stand/{record.name}")
            page.get_by_role("button", name="This computer", pressed=True).wait_for()
            probe.messages.clear()
            page.get_by_role("button", name="Play").click()
            page.get_by_role("button", name="Pause").wait_for()
            before = server.cpu_seconds
            time.sleep(seconds / 2)
            if page.inner_text("#time").startswith("0:00"):
                sys.exit("The music stand did not move.")
            time.sleep(seconds / 2 + 1)
            return note_timing(probe, file, (server.cpu_seconds - before) / seconds)
    finally:
        server.process.send_signal(signal.SIGINT)
        server.wait()


if __name__ == "__main__":
    main()

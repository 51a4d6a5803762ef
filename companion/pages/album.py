"""An album as a page: the board, each song's history, and at the end the track list."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from threading import Event
from urllib.parse import quote

from companion.games.album import board
from companion.games.album.album import Album
from companion.games.album.cards import tell
from companion.games.album.demo_corrections import up_to_date
from companion.games.album.folder.machine import check_private
from companion.games.album.folder.store import open_album
from companion.games.album.folder.versions import RECORD
from companion.games.album.rules.songs import PoolSong, relative
from companion.games.album.rules.state import ADDITIONS_TO_LOCK, PromptCard
from companion.games.album.secrets import audible_take
from companion.games.album.sound.lineup import Lineup, lineup
from companion.games.album.sound.mix import cached_mix, side_by_side
from companion.pages.shell import escape, isolated, page
from companion.storage.files import write_file
from companion.storage.outputs import check_outputs
from companion.wording import counted, listed
from generators.music.errors import CompanionError

_PLAYABLE = (".mp3", ".wav", ".m4a", ".flac", ".ogg", ".opus", ".mp4", ".webm")
_CSS = """
.album a { color: inherit; text-decoration-color: #8888; }
.album table { width: 100%; }
.album td, .album li, .album h3 { overflow-wrap: break-word; }
.album .dots { white-space: nowrap; letter-spacing: .1em; }
.album .history td:first-child { width: 9.5em; }
.album .history td:last-child { width: 6em; }
.album .tracks li { margin-bottom: .5em; }
.album .private { border: 2px solid; padding: .5em .8em; }
.album audio { display: block; width: min(100%, 22em); height: 2.2em; margin-top: .3em; }
@media print { .album audio { display: none; } }
.album section { break-inside: avoid; }
"""


def export_album(
    path: Path,
    output: Path,
    as_name: str | None = None,
    mixing: Callable[[str], None] = lambda title: None,
) -> list[str]:
    """Write the page and return notices. It has nobody's secrets unless `as_name` asks for them.

    Songs with tracks get rough mixes in a folder beside it, and `mixing` is told each one's title.
    """
    if output.suffix.lower() not in (".html", ".htm"):
        raise CompanionError("An album is exported as a page. Name one: -o album.html.")
    album = open_album(path)
    viewer = None if as_name is None else album.setup.player(as_name)
    check_outputs([output], [album.folder / RECORD])
    beside = output.with_name(f"{output.stem}-mixes")
    if viewer:
        secret = f"This page and its mixes would have {viewer}'s secrets."
        check_private(album.folder, [output, beside], secret)
    mixes = _write_mixes(album, viewer, beside, mixing)
    html = page(album.setup.title, _Page(album, viewer, output.parent, mixes).body(), _CSS)
    write_file(output, html.encode("utf-8", "replace"))
    if lost := [s.title for s in album.songs if s.id not in mixes and album.has_lost_demo(s)]:
        album.notices.append(f"The page cannot play {listed(lost)}: no demo file was found.")
    if viewer and mixes:
        album.notices.append(f"The page and {beside} are for {viewer} alone. Pass neither round.")
    return album.notices


def _write_mixes(
    album: Album, viewer: str | None, folder: Path, mixing: Callable[[str], None]
) -> dict[int, Path]:
    """An earlier page's mixes are removed, since they may have been another player's."""

    def mix(tracks: Lineup, stop: Event) -> tuple[Path | None, list[str]]:
        title = tracks.song.title
        try:
            path, troubles = cached_mix(album, tracks, stop)
        except CompanionError as error:
            return None, [f"{title} has no player: {error}"]
        return path, [f"{title}: {trouble}" for trouble in troubles]

    heard = sorted({card.song for card in album.state.cards if audible_take(album, card, viewer)})
    lineups = [lineup(album, number, viewer) for number in heard]
    written = {}
    with side_by_side(mix, lineups) as mixes:
        for number, tracks in zip(heard, lineups, strict=True):
            mixing(tracks.song.title)
            path, notices = next(mixes)
            album.notices += notices
            if path:
                written[number] = folder / f"song-{number:02}-{path.name}"
                if not written[number].exists():
                    write_file(written[number], path.read_bytes())
    for old in folder.glob("song-??-*.mp3"):
        if old not in written.values() and re.fullmatch(r"song-\d\d-[0-9a-f]{24}", old.stem):
            old.unlink()
    return written


class _Page:
    def __init__(
        self, album: Album, viewer: str | None, place: Path, mixes: dict[int, Path] | None = None
    ) -> None:
        self.album, self.viewer, self.place, self.mixes = album, viewer, place, mixes or {}

    def player(self, song: PoolSong) -> str:
        """The rough mix, or for a song that has none a demo that a browser can play."""
        demos = [file for file in song.files if file.lower().endswith(_PLAYABLE)]
        if mix := self.mixes.get(song.id):
            return _audio(
                quote(os.fsencode(relative(mix, self.place))), f"{song.title} as it stands"
            )
        return _audio(self.url(demos[0]), f"The demo of {song.title}") if demos else ""

    def body(self) -> str:
        album = self.album
        head = _tag("p", "Album Brew", "kicker") + _tag("h1", album.setup.title)
        head += _tag("p", board.headline(album), "byline")
        parts = [f'<header class="masthead">{head}</header>']
        if self.viewer:
            warning = f"This page shows what {self.viewer} may see. Do not pass it round."
            parts.append(_tag("p", warning, "private"))
        if album.setup.is_simulated:
            parts.append(_tag("p", "Bots played it."))
        parts += [_tag("p", line) for line in board.news(album, self.viewer)]
        parts += [self.tracklist(), "<h2>The band</h2>", self.players()]
        parts += ["<h2>The pool</h2>", _tag("p", board.progress(album)), self.pool()]
        started = [song for song in album.songs if self.cards(song)]
        if started:
            parts += ["<h2>Song by song</h2>", *map(self.song, started)]
        if corrections := board.corrections(album, self.viewer):
            items = "".join(_tag("li", line) for line in corrections)
            parts.append(f"<h2>Amendments</h2><ul>{items}</ul>")
        return '<div class="album">\n' + "\n".join(filter(None, parts)) + "\n</div>"

    def cards(self, song: PoolSong) -> list[PromptCard]:
        return [card for card in self.album.state.cards if card.song == song.id]

    def tracklist(self) -> str:
        if not (result := self.album.result):
            return ""
        items = "".join(
            f"<li><strong>{self.link(self.album.song(song))}</strong> "
            f"{_tag('span', counted(result.votes[song], 'vote'), 'quiet')}<br>"
            f"{escape(board.credits(self.album, song, self.viewer))}<br>"
            f"{self.player(self.album.song(song))}</li>"
            for song in self.album.tracklist
        )
        remarks = "".join(_tag("p", line) for line in board.remarks_on_the_vote(self.album))
        return f'<h2>Track list and credits</h2><ol class="tracks">{items}</ol>{remarks}'

    def players(self) -> str:
        rows = [
            [escape(player), str(bonus), escape(board.player_status(self.album, player))]
            for player, bonus in self.album.state.bonus.items()
        ]
        has_news = any(row[-1] for row in rows)
        return _table(["Player", "Bonus points", "Now" if has_news else ""], rows)

    def pool(self) -> str:
        state, statuses, rows = self.album.state, board.song_statuses(self.album), []
        for song in self.album.songs:
            label = f"{state.counts[song.id]} of {ADDITIONS_TO_LOCK}"
            dots = f'<span class="dots" title="{label}">{board.dots(state.counts[song.id])}</span>'
            status = escape(statuses[song.id])
            rows.append([str(song.id), f"{self.link(song)}{self.player(song)}", dots, status])
        return _table(["No.", "Song", "Additions", "Status"], rows)

    def link(self, song: PoolSong) -> str:
        title = isolated(song.title)
        return f'<a href="#song-{song.id}">{title}</a>' if self.cards(song) else title

    def song(self, song: PoolSong) -> str:
        song = up_to_date(self.album, song)
        facts = [escape(fact) for fact in (song.facts_line, song.chords) if fact]
        facts += [
            f'<a href="{self.url(file)}">demo ({escape(Path(file).suffix)})</a>'
            for file in song.files
        ]
        rows = [self.row(card) for card in self.cards(song)]
        return (
            f'<section id="song-{song.id}">{_tag("h3", f"{song.id}. {song.title}")}'
            + (f'<p class="quiet">{" · ".join(facts)}</p>' if facts else "")
            + f"{_table([], rows, 'history')}</section>"
        )

    def row(self, card: PromptCard) -> list[str]:
        told = tell(self.album, card, self.viewer)
        what = _tag("em" if told.is_secret else "span", told.what)
        if told.remarks:
            what += " " + _tag("span", f"({', '.join(told.remarks)})", "quiet")
        what += "".join("<br>" + _tag("q", note, "quiet") for note in told.notes)
        status = escape(told.status)
        if not all(is_here for _, is_here in told.files):
            status += ", file not here yet"
        elif told.files:
            status = f'<a href="{self.url(told.files[0][0])}">{status}</a>'
        what += "".join(
            _audio(self.url(file), f"{card.id} alone")
            for file, is_here in told.files
            if is_here and file.endswith(_PLAYABLE)
        )
        for comment in told.comments:
            what += f"<br>{_tag('span', comment.heading, 'quiet')} {_tag('q', comment.text)}"
        when = f"round {card.id.round}" if card.directive else "polish"
        who = f'<span title="{escape(card.id)}">{isolated(card.player)}, {when}</span>'
        return [who, what, status]

    def url(self, file: str) -> str:
        return quote(os.fsencode(relative(self.album.folder / file, self.place)))


def _audio(url: str, label: str) -> str:
    return f'<audio controls preload="none" src="{url}" aria-label="{escape(label)}"></audio>'


def _tag(name: str, text: str, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(text)}</{name}>"


def _table(heads: list[str], rows: list[list[str]], style: str = "list") -> str:
    """The cells are HTML already."""
    lines = ["".join(_tag("th", head) for head in heads)] if heads else []
    lines += ["".join(f"<td>{cell}</td>" for cell in row) for row in rows]
    return f'<table class="{style}">' + "\n".join(f"<tr>{x}</tr>" for x in lines) + "</table>"

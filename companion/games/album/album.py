"""An open album: its moves and its entries together."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from companion.games.album.record.entries import Body, Entry, SongChoice
from companion.games.album.record.history import History
from companion.games.album.record.ledger import Ledger
from companion.games.album.rules.moves import Move, RecordedMove, Undo
from companion.games.album.rules.refusals import FileTrouble
from companion.games.album.rules.setup import Setup
from companion.games.album.rules.songs import PoolSong, find_song
from companion.games.album.rules.state import AlbumState, Phase
from companion.games.album.rules.vote import Result, count
from generators.music.errors import CompanionError
from midi_out.smf import MIDI_SUFFIXES

FETCH = (
    "Let the sync finish. With iCloud, Control-click the album's folder in the Finder and choose "
    "Download Now."
)
WAIT_FOR_THE_SYNC = (
    "Something that a bandmate did has yet to reach the host's computer. Try again once it has."
)


@dataclass
class Album:
    """`play` and `enter` change it in memory. `store.editing` saves what they did."""

    folder: Path
    history: History
    ledger: Ledger
    id: str = ""
    """From the record. It is random, and the same in every copy of the folder."""
    notices: list[str] = field(default_factory=list)
    """What was found or mended on opening, for the player to read."""
    conflict: str | None = None
    """Why no move may be made until the band has chosen between two records."""
    lacks_moves: bool = False
    """Whether this machine's spare copy has moves that the record has lost."""
    may_read: Callable[[Path], bool] = field(default=lambda path: True, repr=False)
    """Asked before a demo is opened, since a bandmate can write any path into the record."""
    new_moves: list[RecordedMove] = field(default_factory=list)
    new_entries: list[Entry] = field(default_factory=list)

    @classmethod
    def new(cls, folder: Path, setup: Setup) -> Album:
        return cls(folder, History(setup), Ledger(setup))

    @property
    def state(self) -> AlbumState:
        return self.history.state

    @property
    def setup(self) -> Setup:
        return self.state.setup

    @property
    def songs(self) -> list[PoolSong]:
        """The pool, without the songs that were taken out."""
        return [song for song in self.ledger.songs if song.id not in self.state.removed]

    def song(self, song_id: int) -> PoolSong:
        return self.ledger.songs[song_id - 1]

    def demos(self, song: PoolSong) -> list[Path]:
        """List the files of a song's demo that are here and may be read, MIDI first."""
        return [path for path in song.demos(self.folder) if self.may_read(path)]

    def has_lost_demo(self, song: PoolSong) -> bool:
        """Say whether a song names a demo, and none of its files is on this machine."""
        return bool(song.files) and not song.demos(self.folder)

    def midi_demo(self, song: PoolSong) -> Path | None:
        return next((p for p in self.demos(song) if p.suffix.lower() in MIDI_SUFFIXES), None)

    def find_song(self, typed: str) -> PoolSong:
        return find_song(self.songs, typed)

    @property
    def phase(self) -> Phase:
        is_over = not self.waiting_for and "ballot" not in self.ledger.unread
        return Phase.DONE if is_over else self.state.phase

    @property
    def waiting_for(self) -> list[str]:
        """Whose turn it is, or whose ballots are missing. While one is unread, nobody can tell."""
        if self.state.has_turns:
            return [self.state.player]
        if "ballot" in self.ledger.unread:
            return []
        return [player for player in self.setup.players if player not in self.ledger.ballots]

    @property
    def result(self) -> Result | None:
        """None until every ballot is in."""
        if self.phase is not Phase.DONE:
            return None
        return count(self.state, self.ledger.ballots.values())

    @property
    def tracklist(self) -> tuple[int, ...]:
        return (self.ledger.order or result.tracklist) if (result := self.result) else ()

    @property
    def choices(self) -> dict[str, tuple[str, SongChoice]]:
        """Those put in ahead that still wait, by entry, each with its mover."""
        if self.state.phase is not Phase.ROUNDS:
            return {}
        taken = self.state.choices_taken
        return {key: choice for key, choice in self.ledger.choices.items() if key not in taken}

    def legal_song(self, typed: str) -> PoolSong:
        """Find a song by number or title, and refuse one that may not be named in this phase."""
        song = self.find_song(typed)
        if reason := self.state.why_not(song.id):
            raise CompanionError(f"Not {song.title}: {reason}. Name another song.")
        return song

    def check_fetched(self, *kinds: str) -> None:
        """Refuse to go on while an entry of one of these kinds cannot be read yet."""
        if missing := sorted(self.ledger.unread.intersection(kinds)):
            cause = f"A {missing[0]} has been made, but cannot be read on this machine yet."
            raise CompanionError(FileTrouble(f"{cause} {FETCH}", WAIT_FOR_THE_SYNC))

    def due(self, round_number: int) -> date | None:
        """Return the day on which a round is due. None until its first move."""
        start = self.state.starts.get(round_number)
        return start and self.ledger.due(start, self.state.round_days[round_number])

    def play(self, player: str, move: Move | Undo) -> None:
        if self.conflict:
            raise CompanionError(self.conflict)
        played = RecordedMove(date.today(), player, move)
        try:
            self.history.play(played)
        except CompanionError as error:
            error.args = (str(error)[0].upper() + str(error)[1:],)
            raise
        self.ledger.songs += self.setup.songs[len(self.ledger.songs) :]
        self.new_moves.append(played)

    def enter(self, player: str, body: Body) -> Entry:
        now = datetime.now().astimezone().replace(microsecond=0)
        entry = Entry(self.ledger.serial + 1, now, os.urandom(6).hex(), player, body)
        self.ledger.add(entry)
        self.new_entries.append(entry)
        return entry

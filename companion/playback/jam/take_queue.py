"""Composing a take, or keeping a take or a phrase, in another process while the music plays."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from companion.playback.background import BackgroundJob
from companion.playback.jam.keep_that import KeptPhrase, Offer
from companion.playback.jam.steering import ControlNames, Steering
from companion.playback.jam.takes import Recipe, Take
from companion.songs.options import SongFlags
from companion.songs.settings import with_flags
from companion.sources import GameSource, Source
from companion.storage.locks import locked
from companion.storage.records import Record
from generators.compose.options import SECTION_NAMES
from generators.music.errors import CompanionError
from generators.music.pitch import Key
from generators.music.typed_text import printable

_MOST_WAITING = 3
"""Commands that wait for the band to finish a take. More than this is a key held down."""


@dataclass(frozen=True)
class UndoJob:
    kept: KeptPhrase

    def __call__(self) -> str:
        return self.kept.undo()


_Outcome = Take | KeptPhrase | str


@dataclass(frozen=True)
class ComposeJob:
    recipe: Recipe
    is_new_take: bool = True
    """False for the same take of a record that has changed."""

    def __call__(self) -> Take:
        recipe = self.recipe
        return Take.of(Source.of(recipe.record, recipe.flags), recipe.flags, recipe.hook)


@dataclass(frozen=True)
class KeepJob:
    recipe: Recipe
    key: Key | None
    tempo: float | None
    """The key and the tempo are given where they were changed while it played."""

    def __call__(self) -> str:
        path = self.recipe.record.path
        with locked(path):  # the song may have been edited while it played
            source = GameSource(Record.load(path), self.recipe.flags)
            as_played = SongFlags(key=self.key, tempo=self.tempo)
            source.holding(with_flags(source.written, source.brief, as_played)).record.save()
        details = [f"take {self.recipe.name}", self.key, self.tempo and f"{self.tempo:g} bpm"]
        return f"Kept {', '.join(str(d) for d in details if d)} in {path}."


class TakeQueue:
    """Does one job at a time, in the order of the commands, and tells what came of each."""

    def __init__(
        self, steering: Steering, tell: Callable[[str], None], controls: Callable[[], ControlNames]
    ) -> None:
        self.kept = ""
        """What came of the last "keep this one"."""
        self.last_offer: Offer | None = None
        """The offer that was last taken up."""
        self._phrases: list[KeptPhrase] = []
        self._failures: list[str] = []
        self._is_over = False
        self._steering, self._tell, self._controls = steering, tell, controls
        self._job: BackgroundJob[_Outcome] | None = None
        self._waiting: deque[Callable[[], None]] = deque()

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    @property
    def can_undo(self) -> bool:
        return bool(self._phrases)

    @property
    def outcomes(self) -> list[str]:
        """What to say at the end of all that was kept, or failed to be."""
        return [*self._failures, *(kept.news for kept in self._phrases), *filter(None, [self.kept])]

    def compose(self, step: int) -> None:
        """Ask for the next take (1), or the one before (-1)."""
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(partial(self._start_composing, step))
        self._start_next()

    def keep(self) -> None:
        """Ask for the newest take to be written into the record. This is never dropped."""
        if not self._waiting or self._waiting[-1] != self._start_keeping:
            self._waiting.append(self._start_keeping)
        self._start_next()

    def keep_phrase(self, offer: Offer, place: int) -> None:
        """Ask for a phrase to be written into the record. This is never dropped either."""
        self.last_offer = offer
        self._waiting.append(partial(self._start_saving, partial(offer.keep, place)))
        self._start_next()

    def undo(self) -> None:
        """Ask for the phrase that was last kept to be taken out again."""
        if not self._phrases:
            raise CompanionError("No phrase has been kept, so there is nothing to undo.")
        self._waiting.append(partial(self._start_saving, UndoJob(self._phrases.pop())))
        self._start_next()

    def play_from(self, record: Record) -> None:
        """Ask for the band to play its record as it now is, with or without a phrase."""
        self._waiting.append(partial(self._start_rereading, record))
        self._start_next()

    def tend(self) -> None:
        """Collect the job if it is done, and start the next."""
        if self._job and self._job.is_done:
            self._collect(self._job)

    def finish(self) -> None:
        """Wait until all that was to be kept is in the record."""
        self._is_over = True
        while self._job and (self._has_to_save or not isinstance(self._job.job, ComposeJob)):
            self._collect(self._job)

    @property
    def _has_to_save(self) -> bool:
        return any(getattr(start, "func", None) != self._start_composing for start in self._waiting)

    def _start_next(self) -> None:
        while self._waiting and self._job is None:
            self._waiting.popleft()()

    def _start_saving(self, job: Callable[[], _Outcome]) -> None:
        self._job = BackgroundJob(job)
        self._tell("Saving…")

    def _start_composing(self, step: int) -> None:
        """While one section is looped, only that section changes."""
        if (recipe := self._steering.newest.recipe) is None:
            self._tell("A MIDI file has only this take. Play the game's record for others.")
            return
        looped = self._steering.looped_section
        kind = looped.name.split()[0].lower() if looped else None
        if further := recipe.further(step, kind if kind in SECTION_NAMES else None):
            self._job = BackgroundJob(ComposeJob(further))
            self._tell("The band is working on it…")
        else:
            self._tell("This is the first take.")

    def _start_rereading(self, record: Record) -> None:
        """An improvisation plays on as it is, since a phrase goes into the song itself."""
        take = self._steering.newest
        if self._is_over or not (take.recipe and take.players) or take.recipe.flags.improvise:
            return
        flags, song = take.recipe.flags, take.players.song
        if self.kept:  # the record has the steered key and tempo, which must not count twice
            flags = replace(flags, key=song.key, tempo=song.tempo)
        recipe = replace(take.recipe, record=record, flags=flags)
        self._job = BackgroundJob(ComposeJob(recipe, is_new_take=False))

    def _start_keeping(self) -> None:
        """The take last announced, which may still be waiting for its bar line."""
        take, wanted = self._steering.newest, self._steering.transport.wanted
        if take.recipe is None:
            record = self._controls().record
            self._tell(f"A MIDI file stays as it is. To keep what you hear, use {record}.")
        else:
            key = take.cues.song.key
            moved = key.moved(wanted.transposition) if key else None
            # What was kept before is named again, or going back to how it began would not be kept.
            moved = moved if wanted.transposition % 12 or self.kept else None
            tempo = round(self._steering.tempo, 1) if wanted.speed != 1 or self.kept else None
            self._job = BackgroundJob(KeepJob(take.recipe, moved, tempo))
            self._tell("Keeping it…")

    def _collect(self, job: BackgroundJob[_Outcome]) -> None:
        self._job = None
        try:
            outcome = job.result()
        except CompanionError as error:
            outcome = str(error)
            if isinstance(job.job, partial | UndoJob):
                self._failures.append(printable(outcome))
        else:
            if isinstance(job.job, UndoJob):
                self._waiting.appendleft(partial(self._start_rereading, job.job.kept.before))
        is_reread = isinstance(job.job, ComposeJob) and not job.job.is_new_take
        if isinstance(outcome, Take) and is_reread:
            self._steering.bring_in(outcome)
        elif isinstance(outcome, Take):
            is_same = outcome.cues.sounds_like(self._steering.newest.cues)
            self._steering.bring_in(outcome)
            advice = f"Press {self._controls().keep} to keep it."
            verdict = "It came out the same." if is_same else advice
            self._tell(f"Take {outcome.recipe and outcome.recipe.name}. {verdict}")
        elif isinstance(outcome, KeptPhrase):
            self._phrases.append(outcome)
            self._waiting.appendleft(partial(self._start_rereading, outcome.after))
            self._tell(f"{outcome.news} Press {self._controls().undo} to undo that.")
        else:
            self._tell(outcome)
            if isinstance(job.job, KeepJob):
                self.kept = printable(outcome)
        self._start_next()

"""The entries of an album, added up. Of two about the same thing, the later one counts."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from math import inf
from typing import NamedTuple

from companion.games.album.record import entries as e
from companion.games.album.rules.setup import POOL, Setup
from companion.games.album.rules.state import CardId, PromptCard
from companion.games.album.rules.vote import Ballot

LONGEST_ABSENCE = timedelta(days=366)


class Absence(NamedTuple):
    player: str
    first: date
    last: date


class Delivered(NamedTuple):
    day: date
    delivery: e.Delivery
    serial: int


class Ledger:
    def __init__(self, setup: Setup) -> None:
        self._players = setup.players
        self.songs = list(setup.songs)
        self.serial = 0
        self.choices: dict[str, tuple[str, e.SongChoice]] = {}
        """By entry, oldest first, each with its mover."""
        self.absences: list[Absence] = []
        self.ballots: dict[str, Ballot] = {}
        self.order: tuple[int, ...] = ()
        self.instruments: list[tuple[int, str, tuple[str, ...]]] = []
        """Oldest first, each with its entry's serial and its player."""
        self.written_by: Counter[str] = Counter()
        """The number of entries, by player."""
        self.format = 1
        """The newest of any entry."""
        self.unread: set[str] = set()
        """The kinds of entry that have been written, but that this machine cannot read yet."""
        self.looks: list[tuple[date, str, e.Looker]] = []
        """Oldest first, each with the player whose secrets were opened."""
        self.comments: dict[str, tuple[str, e.Comment]] = {}
        """By entry, oldest first, each with its writer. None has been taken back."""
        self._deliveries: dict[tuple[CardId, int], list[Delivered]] = {}
        self._dropped: dict[tuple[CardId, int], e.Entry] = {}
        self._said_in: dict[tuple[int, str], str] = {}

    def said_in(self, song: int, fact: str) -> str:
        """Give the id of the last entry that set a fact of a song. Empty if none has."""
        return self._said_in.get((song, fact), "")

    def deliveries(self, card: PromptCard) -> list[Delivered]:
        """List a card's deliveries, oldest first."""
        return self._deliveries.get((card.id, card.picked_song), [])

    def take(self, card: PromptCard) -> Delivered | None:
        """Return the delivery whose files count, dated from when those files first came.

        A later note does not take the files away, and a new level does not make them newer.
        """
        if not (found := [each for each in self.deliveries(card) if each.delivery.file]):
            return None
        first = next(each for each in found if each.delivery.file == found[-1].delivery.file)
        return first._replace(delivery=found[-1].delivery)

    def noted(self, card: PromptCard) -> Delivered | None:
        """Return the delivery whose note counts. A later file does not take the note away."""
        return next((each for each in reversed(self.deliveries(card)) if each.delivery.note), None)

    def owned_by(self, player: str, before: float = inf) -> tuple[str, ...]:
        """Return the instruments that a player had named before the entry with this serial."""
        said = (
            names for serial, who, names in self.instruments if who == player and serial < before
        )
        return [(), *said][-1]

    def owned_for(self, card: PromptCard) -> tuple[str, ...]:
        """Return the instruments that a card is written for. Its delivery settles them."""
        return self.owned_by(card.player, next((d.serial for d in self.deliveries(card)), inf))

    def drop_of(self, card: PromptCard) -> e.Entry | None:
        """Return the entry that dropped a card."""
        return self._dropped.get((card.id, card.picked_song))

    def was_dropped(self, card: PromptCard) -> bool:
        return (card.id, card.picked_song) in self._dropped

    def is_open(self, card: PromptCard) -> bool:
        return not (self.deliveries(card) or self.was_dropped(card))

    def fits(self, entry: e.Entry) -> bool:
        """Say whether an entry is about this band and this pool."""
        pool = range(1, len(self.songs) + 1)
        match entry.body:
            case e.SongFacts(song, facts):
                fits = song in pool and facts.title != ""
            case e.SongChoice(target, song, _):
                fits = song in pool and target in self._players and target != entry.player
            case e.Away(first, last):
                fits = last - first <= LONGEST_ABSENCE
            case Ballot(points):
                fits = POOL[0] <= len(points) <= len(pool)
            case e.Tracklist(songs):
                fits = all(song in pool for song in songs)
            case _:
                fits = True
        return fits and entry.player in self._players

    def add(self, entry: e.Entry) -> None:
        self.serial = max(self.serial, entry.serial)
        if isinstance(entry.body, e.Look):  # it is about the player, and not by them
            self.looks.append((entry.day, entry.player, entry.body.by))
            return
        self.written_by[entry.player] += 1
        self.format = max(self.format, entry.format)
        match body := entry.body:
            case e.Delivery():
                self._deliveries.setdefault((body.card, body.song), []).append(
                    Delivered(entry.day, body, entry.serial)
                )
            case e.Drop():
                self._add_drop(entry, body)
            case e.Instruments(names):
                self.instruments.append((entry.serial, entry.player, names))
            case e.SongFacts(song, facts):
                self.songs[song - 1] = self.songs[song - 1].knowing(facts)
                said = (name for name, value in vars(facts).items() if value is not None)
                self._said_in |= {(song, name): entry.id for name in said}
            case e.SongChoice():
                self.choices[entry.id] = (entry.player, body)
            case e.Withdrawal(choice):
                self.choices.pop(choice, None)
            case e.Away(first, last):
                self.absences.append(Absence(entry.player, first, last))
            case e.Back(day):
                self._end_absences(entry.player, day)
            case Ballot():
                self.ballots[entry.player] = body
            case e.Tracklist(songs):
                self.order = songs
            case _:
                self._add_talk(entry, body)

    def due(self, start: date, days: int) -> date:
        """Count so many days on from the start, without those on which anyone is away."""
        day = start
        while days:
            day += timedelta(days=1)
            days -= not any(away.first <= day <= away.last for away in self.absences)
        return day

    def _add_drop(self, entry: e.Entry, drop: e.Drop) -> None:
        if drop.is_undone:
            self._dropped.pop((drop.card, drop.song), None)
        else:
            self._dropped.setdefault((drop.card, drop.song), entry)

    def _add_talk(self, entry: e.Entry, body: e.Talk) -> None:
        match body:
            case e.TrackLevel():
                self._set_level(body)
            case e.Comment():
                self.comments[entry.id] = (entry.player, body)
            case e.Retraction(comment):
                if comment in self.comments and self.comments[comment][0] == entry.player:
                    del self.comments[comment]

    def _set_level(self, wanted: e.TrackLevel) -> None:
        deliveries = self._deliveries.get((wanted.card, wanted.song), [])
        deliveries[:] = [
            each._replace(delivery=replace(each.delivery, level=wanted.level))
            for each in deliveries
        ]

    def _end_absences(self, player: str, day: date) -> None:
        eve = day - timedelta(days=1)
        self.absences = [
            away._replace(last=min(away.last, eve)) if away.player == player else away
            for away in self.absences
            if away.player != player or away.first <= eve
        ]

"""What a player may do outside a turn.

Each action takes the album's folder, the player's name as the album spells it, and plain values.
It works under the folder's lock and is on disk when it returns, so any thread may call it. A card
or a song may be named in any way that a player would type it.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from companion.games.album import turn
from companion.games.album.album import Album
from companion.games.album.board import headline
from companion.games.album.cards import day_text, find_card, lifting_warning, own_card, status, tell
from companion.games.album.folder.store import UnreadableAlbumError, editing, open_album
from companion.games.album.record import entries as e
from companion.games.album.record.history import PastMove
from companion.games.album.record.ledger import LONGEST_ABSENCE
from companion.games.album.record.notation import POINTS_AMENDED
from companion.games.album.rules import moves as m
from companion.games.album.rules.costs import price, ways_to_pay, why_not_pay
from companion.games.album.rules.directives import instrument_column, name
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.refusals import RefusedError
from companion.games.album.rules.setup import LONGEST_NAME, POOL, ROUND_DAYS, number_in
from companion.games.album.rules.songs import Facts, PoolSong, relative, split_at_commas
from companion.games.album.rules.state import Phase, PromptCard
from companion.games.album.rules.vote import ballot_of
from companion.games.album.secrets import blind_with, is_blind, may_see
from companion.games.album.tracks import with_melody_kept
from companion.wording import counted, listed
from generators.music.errors import CompanionError
from generators.overdub.directive import Do, Effect, Instrument

_MOST_INSTRUMENTS = 40


@dataclass(frozen=True)
class Done:
    album: Album
    """As it stands afterwards, with its notices."""
    news: tuple[str, ...] = ()
    """What happened, as the player who acted may know it."""


@dataclass(frozen=True)
class CardEdit:
    """What an amendment changes on a card. None, or no effects, leaves a thing as it is."""

    song: str | None = None
    do: Do | None = None
    instrument: Instrument | None = None
    effects: tuple[Effect, ...] = ()
    track: str | None = None
    note: str | None = None


def drop(folder: Path, player: str, card: str) -> Done:
    """Give up an open card, which lifts its blind."""
    with editing(folder) as album:
        dropped = own_card(album, player, card)
        if not album.ledger.is_open(dropped):
            raise CompanionError(f"Card {dropped.id} is {status(album, dropped)} already.")
        lifts = " Its blind is lifted." if blind_with(album, dropped) else ""
        album.enter(player, e.Drop(dropped.id, dropped.picked_song))
    return Done(
        album, (f"{player} dropped {dropped.id}, on {album.song(dropped.song).title}.{lifts}",)
    )


def resume(folder: Path, player: str, card: str) -> Done:
    """Undo a drop. A blind that it has lifted cannot fall again, so then it is refused."""
    with editing(folder) as album:
        dropped = own_card(album, player, card)
        if not album.ledger.was_dropped(dropped):
            raise CompanionError(f"Card {dropped.id} is {status(album, dropped)}.")
        if is_blind(album.state, dropped):
            raise CompanionError("Its blind is lifted, so the drop stands. You may yet deliver it.")
        album.enter(player, e.Drop(dropped.id, dropped.picked_song, is_undone=True))
    return Done(album, (f"Card {dropped.id} is {status(album, dropped)} again.",))


def offers(album: Album, player: str, song: str, target: str | None = None) -> dict[m.Pay, str]:
    """List the ways to pay for choosing another player's song, each with its cost in words."""
    target = _target(album, player, target)
    album.legal_song(song)
    if not (ways := ways_to_pay(album.state, player, shift=False)):
        raise CompanionError("You have no way to pay for a move now.")
    return {pay: price(album.state, player, pay, target) for pay in ways}


def choose(folder: Path, player: str, song: str, pay: m.Pay, target: str | None = None) -> Done:
    """Put in a move that chooses the target's next song. With no target, for the next to pick."""
    with editing(folder) as album:
        state, target = album.state, _target(album, player, target)
        chosen = album.legal_song(song)
        if reason := why_not_pay(state, player, pay, shift=False):
            raise CompanionError(
                f"You cannot make a {pay.value} move: {reason}. Choose another ‹pay›."
            )
        ahead = [album.song(c.song).title for c in waiting_choices(album, player, target).values()]
        album.enter(player, e.SongChoice(target, chosen.id, pay))
    place = f", after {listed(ahead)}" if ahead else "'s next free pick"
    cost = f"The cost, when it is played: {price(state, player, pay, target)}."
    return Done(album, (f"{player} put in {chosen.title} for {target}{place}. {cost}",))


def withdraw(folder: Path, player: str, target: str | None = None) -> Done:
    """Take back the player's choices that still wait, for one target or for all."""
    with editing(folder) as album:
        if not (own := waiting_choices(album, player, target and album.setup.player(target))):
            raise CompanionError("No choice of yours is waiting, so there is none to withdraw.")
        for entry in own:
            album.enter(player, e.Withdrawal(entry))
    return Done(album, (f"Withdrawn by {player}, at no cost.",))


def waiting_choices(
    album: Album, player: str, target: str | None = None
) -> dict[str, e.SongChoice]:
    """Return the player's choices that are put in and not yet played, by entry."""
    return {
        entry: choice
        for entry, (mover, choice) in album.choices.items()
        if mover == player and target in (None, choice.target)
    }


def skip(folder: Path, player: str, absent: str | None = None) -> Done:
    """Give up the rest of the player's own turn, or that of an absent player."""
    with editing(folder) as album:
        skipped = album.setup.player(absent) if absent else player
        album.play(player, m.Skip(skipped))
    return Done(album, (f"{skipped}'s turn is skipped, by {player}.",))


def undo(folder: Path, player: str) -> Done:
    """Take back the player's last decision, and leave the turn waiting there."""
    with editing(folder) as album:
        turn.undo(album, player)
    return Done(album, (f"Taken back by {player}.",))


def away(folder: Path, player: str, first: date, last: date) -> Done:
    """Note the first and the last day of an absence."""
    if abs(first - date.today()) > LONGEST_ABSENCE:
        raise CompanionError("The first day away must be within a year of today.")
    if not timedelta() <= last - first <= LONGEST_ABSENCE:
        raise CompanionError(f"The last day away must be within the year that starts on {first}.")
    with editing(folder) as album:
        album.enter(player, e.Away(first, last))
    return Done(album, (f"{player} is away from {day_text(first)} to {day_text(last)}.",))


def back(folder: Path, player: str) -> Done:
    """End the player's absence today, and any that was planned."""
    with editing(folder) as album:
        album.enter(player, e.Back(date.today()))
    return Done(album, (f"{player} is back.",))


def mark_look(folder: Path, players: Iterable[str], by: e.Looker) -> None:
    """Leave a mark, before these players' secrets are shown to someone who may not be them."""
    with editing(folder) as album:
        for player in players:
            album.enter(album.setup.player(player), e.Look(by))


def mark_copy(folder: Path) -> None:
    """Leave a mark that the album was copied whole, if it has begun and has no track list yet."""
    with suppress(UnreadableAlbumError):  # a damaged album must still be open to a backup
        album = open_album(folder)
        if album.history.trail and not album.result:
            mark_look(folder, album.setup.players, e.Looker.COPY)


def set_instruments(folder: Path, player: str, typed: str) -> Done:
    """Note the instruments that a player owns, between commas. Their cards' ideas use them."""
    parts = (re.sub(r"(?i)^(?:an?|my) ", "", tidy(part)) for part in re.split(r"[,;]| and ", typed))
    names = tuple(dict.fromkeys(filter(None, parts)))
    if len(names) > _MOST_INSTRUMENTS or any(len(own) > LONGEST_NAME for own in names):
        raise CompanionError(f"Name up to {_MOST_INSTRUMENTS} instruments, with commas between.")
    with editing(folder) as album:
        album.enter(player, e.Instruments(names))
    return Done(album, (instruments_text(album, player),))


def instruments_text(album: Album, player: str) -> str:
    """Say what a player owns, and which cards each instrument is for."""
    owned = [
        f"{own} ({name(instrument_column(own) or Instrument.ETC)})"
        for own in album.ledger.owned_by(player)
    ]
    return f"{player} plays {listed(owned)}." if owned else f"{player} has named no instruments."


def amendment_warning(album: Album, player: str, card: str, song: str | None = None) -> str:
    """Say what moving a card to a song, or with None striking it, would do to its blind."""
    found = _amendable(album, player, card)
    return "" if song and album.find_song(song).id == found.song else lifting_warning(album, found)


def amend_card(folder: Path, player: str, card: str, edit: CardEdit, why: str = "") -> Done:
    """Correct any card that the player may see."""
    with editing(folder) as album:
        change = m.AmendCard(
            _amendable(album, player, card).id,
            album.find_song(edit.song).id if edit.song else None,
            edit.do,
            edit.instrument,
            edit.effects or None,
            tidy(edit.track or "") or None,
            edit.note and tidy(edit.note),
        )
        return _amended(album, player, change, why)


def strike(folder: Path, player: str, card: str, why: str = "") -> Done:
    """Remove a card that should never have been."""
    with editing(folder) as album:
        return _amended(album, player, m.StrikeCard(_amendable(album, player, card).id), why)


def may_put_back(album: Album, player: str) -> bool:
    """Say whether the last move is this player's strike, and nothing has come of it yet."""
    match album.history.trail[-1:]:
        case [PastMove(mover, m.Amend(m.StrikeCard(card_id)), before)] if mover == player:
            struck, amendments = before.card(card_id), len(album.state.corrections)
            deliveries = (d for card in before.cards for d in album.ledger.deliveries(card))
            is_built_on = any(each.delivery.amendments == amendments for each in deliveries)
            return bool(struck and not is_blind(before, struck) and not is_built_on)
    return False


def put_back(folder: Path, player: str) -> Done:
    """Undo a strike, if `may_put_back`."""
    with editing(folder) as album:
        if not may_put_back(album, player):
            raise CompanionError("The album has moved on since, so that card stays off.")
        album.play(player, m.Undo(1))
    return Done(album, ("The card is back on its song.",))


def amend_bonus(
    folder: Path, player: str, points: int, whose: str | None = None, why: str = ""
) -> Done:
    """Give bonus points back, or with a negative number take them."""
    number_in(POINTS_AMENDED, str(points), "The points")
    with editing(folder) as album:
        return _amended(
            album, player, m.AmendBonus(album.setup.player(whose or player), points), why
        )


def amend_round_days(folder: Path, player: str, days: int, why: str = "") -> Done:
    """Set the length of this round and of those to come."""
    number_in(ROUND_DAYS, str(days), "The days of a round")
    with editing(folder) as album:
        return _amended(album, player, m.AmendRoundDays(days), why)


def describe_song(
    folder: Path, player: str, song: str, facts: Facts, files: Sequence[Path] = ()
) -> Done:
    """Rename a song, link it to the files of its demo, or say how it goes."""
    with editing(folder) as album:
        number = album.find_song(song).id
        links = tuple(relative(file, album.folder) for file in files)
        _check_title(album, number, facts.title and tidy(facts.title))
        facts = with_melody_kept(album, number, facts)
        facts = replace(facts, files=links or None).checked(album.song(number), album.notices)
        album.enter(player, e.SongFacts(number, facts))
    return Done(album, (f"Changed by {player}, for everyone:",))


def add_song(folder: Path, player: str, facts: Facts, files: Sequence[Path] = ()) -> Done:
    """Add a song to the pool, or bring back the removed one that has this title.

    Once every number that the dice can name has been given out, it gets that of a removed song.
    """
    with editing(folder) as album:
        _check_pool_is_open(album)
        links = tuple(relative(file, album.folder) for file in files)
        facts = replace(facts, title=facts.title or "", files=links or None)
        facts = facts.checked(None, album.notices)
        _check_title(album, 0, facts.title)
        removed = [album.song(number) for number in sorted(album.state.removed)]
        old = next((s for s in removed if s.title.casefold() == str(facts.title).casefold()), None)
        number = len(album.setup.songs) + 1
        number = removed[0].id if removed and number > POOL[-1] else number
        song = (old or PoolSong(number, "")).knowing(facts)
        done = _amended(album, player, m.AddSong(replace(song, melody="", start="")), "")
        if album.song(song.id) != song:  # it was brought back, or has facts that no move holds
            was = vars(album.song(song.id))
            changes = {name: fact for name, fact in vars(song).items() if fact != was[name]}
            album.enter(player, e.SongFacts(song.id, Facts(**changes)))
    return done


def remove_song(folder: Path, player: str, song: str) -> Done:
    """Take a song that nobody has picked out of the pool. Its demo stays where it is."""
    with editing(folder) as album:
        _check_pool_is_open(album)
        return _amended(album, player, m.RemoveSong(album.find_song(song).id), "")


def vote(folder: Path, player: str, points: Mapping[int, int]) -> Done:
    """Cast a ballot of points by song number. An empty one abstains."""
    with editing(folder) as album:
        check_voting(album)
        again = " It replaces the earlier one." if player in album.ledger.ballots else ""
        album.enter(player, ballot_of(album.state, player, points))
    total = counted(sum(points.values()), "point")
    return Done(album, (f"{player}'s ballot is in, with {total}.{again}",))


def check_voting(album: Album) -> None:
    """Refuse unless ballots are being taken."""
    album.check_fetched("ballot")
    if album.phase is Phase.DONE:
        raise RefusedError("Every ballot is in.", "order")
    if album.phase is not Phase.VOTE:
        raise RefusedError("The vote comes after the polish round.", "turn")


def set_tracklist(folder: Path, player: str, order: str | None) -> Done:
    """Override the vote's list with songs between commas, or with None go back to it."""
    with editing(folder) as album:
        check_done(album)
        album.enter(player, e.Tracklist(() if order is None else _songs(album, order)))
    return Done(
        album, (f"{player} {'went back to the vote' if order is None else 'set the list'}.",)
    )


def check_done(album: Album) -> None:
    """Refuse unless there is a track list."""
    album.check_fetched("ballot", "tracklist")
    if not album.result:
        raise CompanionError(f"There is no track list until every ballot is in.\n{headline(album)}")


def _check_pool_is_open(album: Album) -> None:
    album.check_fetched("ballot")
    if album.ledger.ballots:
        raise CompanionError("The vote has begun, so the pool stands.")


def _check_title(album: Album, number: int, title: str | None) -> None:
    for other in album.songs:
        if other.id != number and other.title.casefold() == (title or "").casefold():
            raise CompanionError(f"Song {other.id} has that title. Choose another.")


def _target(album: Album, player: str, typed: str | None) -> str:
    state, target = album.state, typed and album.setup.player(typed)
    if state.phase is not Phase.ROUNDS:
        raise CompanionError("The rounds are over, so no more songs are chosen.")
    target = target or (state.next_player if state.player == player else state.player)
    if target == player:
        raise CompanionError("A move chooses another player's song. Name them with ‹for›.")
    return target


def _amendable(album: Album, player: str, typed: str) -> PromptCard:
    card = find_card(album, player, typed)
    if not may_see(album, card, player):
        raise CompanionError(
            f"Card {card.id} is still secret from you. Ask {card.player} to do it."
        )
    return card


def _amended(album: Album, player: str, change: m.Change, why: str) -> Done:
    album.play(player, m.Amend(change, tidy(why)))
    news = [f"Amended by {player}: {album.state.corrections[-1].what}."]
    if isinstance(change, m.AmendCard) and (now := album.state.card(change.card)):
        news.append(f"On {album.song(now.song).title}: {tell(album, now, player)}")
    return Done(album, tuple(news))


def _songs(album: Album, order: str) -> tuple[int, ...]:
    is_numbers = re.fullmatch(r"[\d\s,;]+", order)
    names = re.findall(r"\d+", order) if is_numbers else split_at_commas(album.songs, order)
    songs = tuple(album.find_song(name).id for name in names)
    if not songs or len(set(songs)) < len(songs):
        raise CompanionError('Name each song of the list once, as in "7,3,12".')
    return songs

"""What the album's page can do. Each route reads its fields and calls what the commands call."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from enum import Enum
from typing import Any, TypeVar

from companion.games.album import actions, bot, talk
from companion.games.album.album import Album
from companion.games.album.cards import find_card, own_card
from companion.games.album.demo_corrections import up_to_date
from companion.games.album.folder import store
from companion.games.album.prompts.prompt import prompt_for
from companion.games.album.record.entries import Looker
from companion.games.album.rules.moves import Pay
from companion.games.album.rules.quoting import quoted, tidy
from companion.games.album.rules.songs import Facts
from companion.games.album.secrets import is_blind
from companion.games.album.session import AlbumSession, Story
from companion.games.album.sound.facts import FACTS, known
from companion.games.session import StaleMoveError
from companion.overdubs.options import melody_file
from companion.storage.locks import locked
from companion.web.call import Call
from companion.web.notices import offer
from companion.web.routing import Who
from companion.web.screens.album.opening import (
    act,
    album_of,
    plainly,
    refusing_plainly,
    screen,
    turn_revision,
)
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.overdub.directive import Do, Effect, Instrument

E = TypeVar("E", bound=Enum)
Answer = dict[str, Any]

_MOST_IDEA_PAGES = 20


@screen.post("play", Who.PLAYER)
def play(call: Call) -> Answer:
    """A `move` of the session, to which `words` of the player's own are added in quotes."""
    move = call.text("move")
    move += f" {quoted(tidy(call.text('words')))}" if "words" in call.fields else ""
    if move.startswith("vote"):
        raise CompanionError("A ballot is cast in the vote.")
    with refusing_plainly(call):
        return _told(call, _session(call).play(move, turn_revision(call), call.player))


@screen.post("undo", Who.PLAYER)
def undo(call: Call) -> Answer:
    with refusing_plainly(call):
        return _told(call, _session(call).undo(turn_revision(call), call.player))


@screen.post("skip")
def skip(call: Call) -> Answer:
    """The owner skips an absent player's turn."""
    with _on_these_turns(call):
        return act(call, actions.skip, call.text("player"))


@screen.post("choose", Who.PLAYER)
def choose(call: Call) -> Answer:
    return act(
        call, actions.choose, call.text("song"), one_of(call, "pay", Pay), call.text("target")
    )


@screen.post("withdraw", Who.PLAYER)
def withdraw(call: Call) -> Answer:
    return act(call, actions.withdraw)


@screen.post("drop", Who.PLAYER)
def drop(call: Call) -> Answer:
    """A drop that lifts a blind cannot be undone."""
    answer, album = act(call, actions.drop, call.text("card")), album_of(call)
    if is_blind(album.state, own_card(album, call.player, call.text("card"))):
        return answer
    back = {"card": call.text("card")}
    return answer | {"news": [offer(answer["news"][0], "Undo", act="resume", fields=back)]}


@screen.post("resume", Who.PLAYER)
def resume(call: Call) -> Answer:
    return act(call, actions.resume, call.text("card"))


@screen.post("comment", Who.PLAYER)
def comment(call: Call) -> Answer:
    return act(call, talk.comment, call.text("card"), call.text("text"), call.text("at", ""))


@screen.post("retract", Who.PLAYER)
def retract(call: Call) -> Answer:
    comments = album_of(call).ledger.comments
    answer = act(call, talk.retract, call.text("comment"))
    _, gone = comments[call.text("comment")]
    again = {"card": str(gone.card), "text": gone.text, "at": gone.at}
    return answer | {"news": [offer(answer["news"][0], "Undo", act="comment", fields=again)]}


@screen.post("level", Who.PLAYER)
def level(call: Call) -> Answer:
    return act(call, talk.set_level, call.text("card"), call.text("level")) | {"news": []}


@screen.post("away", Who.PLAYER)
def away(call: Call) -> Answer:
    return act(call, actions.away, _day(call, "first"), _day(call, "last"))


@screen.post("back", Who.PLAYER)
def back(call: Call) -> Answer:
    return act(call, actions.back)


@screen.post("instruments", Who.PLAYER)
def instruments(call: Call) -> Answer:
    return act(call, actions.set_instruments, call.text("names"))


@screen.post("amend", Who.PLAYER)
def amend(call: Call) -> Answer:
    """Only the fields that were changed are sent."""
    card, why = call.text("card"), call.text("why", "")
    if call.text("strike", ""):
        answer = act(call, actions.strike, card, why)
        if actions.may_put_back(album_of(call), call.player):
            answer["news"] = [offer(answer["news"][0], "Undo", act="put-back")]
        return answer
    edit = actions.CardEdit(
        call.text("song", "") or None,
        _if_given(call, "do", Do),
        _if_given(call, "instrument", Instrument),
        _amended_effects(call, card),
        call.text("track", "") or None,
        call.text("note") if "note" in call.fields else None,
    )
    if edit == actions.CardEdit():
        raise CompanionError("Change something on the card first.")
    return act(call, actions.amend_card, card, edit, why)


@screen.post("put-back", Who.PLAYER)
def put_back(call: Call) -> Answer:
    return act(call, actions.put_back)


@screen.post("bonus", Who.PLAYER)
def bonus(call: Call) -> Answer:
    points, whose = call.integer("points"), call.text("player")
    return act(call, actions.amend_bonus, points, whose, call.text("why", ""))


@screen.post("round-days", Who.PLAYER)
def round_days(call: Call) -> Answer:
    return act(call, actions.amend_round_days, call.integer("days"))


@screen.get("facts", Who.PLAYER)
def facts(call: Call) -> Answer:
    """What was found in a song's demo or its name, and what is in doubt."""
    album = album_of(call)
    about = known(album, album.find_song(call.text("song")).id)
    found = {name: getattr(about.guessed, name) for name in FACTS}
    return {"found": found, "doubt": plainly(call, [about.doubt])[0]}


@screen.post("song", Who.PLAYER)
def describe(call: Call) -> Answer:
    """Only the fields that were changed are sent, so another player's changes stay."""
    album = album_of(call)
    song = up_to_date(album, album.find_song(call.text("song")))
    given = {name: call.text(name) for name in vars(Facts()) if name in call.fields}
    changed = {k: text for k, text in given.items() if k != "files" and text != getattr(song, k)}
    if melody_file(changed.get("melody", "")):  # it would be a file of the host's
        raise CompanionError("Type the tune's notes, such as E4 D C D | E Eh.")
    if not changed:
        return {}
    answer = act(call, actions.describe_song, str(song.id), Facts(files=None, **changed))
    known(album_of(call), song.id)  # passes them on to the demo
    return answer | {"news": ["Kept with the song, for everyone."]}


@screen.post("add-song", Who.PLAYER)
def add_song(call: Call) -> Answer:
    return act(call, actions.add_song, Facts(call.text("title")))


@screen.post("remove-song", Who.PLAYER)
def remove_song(call: Call) -> Answer:
    number = call.integer("song")
    answer = act(call, actions.remove_song, str(number))
    song = album_of(call).song(number)
    text = f"{song.title} is out of the pool."
    return answer | {"news": [offer(text, "Undo", act="add-song", fields={"title": song.title})]}


@screen.get("ideas", Who.PLAYER)
def ideas(call: Call) -> Answer:
    album, more = album_of(call), call.integer("more") % _MOST_IDEA_PAGES
    card = own_card(album, call.player, call.text("card"))
    return {"ideas": prompt_for(album, card, more=more).ideas}


@screen.post("vote", Who.PLAYER)
def vote(call: Call) -> Answer:
    songs = album_of(call).songs
    fields = {song.id: f"song-{song.id}" for song in songs if call.text(f"song-{song.id}", "")}
    return act(call, actions.vote, {song: call.integer(name) for song, name in fields.items()})


@screen.post("tracklist", Who.PLAYER)
def tracklist(call: Call) -> Answer:
    """With no `order`, the vote's list holds again. `was` is the list that the page showed."""
    with locked(call.path):
        before = album_of(call)
        if call.text("was") != _joined(before.tracklist):
            raise StaleMoveError
        answer = act(call, actions.set_tracklist, call.text("order", "") or None)
        now = album_of(call).tracklist
    back = {"was": _joined(now), "order": _joined(before.ledger.order)}
    if not call.text("order", ""):
        text = "The vote's list holds again."
    elif left_off := [before.song(song).title for song in before.tracklist if song not in now]:
        text = f"Left off the list: {listed(left_off)}."
    else:
        return answer | {"news": []}
    return answer | {"news": [offer(text, "Undo", act="tracklist", fields=back)]}


@screen.post("simulate")
def simulate(call: Call) -> None:
    """It opens every secret, and the mark of that stays when the bots' game is taken back."""
    with _on_these_turns(call) as album:
        bot.simulate(call.path, call.text("until", ""))
        if album.history.trail and not album.setup.is_simulated:
            actions.mark_look(call.path, album.setup.players, Looker.BOTS)


@screen.post("take-back")
def take_back(call: Call) -> None:
    with _on_these_turns(call):
        bot.take_back(call.path)


@screen.post("resolve")
def resolve(call: Call) -> None:
    """The owner chooses among copies that disagree, or brings back what was lost."""
    with locked(call.path), refusing_plainly(call):
        with suppress(store.UnreadableAlbumError), _on_these_turns(call) as album:
            if not (album.conflict or album.lacks_moves):
                raise StaleMoveError
        store.resolve(call.path, call.integer("keep"))


def one_of(call: Call, name: str, kind: type[E]) -> E:
    with suppress(ValueError):
        return kind(call.text(name))
    raise CompanionError(f"Choose the ‹{name}› from those that are offered.")


def _if_given(call: Call, name: str, kind: type[E]) -> E | None:
    return one_of(call, name, kind) if call.text(name, "") else None


def _amended_effects(call: Call, typed: str) -> tuple[Effect, ...]:
    """Return a card's effects, with a changed one in its place. Empty if neither was changed."""
    names = "effect", "second-effect"
    if not any(name in call.fields for name in names):
        return ()
    directive = find_card(album_of(call), call.player, typed).directive
    effects: dict[str, Effect | None] = dict(
        zip(names, directive.effects if directive else (), strict=False)
    )
    effects |= {name: _if_given(call, name, Effect) for name in names if name in call.fields}
    return tuple(filter(None, map(effects.get, names)))


def _joined(songs: Sequence[int]) -> str:
    return ",".join(map(str, songs))


def _day(call: Call, name: str) -> date:
    with suppress(ValueError):
        return date.fromisoformat(call.text(name))
    raise CompanionError(f"Choose the {name} day from the calendar.")


def _session(call: Call) -> AlbumSession:
    real_dice = call.fields.get("real_dice")
    return AlbumSession(album_of(call), real_dice if isinstance(real_dice, bool) else None)


def _told(call: Call, story: Story) -> Answer:
    """The rest of the story is on the page."""
    news = [event.text for event in story.events if event.kind in ("card", "consequence")]
    return {"news": news, "notices": plainly(call, story.notices)}


@contextmanager
def _on_these_turns(call: Call) -> Iterator[Album]:
    """Hold the album's lock, and refuse if a move has been made since the page was drawn."""
    with locked(call.path), refusing_plainly(call):
        album = album_of(call)
        if AlbumSession(album).revision != turn_revision(call):
            raise StaleMoveError
        yield album

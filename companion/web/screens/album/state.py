"""All that the album's page shows. Whatever could be secret is asked for by the visitor's seat."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from companion.games.album import board, turn
from companion.games.album.actions import waiting_choices
from companion.games.album.album import Album
from companion.games.album.cards import CardView, lifting_warning, tell
from companion.games.album.folder.store import candidates
from companion.games.album.folder.versions import account_of
from companion.games.album.narration import recap
from companion.games.album.prompts.prompt import Prompt, prompt_for
from companion.games.album.rules import directives, vote
from companion.games.album.rules.costs import price, ways_to_pay
from companion.games.album.rules.state import ADDITIONS_TO_LOCK, Phase, PromptCard
from companion.games.album.session import AlbumSession
from companion.games.album.view import PoolSongView
from companion.web.call import Call
from companion.web.screens.album.opening import album_of, revision_of, screen


@dataclass(frozen=True)
class BoardLine:
    """A card on the board."""

    told: CardView
    player: str
    warning: str
    """What moving or striking it would do to a blind."""


@dataclass(frozen=True)
class Row:
    """A song on the board."""

    view: PoolSongView
    status: str
    lines: list[BoardLine]
    has_sound: bool


@dataclass(frozen=True)
class OwnCard:
    id: str
    song: int
    prompt: Prompt
    is_polish: bool
    warning: str


@screen.state
def state(call: Call) -> dict[str, Any]:
    album, me = album_of(call), call.visitor.player
    me = me if me in album.setup.players else None
    session = AlbumSession(album, at_table=True)
    view, statuses = session.view(me), board.song_statuses(album)
    is_my_turn = album.state.has_turns and me == album.state.player and not album.conflict
    trail = album.history.trail
    html = call.html(
        "album_view.html",
        me=me,
        title=album.setup.title,
        view=view,
        phase=view.phase.value,
        headline=board.headline(album),
        news=board.news(album, me),
        progress=board.progress(album),
        players={name: board.player_status(album, name) for name in album.setup.players},
        rows={item.song.id: _row(album, me, item, statuses[item.song.id]) for item in view.songs},
        is_my_turn=is_my_turn,
        choices=session.choices(me),
        story=[e.text for e in recap(album, len(trail), me) if e.kind == "move"] if me else [],
        may_undo=bool(me and turn.may_undo(album, me)),
        chat=board.chat_message(album, me) if me else "",
        cards=[
            _own(album, c) for c in album.state.cards if c.player == me and album.ledger.is_open(c)
        ],
        offers=_offers(album, me),
        has_put_in=bool(me and waiting_choices(album, me)),
        has_voted=me in album.ledger.ballots,
        tracklist={song: board.credits(album, song, me) for song in album.tracklist},
        vote_remarks=board.remarks_on_the_vote(album),
        is_own_order=bool(album.ledger.order),
        corrections=board.corrections(album, me),
        instruments=", ".join(album.ledger.owned_by(me)) if me else "",
        settings=album.setup,
        today=date.today(),
        round_days=album.state.next_round_days,
        directives=directives,
        vote=vote,
        full=ADDITIONS_TO_LOCK,
        **_for_the_owner(call, album),
    )
    notices = [notice for notice in album.notices if notice != album.conflict]
    if album.conflict and not call.visitor.is_owner:
        notices.append(
            "Two copies of the album disagree. Turns wait until the host has chosen one."
        )
    return {
        "revision": revision_of(album, me),
        "html": html,
        "title": album.setup.title,
        "notices": notices,
        "real_dice": album.setup.dice.value == "table",
        "announce": "It is your turn." if is_my_turn else board.headline(album),
    }


def _row(album: Album, me: str | None, view: PoolSongView, status: str) -> Row:
    lines = []
    for card in album.state.cards:
        if card.song == view.song.id:
            told = tell(album, card, me)
            lines.append(
                BoardLine(told, card.player, "" if told.is_secret else lifting_warning(album, card))
            )
    return Row(view, status, lines, bool(view.song.files) or any(line.told.files for line in lines))


def _own(album: Album, card: PromptCard) -> OwnCard:
    prompt, warning = prompt_for(album, card), lifting_warning(album, card)
    return OwnCard(str(card.id), card.song, prompt, not card.directive, warning)


def _offers(album: Album, me: str | None) -> dict[str, str]:
    """The ways to pay for choosing another player's song."""
    if not me or album.phase is not Phase.ROUNDS:
        return {}
    ways = ways_to_pay(album.state, me, shift=False)
    return {pay.value: price(album.state, me, pay, "that player") for pay in ways}


def _for_the_owner(call: Call, album: Album) -> dict[str, Any]:
    if not call.visitor.is_owner:
        return {"versions": [], "outside": []}
    found = candidates(call.path) if album.conflict else []
    demos = (path for song in album.songs for path in song.demos(album.folder))
    return {
        "versions": [
            (version.name, account_of(version, found), version.is_sound) for version in found
        ],
        "outside": sorted(
            {str(Path.resolve(path).parent) for path in demos if not album.may_read(path)}
        ),
    }

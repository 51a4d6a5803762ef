"""The board, the track list and a card, laid out for the terminal."""

from companion.games.album.album import Album
from companion.games.album.board import (
    corrections,
    credits,
    dots,
    headline,
    news,
    player_status,
    progress,
    remarks_on_the_vote,
    song_statuses,
)
from companion.games.album.cards import tell
from companion.games.album.prompts.prompt import Prompt
from companion.games.album.rules.songs import PoolSong
from companion.terminal.album.layout import wrapped
from companion.wording import counted
from generators.music.typed_text import printable

_LABEL_WIDTH = 14


def board_text(album: Album, viewer: str | None) -> str:
    state = album.state
    lines = [album.setup.title + (f", as {viewer} sees it" if viewer else "")]
    lines.append(wrapped(headline(album)))
    if album.setup.is_simulated:
        lines.append(wrapped("Bots played it. 'companion album undo' takes that back."))
    lines += [*map(wrapped, news(album, viewer)), ""]
    for player, bonus in state.bonus.items():
        facts = filter(None, [counted(bonus, "bonus point"), player_status(album, player)])
        lines.append(wrapped("; ".join(facts), f"{player}: ", 4))
    lines += ["", wrapped(progress(album))]
    for song, remark in zip(album.songs, song_statuses(album).values(), strict=True):
        lines.append(song_line(song, state.counts[song.id], remark))
        for card in state.cards:
            if card.song == song.id:
                told = tell(album, card, viewer)
                lines.append(wrapped(str(told), " " * 10, 12))
                for file, is_here in told.files:
                    lines.append(
                        " " * 12 + printable(file) + ("" if is_here else " (not here yet)")
                    )
                for comment in told.comments:
                    lines.append(wrapped(f'{comment.heading}: "{comment.text}"', " " * 12, 14))
    if amendments := corrections(album, viewer):
        lines += ["", "Amendments", *(wrapped(line, "  ", 4) for line in amendments)]
    if album.result:
        lines += ["", tracklist_text(album, viewer)]
    return "\n".join(lines)


def tracklist_text(album: Album, viewer: str | None) -> str:
    votes = result.votes if (result := album.result) else {}
    lines = ["Track list"]
    for place, song in enumerate(album.tracklist, 1):
        facts = f"song {song}, {counted(votes[song], 'vote')}"
        lines.append(wrapped(f"{album.song(song).title}  ({facts})", f"{place:3}. "))
        lines.append(wrapped(credits(album, song, viewer), " " * 7))
    return "\n".join([*lines, *map(wrapped, remarks_on_the_vote(album))])


def song_line(song: PoolSong, additions: int, remark: str = "") -> str:
    label = f"{song.id:3} {dots(additions)} "
    return wrapped(f"{song.title}  ({remark})" if remark else song.title, label)


def card_text(prompt: Prompt) -> str:
    ideas = [wrapped(idea, f"  {n}. ") for n, idea in enumerate(prompt.ideas, 1)]
    lines = [f"── {prompt.heading} ──", *_rows(prompt.directive), "", f"  {prompt.ideas_heading}"]
    return "\n".join([*lines, *ideas, "", *_rows(prompt.facts)])


def _rows(rows: list[tuple[str, str]]) -> list[str]:
    return [wrapped(text, f"  {label:{_LABEL_WIDTH}}") for label, text in rows]

"""A card as its player reads it, and as Markdown for a chat."""

import re
from dataclasses import dataclass

from companion.games.album.album import Album
from companion.games.album.cards import due_text, secrecy, tell
from companion.games.album.prompts.ideas import things_to_try
from companion.games.album.rules.directives import described, light_dose
from companion.games.album.rules.state import PromptCard
from companion.games.album.secrets import kept_from
from companion.games.album.sound.facts import known
from companion.wording import listed
from generators.music.typed_text import printable


@dataclass(frozen=True)
class Prompt:
    heading: str
    directive: list[tuple[str, str]]
    ideas: list[str]
    facts: list[tuple[str, str]]
    """Each with its label. An empty label goes on from the line before."""
    kept_from: list[str]
    ideas_heading: str

    def markdown(self) -> str:
        """Write the card with only bold and lists, which every chat shows."""
        lines = [f"**{_escaped(self.heading)}**", ""]
        if self.kept_from:
            lines += [f"**Not for {_escaped(listed(self.kept_from))} to read yet.**", ""]
        ideas = [f"{n}. {_escaped(idea)}" for n, idea in enumerate(self.ideas, 1)]
        lines += [*_items(self.directive), "", f"**{self.ideas_heading}**", "", *ideas, ""]
        return "\n".join(lines + _items(self.facts))


def prompt_for(album: Album, card: PromptCard, to_pass_on: bool = False, more: int = 0) -> Prompt:
    """Write out a card for its player. To pass on, it tells of other cards only what all know.

    With `more`, it has further ideas in place of its own: 1 for the next three, and so on.
    """
    viewer = None if to_pass_on else card.player
    about = known(album, card.song)
    song = about.song
    facts = [("Song", song.facts_line), ("Chords", about.chart), ("Found", about.caveat)]
    facts += [("Not sure", about.doubt), ("Demo", printable(", ".join(song.files)))]
    first, *others = _on_it(album, card, viewer)
    facts += [("On it so far", first), *(("", line) for line in others)]
    facts += [("Double blind", secrecy(album, card)), ("Due", due_text(album, card.id.round))]
    return Prompt(
        f"Card {card.id}: {song.title}",
        [*_directive(album, card), *([("Your note", card.note)] if card.note else [])],
        things_to_try(album, card, about, more),
        [(label, text) for label, text in facts if text],
        kept_from(album, card),
        _ideas_heading(card, more),
    )


def _ideas_heading(card: PromptCard, more: int) -> str:
    if more:
        return "Three more things to try"
    return "Four things to try" if card.directive else "Three things to try"


def _directive(album: Album, card: PromptCard) -> list[tuple[str, str]]:
    if not (directive := card.directive):
        return [("Polish", "Add or alter one track, as you like.")]
    rows = [("DO", described(directive.do)), ("INSTRUMENT", described(directive.instrument))]
    if card.track:
        rows.append(("Track", card.track))
    if light := light_dose(directive):
        return [*rows, ("EFFECT", f"Clean, with a light dose of {described(light)}")]
    return rows + [("EFFECT", described(effect)) for effect in directive.effects]


def _on_it(album: Album, card: PromptCard, viewer: str | None) -> list[str]:
    others = [c for c in album.state.cards if c.song == card.song and c.id != card.id]
    told = [tell(album, other, viewer) for other in others]
    lines = [
        " ".join([str(t), *(printable(file) for file, _ in t.files)])
        for t in told
        if t.status != "dropped"
    ]
    return lines or ["Only the demo."]


def _items(rows: list[tuple[str, str]]) -> list[str]:
    return [(f"- **{label}:** " if label else "  - ") + _escaped(text) for label, text in rows]


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>~]|&(?=#?\w+;)|\|(?=\|)", r"\\\g<0>", text)

"""Asking for what no demo can tell: a song's key, tempo and chords."""

from collections.abc import Callable
from dataclasses import replace

from companion.games.album.album import Album
from companion.games.album.prompts.sketch import sketches_of
from companion.games.album.rules.songs import Facts, PoolSong
from companion.terminal import say, warn
from companion.terminal.prompt_loop import read_line
from generators.music.chart import parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import parse_tempo
from generators.music.pitch import Key


def asked_facts(album: Album, player: str, song: PoolSong, given: Facts) -> Facts:
    """`given`, and whatever the song still lacks. Chords may be left out, and are asked once."""
    known, facts = song.knowing(given), given
    wants_chords = not known.chords and not sketches_of(album, song.id, player)
    if wants_chords or not (known.key and known.tempo):
        say(f"{song.title} has no demo here to follow, so say how it goes.")
    try:
        if not known.key:
            facts = replace(facts, key=_answer("Key (such as Am or Bb): ", Key.parse))
        if not known.tempo:
            facts = replace(facts, tempo=_answer("Tempo (beats a minute): ", parse_tempo))
        if wants_chords:
            question = "Chords (such as Am | F | C G | E7, or Enter for none): "
            chords = _answer(question, lambda typed: typed and parse_chart(typed))
            facts = replace(facts, chords=chords or None)
    except EOFError:
        say("")
    if not (song.knowing(facts).key and song.knowing(facts).tempo):
        raise CompanionError(
            "A sketch needs the song's key and tempo. Answer, or add such as: "
            '--key Am --tempo 96 --chords "Am | F | C G | E7".'
        )
    return facts


def _answer(question: str, parse: Callable[[str], object]) -> str:
    while True:
        try:
            parse(typed := read_line(question))
        except CompanionError as error:
            warn(str(error))
        else:
            return typed

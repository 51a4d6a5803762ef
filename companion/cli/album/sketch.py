"""`companion album sketch`."""

from dataclasses import replace
from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of
from companion.cli.demo_options import demo_options
from companion.cli.overdub_options import BARS, TAKE, TRACK, directive_options, recording_options
from companion.games.album.cards import own_card
from companion.games.album.prompts.sketch import directive_for, make_sketch
from companion.games.album.rules.songs import Facts
from companion.games.album.sound.facts import known
from companion.overdubs.options import BarRange
from companion.overdubs.request import OverdubRequest
from companion.terminal import say, warn
from companion.terminal.album.sketch_questions import asked_facts
from generators.analysis.corrections import Corrections
from generators.music.chart import chart_text
from generators.overdub.directive import Do, Effect, Instrument


@click.command(epilog="Example: companion album sketch our-album 3.1 --play --take 2")
@FOLDER
@click.argument("typed", metavar="[CARD]", required=False)
@AS_PLAYER
@click.option("--play", is_flag=True, help="Play the sketch as well.")
@TAKE
@BARS
@TRACK
@demo_options
@recording_options
@directive_options(required=False)
def sketch(
    folder: Path,
    typed: str | None,
    as_name: str | None,
    play: bool,
    take: int,
    bars: BarRange | None,
    track: str | None,
    corrections: Corrections,
    melody: str | None,
    start: float | None,
    do: Do | None,
    instrument: Instrument | None,
    effect: tuple[Effect, ...] | None,
) -> None:
    """Hear a CARD as a part on its song, with the additions that you may hear.

    CARD is its number or its song, and may be left out if you have only one open. Corrections given
    here are kept with the song. A polish card needs --do and --instrument.
    """
    album = opened(folder)
    card = own_card(album, player_of(album, as_name), typed)
    request = OverdubRequest(directive_for(card, do, instrument, effect), take, track, bars)
    key, tempo, meter, chords = (
        corrections.key,
        corrections.tempo,
        corrections.meter,
        corrections.chart,
    )
    given = Facts(
        key=str(key) if key else None,
        tempo=f"{tempo:g}" if tempo else None,
        meter=str(meter) if meter else None,
        chords=chart_text(chords) if chords else None,
        melody=melody,
        start=None if start is None else f"{start:g}",
    )
    song = album.song(card.song)
    midi = album.midi_demo(song)
    if midi and (melody is not None or start is not None):
        raise click.UsageError("--melody and --start describe a recording, but this demo is MIDI.")
    about = known(album, card.song)
    facts = given if midi or about.found else asked_facts(album, card.player, about.song, given)
    done = make_sketch(album, card, request, facts, corrections)
    warn(*done.notices)
    say(*done.news)
    if play and done.mix:
        from companion.terminal.album.playing import play_mix

        play_mix(done.mix)
    elif play:
        from companion.terminal.playback.play import play_song

        performance = replace(done.performance, title=song.title)
        play_song(performance, done.whole.with_suffix(".wav"))

"""`companion album sketch`."""

from dataclasses import replace
from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of
from companion.cli.demo_options import demo_options
from companion.cli.overdub_options import BARS, TAKE, TRACK, directive_options, recording_options
from companion.games.album.cards import own_card
from companion.games.album.entries import SongFacts
from companion.games.album.folder import editing
from companion.games.album.secrets import kept_from
from companion.games.album.sketch_files import PART, SONG, save_sketch
from companion.games.album.sketching import sketch_card
from companion.games.album.songs import MIDI_SUFFIXES, Facts, Song
from companion.games.album.state import Card
from companion.games.album.table import summary
from companion.songs.overdubs.layers import Layers
from companion.songs.overdubs.options import Bars, lead_sheet
from companion.songs.overdubs.request import OverdubRequest, demo_of, part_only
from companion.songs.song_flags import parse_tempo
from companion.storage.outputs import file_name
from companion.terminal import say, warn
from companion.terminal.album.sketch_questions import asked_facts
from companion.wording import listed
from generators.music.chart import Chart, chart_text, parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.typed_text import printable
from generators.overdub.directive import Directive, Do, Effect, Instrument
from midi_out.smf.read import read_midi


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
    bars: Bars | None,
    track: str | None,
    key: Key | None,
    chords: Chart | None,
    melody_track: str | None,
    tempo: float | None,
    meter: Meter | None,
    melody: str | None,
    start: float | None,
    do: Do | None,
    instrument: Instrument | None,
    effect: tuple[Effect, ...] | None,
) -> None:
    """Hear a CARD as a part on its song, with the additions that you may hear.

    CARD is its number or its song, and may be left out if you have only one open. A key, tempo,
    meter or chords given here are kept with the song. A polish card needs --do and --instrument.
    """
    album = opened(folder)
    card = own_card(album, player_of(album, as_name), typed)
    request = OverdubRequest(_directive(card, do, instrument, effect), take, track, bars)
    given = Facts(
        key=str(key) if key else None,
        tempo=f"{tempo:g}" if tempo else None,
        meter=str(meter) if meter else None,
        chords=chart_text(chords) if chords else None,
    )
    song = album.song(card.song)
    midi = next((p for p in song.demos(album.folder) if p.suffix.lower() in MIDI_SUFFIXES), None)
    if midi and (melody is not None or start is not None):
        raise click.UsageError("--melody and --start describe a recording, but this demo is MIDI.")
    facts = given if midi else asked_facts(album, song, given)
    layers = _demo(song.knowing(facts), midi, melody, melody_track)
    done = sketch_card(album, card, layers, request)
    if song.knowing(facts) != song:
        with editing(folder) as current:
            current.enter(card.player, SongFacts(song.id, facts))
        say("Kept with the song. 'companion album song' changes them.")
    whole = save_sketch(album, card, take, SONG, done.layers.content)
    part = save_sketch(album, card, take, PART, part_only(layers.demo, done.made, start or 0))
    lines = [f"{card.id}, on {song.title}: {summary(request.directive)}", done.made.sentence]
    lines += done.made.notices
    lines += [f"Also in it: {listed(list(done.under))}."] if done.under else []
    lines += [f"With the {'demo' if midi else 'chords'}: {whole}", f"The part alone: {part}"]
    if others := kept_from(album, card):
        lines.append(f"This card is still secret from {listed(others)}, so do not play it to them.")
    for line in lines:
        say(printable(line))
    if play:
        from companion.playback.listening import play_song

        performance = replace(done.layers.file.performance, title=song.title)
        play_song(performance, Path(f"{file_name(f'{song.title} {card.id}')}.wav"))


def _directive(
    card: Card, do: Do | None, instrument: Instrument | None, effects: tuple[Effect, ...] | None
) -> Directive:
    if own := card.directive:
        return Directive(do or own.do, instrument or own.instrument, effects or own.effects)
    if not (do and instrument):
        raise CompanionError(
            f"{card.id} is a polish, so the part is yours to choose. "
            "Add such as: --do counterpoint --instrument strings --effect lagged."
        )
    return Directive(do, instrument, effects or (Effect.CLEAN,))


def _demo(song: Song, midi: Path | None, melody: str | None, melody_track: str | None) -> Layers:
    key = Key.parse(song.key) if song.key else None
    chart = parse_chart(song.chords) if song.chords else None
    if midi:
        file = read_midi(midi)
        for warning in file.warnings:
            warn(printable(f"In {midi}, {warning}."))
        return Layers.on(demo_of(file.performance, key, chart, melody_track), file)
    meter = Meter.parse(song.meter) if song.meter else None
    return Layers.on(lead_sheet(key, parse_tempo(song.tempo), meter, chart, melody).demo())

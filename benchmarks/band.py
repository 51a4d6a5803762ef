"""The CPU time that the band takes for one live bar, and for a long song after an edit.

    python benchmarks/band.py

Each style plays a chorus with all its players, a harmony and a new chord on every second beat.
A bar's time includes its MIDI messages. Exits with status 1 if a target is missed.
"""

import sys
from dataclasses import replace
from statistics import median
from time import process_time

from generators.arrange.assemble import assemble
from generators.arrange.band import Band
from generators.arrange.live import Live, Soloist
from generators.music.chart import chord_changes, parse_chart
from generators.music.directions import Directions, HarmonySide
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import SectionKind
from generators.music.song import Song, SongSection
from generators.music.typed_melody import read_melody
from generators.perform.tracks import perform_bar
from generators.styles.reader import built_in_names

TEMPO, PASSES, SECTIONS = 200, 4, 100
MOST_OF_A_BAR, MOST_OF_THE_WHOLE = 0.01, 0.35
CHART = "Cmaj7 A7 | Dm7 G7 | Em7 Eb7 | Dm9 Db7 | C6 C7 | Fmaj7 Fm6 | Em7 A7 | Dm7 G13"
TUNE = "[E4q G4e A4e~ A4h] | F4h D4h | G4q B4q G4h | A4h r | [E4q G4e A4e~ A4h] | C5w | B4h A4h | r"


def song_of(style: str, sections: int) -> Song:
    meters = (Meter(),) * 8
    chorus = SongSection(
        SectionKind.CHORUS,
        1,
        meters,
        chord_changes(parse_chart(CHART), meters),
        read_melody(TUNE, Meter()).melody,
        directions=Directions(energy=5, harmony=HarmonySide.BOTH),
    )
    form = tuple(replace(chorus, number=number + 1) for number in range(sections))
    return Song("Benchmark", Key.parse("C"), TEMPO, Meter(), style, form)


def bar_shares(style: str) -> list[float]:
    """Time each bar of a few passes, as a share of its own length."""
    song = song_of(style, 2)
    score, band, played, shares = assemble(song), Band(song), None, []
    for number in range(1, PASSES + 1):
        for bar in range(len(score.bars)):
            live = Live(number, 1, list(Soloist)[bar % len(Soloist)], range(60, 80))
            start = process_time()
            played = band.play(bar, live, played)
            perform_bar(score, played.notes)
            shares.append((process_time() - start) / (4 * 60 / TEMPO))
    return shares


def edit_share() -> float:
    """Time arranging a song after an edit to one section, as a share of arranging all of it."""
    song = song_of("pop", SECTIONS)
    quieter = replace(song.sections[1], directions=Directions(energy=2))
    edited = replace(song, sections=(song.sections[0], quieter, *song.sections[2:]))
    seconds = []
    for version in (song, edited):
        start = process_time()
        assemble(version)
        seconds.append(process_time() - start)
    return seconds[1] / seconds[0]


def main() -> int:
    shares = sorted(share for style in built_in_names() for share in bar_shares(style))
    nearly_all = shares[len(shares) * 99 // 100]
    print(
        f"A bar at {TEMPO} bpm takes {median(shares):.2%} of its length (median), {nearly_all:.2%} "
        f"at the 99th percentile and {shares[-1]:.2%} at most. Target: {MOST_OF_A_BAR:.0%}."
    )
    again = edit_share()
    print(f"After an edit, {SECTIONS} sections take {again:.0%} of the time that they first took.")
    return int(nearly_all > MOST_OF_A_BAR or again > MOST_OF_THE_WHOLE)


if __name__ == "__main__":
    sys.exit(main())

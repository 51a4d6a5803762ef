"""How well tunes are fitted to words, and how long fitting a line takes beside other edits.

    python benchmarks/words.py [SONGS]

Each song is a random game, in each style and meter in turn, with lines drawn from words_lines.txt.
Half are written words first, and half are kept and then fitted. No cost in the fitter was chosen
on these lines or games. Exits with status 1 if a target is missed.
"""

import random
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median

import pronouncing

from companion.editor import edited
from companion.sources import GameSource
from companion.storage.records import Record
from generators.harmony.fit import can_hold
from generators.music.chords import chord_at
from generators.music.meter import EIGHTH, HALF, METERS, QUARTER, Meter
from generators.music.score import Note, SectionKind
from generators.music.song import Song, SongSection
from generators.songwriting.lyrics import lyric_lines, underlay
from generators.songwriting.pickups import as_sung
from generators.styles.reader import built_in_names

SONGS, FIRST_GAME = 108, 6000
LEAST_SHARE, MOST_OF_ANOTHER_EDIT = 0.85, 2.0
SUNG = {"verse-1": 4, "verse-2": 4, "chorus": 4, "bridge": 3}
"""The lines that each section gets."""


def opened(text: str) -> GameSource:
    return GameSource(Record.parse(Path("song.txt"), text))


def game(number: int) -> str:
    chance, styles = random.Random(number), built_in_names()
    hook = " ".join(f"{chance.randint(1, 5)}{chance.choice('whqqee')}" for _ in range(8))
    themes = " ".join(chance.choices("HDCS", k=5))
    style, meter = chance.choice(styles), METERS[number % len(METERS)]
    return f"game: notebook\nhook: {hook}\nthemes: {themes}\nstyle: {style}\nmeter: {meter}\n"


def songs(number: int, lines: Sequence[str]) -> tuple[Song, Song]:
    """A song with its words laid under the tune as it was composed, and the same song fitted."""
    chance = random.Random(-number)
    words = "".join(
        f"{name}-lyrics: {line}\n" for name, n in SUNG.items() for line in chance.sample(lines, n)
    )
    bare = opened(game(number))
    laid = opened(bare.holding(bare.written).record.text + "\n" + words)
    fitted = opened(game(number) + words) if number % 2 else edited(laid, "fit_words")
    return laid.written, fitted.written


def strength(note: Note, meter: Meter) -> int:
    """Rank a note's place in the bar. One held over the next beat counts as that beat."""
    tick, early = note.start, -note.start % meter.pulse_ticks()
    if early <= EIGHTH and note.length > early:
        tick += early
    tick %= meter.ticks()
    tests = (tick % EIGHTH, tick % meter.pulse_ticks(), tick not in meter.strong_beats(), tick)
    return sum(not test for test in tests)


def stresses(song: Song) -> Iterator[bool]:
    """For each two-syllable word with one stress, whether that is on the stronger place."""
    for section in {(s.kind, s.lyrics): s for s in song.sections}.values():
        notes, word = {note.start: note for note in section.notes}, []
        for syllable in underlay(section).syllables:
            word.append(syllable)
            if syllable.word_goes_on:
                continue
            text = "".join(sung.text for sung in word).strip(",.?!")
            patterns = map(pronouncing.stresses, pronouncing.phones_for_word(text))
            stressed = {pattern.find("1") for pattern in patterns if len(pattern) == 2}
            if len(word) == 2 and stressed in ({0}, {1}):
                first, second = (strength(notes[sung.start], song.meter) for sung in word)
                yield first > second if stressed == {0} else second > first
            word = []


def faults(laid: Song, fitted: Song) -> Iterator[str]:
    """Name each rule of a singable song that the fitted one breaks, and the other does not."""
    if as_sung(fitted) != fitted:
        yield "a pickup cuts a section short"
    if len({s.melody for s in fitted.of_kind(SectionKind.CHORUS)}) > 1:
        yield "a chorus returns changed"
    for old, new in zip(laid.sections, fitted.sections, strict=True):
        if any(line.is_misfit for line in lyric_lines(new)):
            yield "a syllable has no note"
        if _hooks(old) != _hooks(new)[: len(_hooks(old))] or set(_hooks(new)) - set(_hooks(old)):
            yield "the hook is changed"
        yield from set(_unsingable(new)) - set(_unsingable(old))
    if _chorus_is_higher(laid) and not _chorus_is_higher(fitted):
        yield "the chorus is not above the verse"


def _hooks(section: SongSection) -> list[tuple[Note, ...]]:
    assert section.melody
    bar = section.meters[0].ticks()
    statements = section.melody.statements
    return [tuple(n.later(-(notes[0].start // bar) * bar) for n in notes) for notes in statements]


def _chorus_is_higher(song: Song) -> bool:
    def height(section: SongSection) -> float:
        return sum(note.pitch.midi for note in section.notes) / len(section.notes)

    chorus = height(song.of_kind(SectionKind.CHORUS)[0])
    return all(chorus > height(verse) for verse in song.of_kind(SectionKind.VERSE))


def _unsingable(section: SongSection) -> Iterator[str]:
    notes, changes = section.notes, section.chords or ()
    midis = [note.pitch.midi for note in notes] or [0]
    if max(midis) - min(midis) > 19:
        yield "wider than a twelfth"
    since = notes[0].start if notes else 0
    for note, after in pairwise(notes):
        if after.start < note.end or note.length < 1:
            yield "two notes at once"
        since = after.start if after.start - note.end >= EIGHTH else since
        if after.end - since > 4 * max(section.meters[0].ticks(), 4 * QUARTER) + HALF:
            yield "no breath"
    for note in (note for note in notes if note.length >= HALF):
        under = [chord_at(changes, note.start)]
        under += [change.chord for change in changes if note.start < change.tick < note.end]
        if not all(can_hold(chord, note.pitch.midi) for chord in under if chord):
            yield "a long note does not suit its chord"


def edit_seconds(number: int, lines: Sequence[str]) -> dict[str, float]:
    """The CPU time of some edits of one song, each with the band's new score, as in the app."""
    source = opened(game(number))
    source = edited(source, "set_line", section="verse-1", line=0, words=lines[number % len(lines)])
    source.score()  # the band remembers the sections that an edit leaves alone
    edits: dict[str, dict[str, object]] = {
        "fit_words": {"line": 0},
        "set_line": {"line": 1, "words": lines[0]},
        "remove_note": {"index": 1},
        "set_bar_chords": {"bar": 1, "chords": "IV"},
    }
    seconds = {}
    for name, arguments in edits.items():
        start = time.process_time()
        after = edited(source, name, section="verse-1", **arguments)
        after.score()
        seconds[name] = time.process_time() - start
    return seconds


def main(count: int) -> int:
    lines = Path(__file__).with_name("words_lines.txt").read_text("utf-8").splitlines()
    before: list[bool] = []
    after: list[bool] = []
    broken: Counter[str] = Counter()
    for number in range(FIRST_GAME, FIRST_GAME + count):
        laid, fitted = songs(number, lines)
        before += stresses(laid)
        after += stresses(fitted)
        broken.update(set(faults(laid, fitted)))
    share = sum(after) / len(after)
    print(f"{count} songs, {len(after)} two-syllable words, stress on the stronger place:")
    print(f"  laid under the tune {sum(before) / len(before):.1%}, fitted {share:.1%}")
    print("Songs that break a rule:", dict(broken) or "none")
    times = [edit_seconds(FIRST_GAME + number, lines) for number in range(18)]
    medians = {name: median(each[name] for each in times) for name in times[0]}
    print(", ".join(f"{name} {1000 * seconds:.0f} ms" for name, seconds in medians.items()))
    ratio = medians.pop("fit_words") / min(medians.values())
    print(f"Fitting a line takes {ratio:.2f} times the quickest of the others.")
    return int(share < LEAST_SHARE or bool(broken) or ratio > MOST_OF_ANOTHER_EDIT)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else SONGS))

"""The review of a recorded take, from its file and in words, for every front end."""

from pathlib import Path

from companion.storage.midi_files import read_midi
from companion.wording import counted, listed
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.times import clock_time
from generators.review.review import Remark, Review, review
from midi_out.smf.read import MidiFile

_ON_THE_BEAT_MS = 10
_MOST_BARS_LISTED = 12


class NoTakeError(CompanionError):
    """The file can be read, but holds nothing to review."""


def review_file(path: Path) -> Review:
    """Review the newest take in a MIDI file. Nothing but the file is read."""
    return review_midi(path, read_midi(path))


def review_midi(path: Path, file: MidiFile) -> Review:
    """Review a file that has been read. `path` names it in an error."""
    try:
        return review(file.performance, file.hook)
    except CompanionError as error:
        raise NoTakeError(
            f"There is nothing to review in {path}: {error}. "
            "Play along with a song, with ‹input› and ‹record›."
        ) from None


def review_lines(found: Review) -> list[str]:
    """Give a teacher's words, a remark to a line, each with where to hear it."""
    performance = found.take.solo.performance

    def line(remark: Remark) -> str:
        return f"  {remark.text} ({place_words(performance, remark)})"

    return ["What went well", *map(line, found.went_well), "To work on", line(found.work_on)]


def place_words(performance: Performance, remark: Remark) -> str:
    """Say where a remark can be heard: "bars 5-8, at 0:09"."""
    seconds = performance.seconds_at(performance.bars[remark.bars.start].start)
    return f"{remark.where}, at {clock_time(int(seconds))}"


def figure_words(found: Review) -> dict[str, str]:
    """Give the figures in words, each under its heading."""
    take = found.take
    return {
        "Notes": str(take.solo.struck),
        "In the scale": f"{take.in_scale:.0%}",
        "Chord tones": f"{take.chord_tones:.0%}",
        "Timing": _timing_words(take.late_ms),
        "Hook": _quote_words(found),
    }


def _timing_words(late_ms: int) -> str:
    if abs(late_ms) <= _ON_THE_BEAT_MS:
        return "with the band"
    return f"{abs(late_ms)} ms {'behind' if late_ms > 0 else 'ahead'}"


def _quote_words(found: Review) -> str:
    bars = found.hook_quotes
    if not bars:
        return "not quoted" if found.take.has_hook else "none in this file"
    if len(bars) > _MOST_BARS_LISTED:
        return f"in {counted(len(bars), 'bar')}"
    return f"in {'bars' if bars[1:] else 'bar'} {listed(map(str, bars))}"

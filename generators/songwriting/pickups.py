"""Where two sections meet: a pickup belongs to the one that it leads into."""

from dataclasses import replace

from generators.music.song import Song, SongSection


def as_sung(song: Song) -> Song:
    """Give the song with each section's melody cut short where the next one's pickup starts.

    Only a composed pickup gives way, to notes of the writer's that start during it.
    """
    sections = list(song.sections)
    for index in range(1, len(sections)):
        before, after = sections[index - 1 : index + 1]
        if not (before.melody and before.notes and after.melody and pickup_ticks(after)):
            continue
        last = before.notes[-1].later(-before.length)
        is_typed = before.own.typed_bars == before.bars and not after.own.typed_bars
        if is_typed and last.start >= -pickup_ticks(after):
            melody = after.melody.since(last.end)
            sections[index] = replace(after, melody=melody)
        else:
            melody = before.melody.until(before.length - pickup_ticks(after))
            sections[index - 1] = replace(before, melody=melody)
    return replace(song, sections=tuple(sections))


def lead_in(song: Song) -> int:
    """Count the ticks before the first section that its pickup needs: a whole bar, or none."""
    first = song.sections[0]
    return first.meters[0].ticks() if pickup_ticks(first) else 0


def pickup_ticks(section: SongSection) -> int:
    """Count the ticks by which a section's melody starts before its first bar."""
    return max(0, -section.notes[0].start) if section.notes else 0

"""What the game decides for the whole song: its style, key and tempo. The chorus suit leads."""

from generators.compose.brief import SongBrief
from generators.music.pitch import Key, Mode, NoteName
from generators.music.score import SectionKind
from generators.music.song import Mood, Theme, theme_box
from generators.seeds import Seed
from generators.styles.reader import built_in_moods, built_in_names
from generators.styles.style import Style

FIRST_LINES = 4
"""So many of the hook's notes, by their lines and not their lengths, have a say."""
BOXES = 5
VERSE_1, VERSE_2, CHORUS, BRIDGE, OUTRO = range(BOXES)

_MODES = {
    Mood.LOVE: (Mode.MAJOR,),
    Mood.GOOD_TIMES: (Mode.MAJOR, Mode.MAJOR, Mode.MIXOLYDIAN),
    Mood.DEFIANCE: (Mode.MINOR, Mode.MINOR, Mode.DORIAN, Mode.MIXOLYDIAN),
    Mood.LOSS: (Mode.MINOR, Mode.MINOR, Mode.MINOR, Mode.DORIAN),
}
# Where in its style's range of tempos a mood sits, from 0 to 1.
_PACE = {Mood.LOSS: 0.2, Mood.LOVE: 0.4, Mood.DEFIANCE: 0.7, Mood.GOOD_TIMES: 0.8}
_PACE_SPREAD = 0.4
_EASY_SIGNATURES = range(-3, 5)


def theme(brief: SongBrief, box: int) -> Theme:
    """An empty box goes on with the last theme that was chosen."""
    if not brief.themes:
        return Theme(Mood.GOOD_TIMES, "anything you like")
    return brief.themes[min(box, len(brief.themes) - 1)]


def section_theme(brief: SongBrief, kind: SectionKind, number: int) -> Theme | None:
    """What a section is about, if it is sung. Later verses go on with the second."""
    box = theme_box(kind, number)
    return None if box is None else theme(brief, box)


def song_seed(brief: SongBrief) -> Seed:
    """From the hook's first lines and the chorus alone, so that a late move keeps the song."""
    lines = "".join(str(note.line) for note in brief.hook[:FIRST_LINES])
    return Seed(lines) / theme(brief, CHORUS).mood.name


def style_name(brief: SongBrief) -> str:
    mood = theme(brief, CHORUS).mood
    names = sorted(built_in_names(), key=lambda name: (song_seed(brief) / name).fraction)
    return next(name for name in names if mood in built_in_moods(name))


def mode(brief: SongBrief) -> Mode:
    return (song_seed(brief) / "mode").pick(_MODES[theme(brief, CHORUS).mood])


def key(brief: SongBrief, mode: Mode) -> Key:
    """An easy key in this mode."""
    return Key(NoteName((song_seed(brief) / "key").pick(_EASY_SIGNATURES) + mode.value), mode)


def tempo(brief: SongBrief, style: Style) -> int:
    spread = ((song_seed(brief) / "tempo").fraction - 0.5) * _PACE_SPREAD
    pace = _PACE[theme(brief, CHORUS).mood] + spread
    return style.tempos[round(pace * (len(style.tempos) - 1))]

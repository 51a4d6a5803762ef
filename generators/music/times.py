"""Times in minutes and seconds, as people read and type them."""

import re

from generators.music.errors import CompanionError

_LATEST_START_SECONDS = 3600


def clock_time(seconds: float) -> str:
    """Spell seconds, to the nearest, as a player shows them: 3:07."""
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def exact_time(seconds: float) -> str:
    """Spell seconds to the thousandth, as they may be typed.

    >>> exact_time(62.5), exact_time(-1.25), exact_time(60)
    ('1:02.5', '-0:01.25', '1:00')
    """
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    sign = "-" if round(seconds, 3) < 0 else ""
    return f"{sign}{minutes:.0f}:{rest:06.3f}".rstrip("0").rstrip(".")


def read_seconds(text: str) -> float | None:
    """Read a time such as 0:07.3, 7.3 or -1.5, as seconds. None if it is no time."""
    typed = "".join(text.lower().translate(str.maketrans("：,−", ":.-")).split())
    match = re.fullmatch(
        r"([-+]?)(?:(\d{1,3}):(?=[0-5]?\d(?!\d)))?(\d{1,4}(?:\.\d{0,9})?|\.\d{1,9})s?", typed
    )
    if not match:
        return None
    seconds = 60 * int(match[2] or 0) + float(match[3])
    return -seconds if match[1] == "-" else seconds


def parse_start(text: str) -> float:
    """Read a time in a recording, such as 0:07.3 or 7.3, as seconds."""
    seconds = read_seconds(text)
    has_sign = text.lstrip().startswith(("+", "-", "−"))
    if seconds is None or has_sign or seconds > _LATEST_START_SECONDS:
        raise CompanionError(
            f"'{text}' is not a time in the recording. Write where bar 1 starts, like 0:07.3."
        )
    return seconds

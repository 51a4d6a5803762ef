"""The question after a song's last bar: keep the phrase that was played last?"""

from companion.playback.jam.jam import Jam
from companion.playback.jam.keep_that import Offer, offer_of
from companion.terminal import say, say_wrapped, warn
from companion.terminal.prompt_loop import read_line
from generators.music.errors import CompanionError
from generators.music.typed_text import printable


def ask_to_keep(jam: Jam) -> None:
    """Offer the last phrase of a song that ran to its end, unless it has been kept already."""
    transport, offer, taken = jam.transport, jam.offer or offer_of(jam.band), jam.takes.last_offer
    if offer is None or transport.position < transport.song.length:
        return
    if taken and taken.phrase == offer.phrase:
        return
    say("")
    say_wrapped(f"Keep {offer.summary} as:")
    say(*(f"  {number} {printable(place.name)}" for number, place in enumerate(offer.places, 1)))
    try:
        _keep_where_asked(offer)
    except (EOFError, KeyboardInterrupt):
        say("")


def _keep_where_asked(offer: Offer) -> None:
    numbers = [str(number) for number in range(1, len(offer.places) + 1)]
    while typed := read_line("A number, or Enter to let it go: ").strip():
        if typed not in numbers:
            warn(f"There is no place '{typed}' in that list.")
            continue
        try:
            say(printable(offer.keep(numbers.index(typed)).news))
        except CompanionError as error:
            warn(str(error))
        else:
            return

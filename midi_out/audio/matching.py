"""Finding where a take lies against the backing that can be heard in it.

Both sounds are whitened, so that the backing counts for as much between a voice's partials as the
voice does on them. Then they are cross-correlated a few seconds at a time, and the powers added, so
that a phone whose clock drifts still gives one peak.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from midi_out.audio.blocks import Block, in_blocks_of

Wave = NDArray[np.float32]

THINNING = 6
MATCH_RATE = 44100 // THINNING
"""Frames a second. A phone's speaker and codec keep little else, and the work is a sixth."""
_FRAME, _HOP = 512, 256
_LOWEST_BIN = 7
"""100 Hz. Below it are rumble and hum."""
_FLOOR = 1e-5
"""Of a bin's size. Anything softer is digital silence, which is not raised."""
_AUDIBLE = 70
"""The percentile of a backing's bins from which they count in full."""
_LINE_BINS, _MOST_LINE = 32, 2
"""In a long spectrum, a held pitch is 2 Hz wide. It may be so many times the usual size."""
_SEGMENT = 1 << 16
"""Nine seconds, in which a clock that is out by 50 in a million drifts half a millisecond."""
_BIN = 16
"""Lags that count as one: two milliseconds."""
_AROUND = round(0.25 * MATCH_RATE / _BIN)
_APART = round(0.1 * MATCH_RATE / _BIN)
"""Bins. A peak that is closer to a higher one is its echo from a wall."""
_LEAST_CONTRAST = 6.0
"""How many times the spread of the lags around it a peak must stand above them."""
_LEAST_POWER = 65.0
"""In squares of standard deviations, for one segment. Chance gives up to about 40, and more by
the square root of the number of segments."""
_AS_GOOD = 0.85
"""Of the best peak. Another place that reaches this fits the take as well."""
_MOST_PEAKS = 8


class Match(NamedTuple):
    start: float
    """The second of the backing at which the take begins."""
    power: float


def take_wave(blocks: Iterable[Block]) -> Wave:
    """Whiten a mono take. Where a pitch is louder than usual it is the voice, and counts less."""
    return _whitened(blocks, lambda sizes: np.median(sizes, axis=0) / sizes)


def backing_wave(blocks: Iterable[Block]) -> Wave:
    """Whiten a mono backing. What is soft in it will be lost in a take, and counts less."""
    return _whitened(blocks, lambda sizes: sizes / np.percentile(sizes, _AUDIBLE))


def _whitened(blocks: Iterable[Block], weigh: Callable[[Wave], Wave]) -> Wave:
    """Keep the phase of every pitch at every moment, and give it a weight of at most 1 as size."""
    window = np.sin(np.pi * (np.arange(_FRAME, dtype=np.float32) + 0.5) / _FRAME)
    held, tail, done = np.zeros(_HOP, np.float32), np.zeros(_HOP, np.float32), []
    for block in in_blocks_of(blocks, _SEGMENT):
        sound = np.concatenate((held, np.pad(block[0], (0, -block.shape[1] % _HOP))))
        spectra = np.fft.rfft(sliding_window_view(sound, _FRAME)[::_HOP] * window**2)
        sizes = np.abs(spectra) + np.float32(_FLOOR)
        weights = np.minimum(1, weigh(sizes))
        spectra *= weights / sizes / np.sqrt(np.mean(weights**2))
        spectra[:, :_LOWEST_BIN] = 0
        frames = np.fft.irfft(spectra).astype(np.float32) * window * np.float32(_FRAME**0.5)
        done.append((frames[:, :_HOP] + np.vstack((tail, frames[:-1, _HOP:]))).ravel())
        held, tail = sound[-_HOP:], frames[-1, _HOP:]
    return np.concatenate([*done, tail])[_HOP:]


def thinned(blocks: Iterable[Block]) -> Iterator[Block]:
    """Bring stereo blocks at 44.1 kHz down to mono at `MATCH_RATE`."""
    reach = 3
    offsets = np.arange(-reach * THINNING, reach * THINNING)
    taps = np.sinc(offsets / THINNING) * np.hanning(len(offsets) + 1)[:-1] / THINNING
    phases = taps.astype(np.float32).reshape(-1, THINNING)
    held = np.zeros((reach, THINNING), np.float32)
    for block in in_blocks_of(blocks, THINNING << 13):
        mono = np.pad(block.sum(axis=0), (0, -block.shape[1] % THINNING))
        rows = np.vstack((held, mono.reshape(-1, THINNING)))
        count = max(0, len(rows) - len(phases) + 1)
        yield np.sum([rows[n : n + count] @ phase for n, phase in enumerate(phases)], axis=0)[None]
        held = rows[count:]


def matches(take: Wave, backing: Wave, earliest: float, latest: float) -> list[Match]:
    """List the starts between two seconds at which a whitened take has a backing in it.

    The best is first, and any other fits about as well. There is none if it cannot be heard.
    """
    first = int(max(earliest * MATCH_RATE, -len(take)) // _SEGMENT) - 1
    last = int(min(latest * MATCH_RATE, len(backing)) // _SEGMENT) + 1
    powers = _powers(take, backing, range(first, last + 1))
    starts = (first * _SEGMENT + (np.arange(len(powers)) + 0.5) * _BIN) / MATCH_RATE
    # A peak on the border of two bins, or one that drifts, is shared between neighbours.
    powers = np.convolve(powers, [0.5, 1, 0.5], "same") / 1.5
    open_ = np.where((starts >= earliest) & (starts <= latest), powers, 0)
    found, spreads = [], {}
    for _ in range(_MOST_PEAKS):
        at = int(open_.argmax())
        if not open_[at]:
            break
        usual, high = np.percentile(powers[max(0, at - _AROUND) : at + _AROUND], [40, 80])
        found.append(Match(round(float(starts[at]), 3), float(powers[at] - usual)))
        spreads[found[-1]] = high - usual
        open_[max(0, at - _APART) : at + _APART] = 0
    found.sort(key=lambda match: -match.power)
    least = _LEAST_POWER * max(1, min(len(take), len(backing)) / _SEGMENT) ** 0.5
    if not found or found[0].power < max(least, _LEAST_CONTRAST * spreads[found[0]]):
        return []
    return [match for match in found if match.power >= _AS_GOOD * found[0].power]


def _without_lines(spectrum: NDArray[np.complexfloating]) -> NDArray[np.complexfloating]:
    """Turn down the pitches that are held, which match any lag, and any instrument in tune."""
    bands = spectrum[:-1].reshape(-1, _LINE_BINS)
    sizes = np.sqrt(np.mean(np.abs(bands) ** 2, axis=1, keepdims=True)) + _FLOOR
    kept = np.minimum(sizes, _MOST_LINE * np.median(sizes))
    evened = bands * (kept / sizes * np.sqrt(np.mean(sizes**2) / np.mean(kept**2)))
    return np.append(evened, spectrum[-1:])


def _powers(take: Wave, backing: Wave, shifts: range) -> NDArray[np.float32]:
    """Add up the squared correlation of each segment of the take, for lags of so many segments."""
    size = 2 * _SEGMENT
    padded = np.pad(backing, (_SEGMENT, 0))
    windows = {
        first // _SEGMENT - 1: _without_lines(np.fft.rfft(padded[first : first + size], size))
        for first in range(0, len(padded), _SEGMENT)
    }
    powers = np.zeros((len(shifts), _SEGMENT // _BIN), np.float32)
    for index, first in enumerate(range(0, len(take), _SEGMENT)):
        met = [(row, index + shift) for row, shift in enumerate(shifts) if index + shift in windows]
        if not met:
            continue
        segment = np.fft.rfft(take[first : first + _SEGMENT], size).conj()
        for row, window in met:
            likeness = np.fft.irfft(segment * windows[window])[:_SEGMENT]
            squares = likeness * likeness
            while len(squares) > powers.shape[1]:
                squares = np.maximum(squares[::2], squares[1::2])
            powers[row] += squares
    return powers.ravel() / np.float32(min(_SEGMENT, len(take)))

"""A controller's value through time. It slides to each new setting, since a jump would click."""

from itertools import pairwise

import numpy as np

from midi_out.synth import RATE
from midi_out.synth.waves import Samples

SLIDE = 256
"""Frames: about 6 ms."""


class Glide:
    def __init__(self, value: float) -> None:
        self._corners = [(-RATE, value)]

    def set(self, frame: int, value: float) -> None:
        """Frames must not go backwards."""
        last_frame, reached = self._corners[-1]
        if value == reached:
            return
        if last_frame > frame:
            self._corners.pop()
            before, was = self._corners[-1]
            reached = was + (reached - was) * (frame - before) / (last_frame - before)
        self._corners += [(frame, reached), (frame + SLIDE, value)]

    def arrive(self, frame: int) -> None:
        """Cut a slide short. In silence there is nothing to click."""
        last_frame, value = self._corners[-1]
        if last_frame > frame:
            self._corners[-1] = (frame, value)

    def over(self, now: int, count: int) -> Samples | float:
        """The values in a block, or one number if it holds still. The past is forgotten."""
        corners = self._corners
        if corners[-1][0] <= now:
            del corners[:-1]
            return corners[0][1]
        values = np.full(count, corners[-1][1], np.float32)
        for (begin, low), (end, high) in pairwise(corners):
            first, stop = max(begin, now), min(end, now + count)
            if first < stop and low == high:
                values[first - now : stop - now] = low
            elif first < stop:
                steps = np.arange(first - begin, stop - begin, dtype=np.float32)
                values[first - now : stop - now] = low + steps * ((high - low) / (end - begin))
        del corners[:-2]
        return values


def is_zero(values: Samples | float) -> bool:
    return not isinstance(values, np.ndarray) and values == 0

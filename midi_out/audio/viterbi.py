"""The best run of states through frames of scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def best_path(gains: NDArray[Any], moves: NDArray[Any]) -> NDArray[np.intp]:
    """Return a state for each row of `gains`. `moves[to, before]` scores each step between two."""
    scores, trail = gains[0], []
    for gain in gains[1:]:
        ways = scores + moves
        trail.append(ways.argmax(1))
        scores = ways.max(1) + gain
    path = [int(scores.argmax())]
    for came_from in reversed(trail):
        path.append(int(came_from[path[-1]]))
    return np.array(path[::-1], np.intp)

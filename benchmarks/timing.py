"""Time and peak memory of a whole process, start-up included, as a user would meet it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

COMPANION: Command = (sys.executable, "-m", "companion")


@dataclass(frozen=True)
class Cost:
    seconds: float
    """By the wall clock."""
    cpu_seconds: float
    """Of all its threads and children; not a number on Windows."""
    megabytes: float
    """Resident at the peak; not a number on Windows. Linux counts from what the caller holds,
    so import nothing big before measuring."""

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s ({self.cpu_seconds:5.2f} s of CPU) {self.megabytes:4.0f} MB"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cost_of(command: Command, typed: str = "") -> Cost:
    """Run it once, with `typed` as its input. If it fails, the benchmark ends with its output."""
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as keys:
        keys.write(typed.encode())
        keys.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=keys, stdout=log, stderr=log) as process:
            cpu_seconds, megabytes = _wait_for_usage(process)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            sys.exit(
                f"{' '.join(map(str, command))} failed:\n{log.read().decode(errors='replace')}"
            )
    return Cost(seconds, cpu_seconds, megabytes)


def best_costs(*commands: Command, rounds: int = 3) -> list[Cost]:
    """Each command's quickest run. They take turns, so that a busy spell slows them alike."""
    runs = [[cost_of(command) for command in commands] for _ in range(rounds)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*runs, strict=True)]


def _wait_for_usage(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    if sys.platform == "win32":
        process.wait()
        return float("nan"), float("nan")
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return usage.ru_utime + usage.ru_stime, megabytes

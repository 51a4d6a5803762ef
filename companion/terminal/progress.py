"""A progress bar for long work, on standard error, if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from companion.terminal import console


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Give a function that is told 0 to 1. The bar comes with its first call, and then goes."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.progress import Progress

    bar = Progress(console=console(stderr=True), transient=True)
    task = bar.add_task(label, total=1)
    with ExitStack() as shown:

        def tell(done: float) -> None:
            if not bar.live.is_started:
                shown.enter_context(bar)
            bar.update(task, completed=done)

        yield tell

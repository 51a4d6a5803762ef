"""Starting a process that works beside the music, in the same way on every system."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path


def own_python(*arguments: str) -> list[str]:
    """This interpreter, which is not to import whatever lies in the current folder."""
    return [sys.executable, "-P", *arguments]


def own_import_path() -> dict[str, str]:
    """The variable that lets `own_python` find what this process finds."""
    folders = [*sys.path, str(Path(__file__).parents[1])]
    return {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


def start_apart(
    command: Sequence[str], variables: Mapping[str, str], *, stderr: int
) -> subprocess.Popen[bytes]:
    """With a pipe each way, and in a group of its own, which Ctrl-C does not reach."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={**os.environ, **variables},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )

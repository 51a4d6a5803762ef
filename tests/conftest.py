import contextlib
import signal
import subprocess
import sys
import tempfile

import pytest
from click.testing import CliRunner
from hypothesis import settings

from companion.cli import companion
from tests.web import chromium, visit, web  # noqa: F401  (fixtures)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

SLOWEST = ("tests/live/", "tests/companion/web/", "tests/generators/", "tests/companion/")
"""These start first, so that no worker is left alone with a long file at the end."""


def pytest_configure():
    """Under nohup or `&`, the commands that tests signal would inherit ignoring those signals.

    A handler that does nothing keeps this process as it was, and is not inherited.
    """
    for name in ("SIGHUP", "SIGINT"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes a whole file, so that what its tests share is made once.

    Only one JACK server may run at a time, so one worker takes all that need one.
    """
    items.sort(key=lambda item: [not item.nodeid.startswith(folder) for folder in SLOWEST])
    for item in items:
        if {"chromium", "desktop"}.intersection(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.browser)
        if not item.get_closest_marker("xdist_group"):
            file = item.nodeid.partition("::")[0]
            item.add_marker(pytest.mark.xdist_group("jack" if "tests/live/" in file else file))


@pytest.fixture(scope="session")
def settings_folders(tmp_path_factory):
    """Apart from the tests' own folders, which pytest lists whenever it numbers a new one."""
    return tmp_path_factory.mktemp("settings")


@pytest.fixture(autouse=True)
def own_settings_folder(settings_folders, monkeypatch):
    """No test reads or changes the settings of whoever runs it."""
    monkeypatch.setenv("COMPANION_HOME", tempfile.mkdtemp(dir=settings_folders))
    monkeypatch.setenv("COMPANION_SOUNDFONT", "none")  # or depends on what they have installed


@pytest.fixture
def run(tmp_path):
    """Run a command in the test's folder. `status` is the exit status to expect.

    It runs in this process, unless `own_process` or an option of `subprocess.run` is given.
    """

    def run(*args, typed="", status=0, cwd=tmp_path, own_process=False, **options):
        start = in_own_process if own_process or options else in_this_process
        done = start([str(arg) for arg in args], typed, cwd, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


def in_this_process(args, typed, cwd):
    with contextlib.chdir(cwd):
        result = CliRunner().invoke(
            companion, args, typed, catch_exceptions=False, prog_name="companion"
        )
    return subprocess.CompletedProcess(args, result.exit_code, result.stdout, result.stderr)


def in_own_process(args, typed, cwd, **options):
    return subprocess.run(
        [sys.executable, "-m", "companion", *args],
        input=typed, capture_output=True, encoding="utf-8", cwd=cwd, timeout=300, **options,
    )  # fmt: skip

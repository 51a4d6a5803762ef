import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_settings_folder(tmp_path_factory, monkeypatch):
    """No test reads or changes the settings of whoever runs it."""
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path_factory.mktemp("settings")))


@pytest.fixture
def run(tmp_path):
    """Run the real command in the test's folder. `status` is the exit status to expect."""

    def run(*args, typed="", status=0, cwd=tmp_path, **options):
        command = [sys.executable, "-m", "companion", *map(str, args)]
        done = subprocess.run(
            command, input=typed, capture_output=True, encoding="utf-8", cwd=cwd, timeout=300,
            **options,
        )  # fmt: skip
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run

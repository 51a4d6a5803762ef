import pytest
from click.testing import CliRunner

from companion.cli import companion


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """The command within this process, which is quicker than `run`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "songs.txt").write_text("".join(f"Song {n}\n" for n in range(1, 13)))

    def cli(line, *more, typed="", status=0):
        done = CliRunner().invoke(companion, [*line.split(), *more], typed, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return cli


@pytest.fixture
def begun(cli):
    """Real dice. Ana has Mimic / Throat / Lagged on song 1, and another card on song 2."""
    assert "20 to 25" in cli("album new a --players Ana,Ben --songs songs.txt --table")
    cli("album turn a --as ana", typed="1\n1 2\n1\n\n3\n\n" + "song 2\n4,5\n1\n\n1\n\n")

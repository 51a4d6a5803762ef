import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import verovio

from generators.music.errors import CompanionError
from midi_out.notation import toolkit

TUNE = "X:1\nK:C\nC D E F|\n"


def engraved():
    engraver = toolkit.new_toolkit()
    assert engraver.loadData(TUNE)
    return engraver.renderToSVG()


def test_any_thread_can_engrave():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(engraved).result().count('class="note"') == 4


def test_fonts_are_found_where_only_ascii_paths_open_as_on_windows(tmp_path, monkeypatch):
    (tmp_path / "José").symlink_to(toolkit.fonts_folder())
    monkeypatch.setattr(toolkit, "fonts_folder", lambda: tmp_path / "José")
    real = verovio.toolkit.setResourcePath
    monkeypatch.setattr(
        verovio.toolkit, "setResourcePath", lambda self, path: path.isascii() and real(self, path)
    )
    assert "<path" in engraved().partition("</defs>")[0]


def test_without_verovio_the_other_sheets_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "verovio", None)
    with pytest.raises(CompanionError, match="musicxml"):
        toolkit.new_toolkit()

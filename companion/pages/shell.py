"""What every page shares: its frame, its look, and the one way to put a user's words in it."""

import html
from importlib.resources import files

from generators.music.typed_text import printable

# A page is passed around by mail and chat, so it runs nothing, and loads only audio beside it.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; "
    "media-src 'self' file:"
)


def escape(text: object) -> str:
    """Any value as text that is safe in an element or a quoted attribute, on one line."""
    return html.escape(printable(str(text)))


def isolated(text: object) -> str:
    """A name or title within a sentence, which a right-to-left script would else reorder."""
    return f"<bdi>{escape(text)}</bdi>"


def stylesheet(name: str) -> str:
    """A CSS file of this package."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def page(title: str, body_html: str, extra_css: str = "") -> str:
    """A whole document. `title` is plain text; the body brings its own heading.

    The shared look covers h1 to h3, tables and lists, and the classes `masthead` (a header),
    `kicker` and `byline` (lines above and below its h1), `quiet`, `number` and `scrolls`.
    """
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<style>
{stylesheet("shell.css")}{extra_css}</style>
</head>
<body>
<main>
{body_html}
</main>
<footer>Made with Composition Companion</footer>
</body>
</html>
"""

"""Self-contained HTML pages, to read on a screen and to print."""

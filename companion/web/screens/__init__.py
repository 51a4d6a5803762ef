"""A module for each screen, with its template, style sheet and script under the same name."""

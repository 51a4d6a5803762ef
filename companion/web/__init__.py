"""The web app: a thin front end over the same sessions, songs and records as the terminal.

`site` is what is served, `guards` decides who comes in, and `screens/` holds a module for each
screen, written with `routing.Screen`. docs/web.md says how to add one.
"""

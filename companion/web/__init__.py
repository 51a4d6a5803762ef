"""The web app: a thin front end over the same sessions, songs and records as the terminal.

`site` is what is served, and `guards` decides who comes in.

A screen is a module in `screens/` and a row in `app.SCREENS`, with a template, a style sheet and a
script of the same name. `screens/notebook.py` is the example to follow, and these explain the rest:

- `routing`, `call`: state, actions, uploads and slow work, and who may call each
- `sound`, `events`, `transfers`: sound for the browser, live feeds, downloads
- `kept`: slow results that stay in memory from one request to the next
- `static/js/page.js`: acting and drawing, mostly through `data-` attributes
- `static/css/base.css`, `templates/parts.html`: colours, controls, cards, dice and notes
- `tests/web.py`: the `web` and `visit` fixtures
"""

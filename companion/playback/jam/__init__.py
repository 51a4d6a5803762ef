"""Playing a song and jamming over it, for any front end.

`plan.prepare` checks what was asked against the song, and a `JamSession` plays it. Meanwhile
its `Jam` offers `choices` and takes commands, and `view.view_of` gives all that a stand shows.
`live_band` listens to the player and decides each `live_bar`, and `lead_turn` makes up the lead's
answer in a trade. `keep_that` saves a phrase in the song.
"""

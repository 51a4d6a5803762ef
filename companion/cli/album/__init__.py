"""Each module here holds the `album` subcommand of its own name."""

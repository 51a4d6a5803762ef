"""The one kind of error that is meant for a user's eyes."""


class CompanionError(ValueError):
    """Something that the user can put right. The message names the cause and the way out."""

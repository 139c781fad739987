"""Errors that are shown to the user as they are."""


class InputError(ValueError):
    """A mistake in what the user gave. The message is complete: show it without a traceback."""

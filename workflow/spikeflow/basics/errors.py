"""Errors that are shown to the user as they are."""


class InputError(ValueError):
    """A mistake in what the user gave. The message is complete: show it without a traceback."""


class DamagedFile(InputError):
    """A stored result that cannot be trusted."""

    def __init__(self, path: object) -> None:
        super().__init__(f"{path} is damaged; run the workflow again to rebuild it")
        self.path = str(path)

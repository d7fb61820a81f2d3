"""The errors that the library raises on purpose."""


class FPCError(ValueError):
    """Bad input or a bad setting. The message names the cause and the fix."""


class Cancelled(Exception):
    """Work was stopped because nobody wants its result any more."""

"""The one kind of error whose text is meant for the user."""


class Refusal(Exception):
    """Something cannot be done; the message names the cause and, where there is one, the fix."""

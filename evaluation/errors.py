"""The one error that is meant for people to read."""


class InputError(ValueError):
    """Something that the user gave us is wrong. The message names the file, the place and the fix."""

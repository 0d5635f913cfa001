"""Failures that the user can act on."""


class Problem(Exception):
    """Its message names the cause and the way out, and is shown as it is, with no traceback.

    Each kind is a subclass beside the code that raises it, so tests check the kind and not the
    wording. A subclass takes the message as its only argument, to cross between processes.
    """

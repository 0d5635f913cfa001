"""Ctrl-C, a scheduler's time limit and a closed terminal all end a command in good order."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]

# Libraries swallow the KeyboardInterrupt in their callbacks, so it also cancels the command's job.
interrupted = threading.Event()
has_model = threading.Event()  # while it is set, one Ctrl-C only sets `stopping`
stopping = threading.Event()


class Interrupted(click.ClickException):
    pass


@contextmanager
def interruptible() -> Iterator[None]:
    received: list[signal.Signals] = []
    report = sys.unraisablehook

    def interrupt(number: int, _: object) -> None:
        if number == signal.SIGINT and has_model.is_set() and not stopping.is_set():
            stopping.set()
            return
        received.append(signal.Signals(number))
        interrupted.set()
        raise KeyboardInterrupt

    def unless_interrupted(error: Any) -> None:
        if not received:
            report(error)

    with ExitStack() as undo:
        for each in _SIGNALS:
            if signal.getsignal(each) is not signal.SIG_IGN:  # as under nohup
                undo.callback(signal.signal, each, signal.signal(each, interrupt))
        undo.callback(setattr, sys, "unraisablehook", report)
        undo.callback(interrupted.clear)
        undo.callback(stopping.clear)
        sys.unraisablehook = unless_interrupted
        try:
            yield
        except BaseException:  # others turn it into an error of their own
            if not received:
                raise
            cause = "Ctrl-C" if received[0] == signal.SIGINT else received[0].name
            raise Interrupted(f"Stopped by {cause}. No file is left half written.") from None
        if stopping.is_set():
            raise Interrupted("Stopped by Ctrl-C. These results come from the model so far.")

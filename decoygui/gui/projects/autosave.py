"""Keeping unsaved work where the next start finds it, should this window never close properly."""

import os
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from platformdirs import user_state_path
from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from decoygui.caches import cache_folder
from decoygui.gui.dialogs import ask
from decoygui.gui.job_queue import JobQueue
from decoygui.gui.request import Request, Status
from decoygui.jobs.job import Job
from decoygui.problems import Problem

if TYPE_CHECKING:
    from decoygui.gui.shell.window import MainWindow
    from decoygui.io.project.journal import Journal
    from decoygui.io.project.project import Project

_DELAY_MS = 2000
_Button = QMessageBox.StandardButton


def _recovery_folder() -> Path:
    """In the user's state folder or, if the home folder is read-only, with the cache."""
    usual = user_state_path("decoygui") / "recovery"
    with suppress(OSError):
        usual.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(Problem):
        return usual if os.access(usual, os.W_OK) else cache_folder() / "recovery"
    return usual  # and the first autosave says what is wrong with it


class _Claim:
    """A journal's folder. Its lock holds only as long as the process does."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)

    def last_written(self) -> float:
        """Zero if its first autosave never ended."""
        files = filter(Path.is_file, self.folder.glob("*"))
        return max((file.stat().st_mtime for file in files), default=0)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()


class Autosave(QObject):
    """Each window has a folder of its own, and never touches the project's file."""

    def __init__(self, window: "MainWindow", home: Path | None = None) -> None:
        super().__init__(window)
        self._window, self._projects = window, window.projects
        self._home = home or _recovery_folder()
        self._own = _Claim(self._home / uuid4().hex)
        self._recovered: list[_Claim] = []  # kept until this window's journal has their work
        self._journal: Journal | None = None
        self._is_begun = self._has_warned = False
        self.queue = JobQueue(None, self, listed=False)
        self.queue.ended.connect(self._warn)
        self._due = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._due.timeout.connect(self.write)
        state = window.bench.state
        for signal in (state.pools_changed, state.marks_changed, state.visible_changed):
            signal.connect(self._write_soon)
        self._projects.changed.connect(self.write)

    def _write_soon(self) -> None:
        if not self._due.isActive():
            self._due.start()

    def write(self) -> None:
        """Or clear the journal, if nothing is unsaved."""
        self._due.stop()
        for request in list(self.queue.requests):
            if request.status is Status.WAITING:
                self.queue.cancel(request)
        if not self._projects.unsaved.anything():
            if self._is_begun:
                self.queue.submit("", self._clear, lambda _: None)
            return
        snapshot, recovered, self._is_begun = self._projects.snapshot(), self._recovered[:], True

        def work(job: Job) -> None:
            from decoygui.io.project.journal import Journal
            from decoygui.workflows.projects import autosave

            if self._journal is None:
                self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._own.lock.tryLock(0)
                self._journal = Journal(self._own.folder)
            autosave(snapshot.project(), self._journal, job)
            for claim in recovered:
                claim.discard()

        self.queue.submit("", work, lambda _: None)

    def _clear(self, job: Job | None = None) -> None:
        self._journal = None
        self._own.discard()

    def _warn(self, request: Request) -> None:
        """Once for each run of failures."""
        if request.status is Status.DONE:
            self._has_warned = False
            self._window.banner.clear("autosave")
        elif request.status is Status.FAILED and not self._has_warned:
            self._has_warned = True
            text = f"Autosave failed, so save your work soon. {request.problem}"
            self._window.banner.say(text, "warning", "autosave")

    def close(self, keep: bool = False) -> None:
        """The work was saved or given up, unless there was no time to ask and it is to be kept."""
        self._due.stop()
        if keep:
            self.write()
            self.queue.wait()
        self.queue.close()
        if not keep:
            self._clear()
            for claim in self._recovered:
                claim.discard()

    def offer_recovery(self) -> bool:
        """Ask about what windows that died have left, the latest first. True if one is taken."""
        claims = [_Claim(folder) for folder in self._home.glob("*") if folder.is_dir()]
        left = [claim for claim in claims if claim.lock.tryLock(0)]  # each unlocks when dropped
        for claim in sorted(left, key=_Claim.last_written, reverse=True):
            answer = self._ask(claim) if claim.last_written() else _Button.Discard
            if answer == _Button.Open:
                self._recover(claim)
                return True
            if answer == _Button.Discard:
                claim.discard()
        return False

    def _ask(self, claim: _Claim) -> int:
        when = f"{datetime.fromtimestamp(claim.last_written()):%d %B at %H:%M}"
        text = f"decoygui did not close properly, and had unsaved work from {when}. Recover it?"
        words = {_Button.Open: "Recover", _Button.Cancel: "Later"}
        return ask(self._window, text, _Button.Open | _Button.Discard | _Button.Cancel, words)

    def _recover(self, claim: _Claim) -> None:
        def read(job: Job) -> "Project":
            from decoygui.workflows.projects import recover

            return recover(claim.folder, job)

        taken = lambda _: self._recovered.append(claim)  # noqa: E731
        self._projects.replace_with("Recovering your work", read, taken)

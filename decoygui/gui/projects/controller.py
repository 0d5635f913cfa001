"""New, Open, Save and Save As, and the question before unsaved work is dropped."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox

from decoygui.gui import inputs
from decoygui.gui.dialogs import ask
from decoygui.gui.files import ask_to_open, ask_to_save
from decoygui.gui.open_pool import OpenPool
from decoygui.gui.projects import restoring
from decoygui.gui.projects.snapshot import Snapshot
from decoygui.gui.projects.unsaved import Stamp, Unsaved
from decoygui.gui.request import Request, Status
from decoygui.io.project.opening import ENDING, Opening
from decoygui.jobs.job import Job
from decoygui.wording import counted

if TYPE_CHECKING:
    from decoygui.gui.shell.window import MainWindow
    from decoygui.io.project.project import Project

_KINDS = f"decoygui projects (*{ENDING})"
_Button = QMessageBox.StandardButton


class Projects(QObject):
    changed = Signal()  # a project was opened, saved or closed

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._bench, self._state = window, window.bench, window.bench.state
        self.unsaved = Unsaved(self._bench)
        self._base: Project | None = None  # the open project, without its pools
        self._last_save: Request | None = None
        self._bench.project_wanted.connect(self.open)
        self._bench.closing_wanted.connect(self.close_pool)
        self._state.pools_changed.connect(self._close_if_empty)

    @property
    def path(self) -> Path | None:
        return self._base.opening.path if self._base and self._base.opening else None

    @property
    def title(self) -> str:
        """For the title bar; empty until the project has a file."""
        return f"{self.path.name}{'*' * self.unsaved.anything()}" if self.path else ""

    def snapshot(self) -> Snapshot:
        return Snapshot(self._bench, self._base, self._window.workspace.view())

    def ask_to_open(self) -> None:
        if paths := ask_to_open(self._window, "Open a Project", _KINDS):
            self.open(paths)

    def open(self, paths: Sequence[Path]) -> None:
        """It takes the place of what is open, once it has been read."""

        def read(job: Job) -> "Project":
            from decoygui.workflows.load import load_all

            return load_all(paths, job=job)

        def opened(entries: list[OpenPool]) -> None:
            inputs.remember(self._bench, paths)
            if len(paths) == 1:
                self.unsaved.start_from({entry: Stamp.of(entry) for entry in entries})

        self.replace_with(f"Opening {inputs.short_name(paths)}", read, opened, paths)

    def replace_with(
        self,
        title: str,
        read: Callable[[Job], "Project"],
        opened: Callable[[list[OpenPool]], object],
        paths: Sequence[Path] = (),
    ) -> Request:
        """All of it counts as unsaved, unless `opened` says otherwise."""

        def work(job: Job) -> "tuple[Project, list[OpenPool]]":
            project = read(job)
            own = [project.opening.path] if project.opening else []
            return project, restoring.entries_of(project, paths or own)

        def done(answer: "tuple[Project, list[OpenPool]]") -> None:
            project, entries = answer
            if not self.may_drop(self._state.pools):
                return
            if self._last_save is not earlier_save:  # what was read may be out of date
                self._bench.close_pools(self._state.pools)
                self.replace_with(title, read, opened, paths)
                return
            self._bench.close_pools(self._state.pools)
            self._base = replace(project, pools=[], inputs={})
            self.unsaved.start_from({})
            opened(entries)
            restoring.show(self._bench, project, entries)
            self._window.workspace.show_view(project.views.get("panels", {}))
            self.changed.emit()

        self._finish_saving()
        earlier_save, command = self._last_save, ["inspect", *paths] if paths else []
        return self._bench.jobs.submit(title, work, done, topic="open", command=command)

    def save(self) -> Request | None:
        self._finish_saving()  # a first save may still be giving the project its file
        return self.save_to(self.path) if self.path else self.save_as()

    def save_as(self, records: str = "chosen") -> Request | None:
        name = self.path.stem if self.path else self._state.pools[0].pool.name
        path = ask_to_save(self._window, "Save the Project", name + ENDING, _KINDS)
        return self.save_to(path, records) if path else None

    def save_to(self, path: Path, records: str = "chosen") -> Request:
        self._finish_saving()
        snapshot, is_same = self.snapshot(), path.resolve() == self.path

        def work(job: Job) -> "Project":
            from decoygui.workflows.projects import save_project

            project = snapshot.project()
            opening = project.opening or Opening(Path())
            save_project(replace(project, opening=opening), path, records, job)
            moved = opening if is_same else Opening(path.resolve(), token=opening.token)
            return replace(project, pools=[], inputs={}, opening=moved)

        def done(base: "Project") -> None:
            self._base = base
            self.unsaved.start_from(snapshot.stamps)
            inputs.remember(self._bench, [path.absolute()])
            self.changed.emit()

        words = [*self._state.pools[0].command("rank"), "--records", records, "-o", path]
        self._last_save = self._bench.lookups.submit(
            f"Saving {path.name}", work, done, topic="save project", command=words, replaces=False
        )
        return self._last_save

    def _finish_saving(self) -> None:
        if self._last_save is not None and self._last_save.active:
            self._bench.lookups.wait()

    def close_pool(self) -> None:
        if (entry := self._state.current) and self.may_drop([entry]):
            self._bench.close_pools([entry])

    def close_all(self) -> None:
        if self.may_drop(self._state.pools):
            self._bench.close_pools(self._state.pools)

    def may_drop(self, entries: list[OpenPool]) -> bool:
        """Ask, if closing these pools would lose work."""
        self._finish_saving()
        if self.path and 0 < len(entries) < len(self._state.pools):
            text = (
                f"{entries[0].pool.name} leaves the project, with its flags, notes and trained "
                f"models. The next save takes it out of {self.path.name}."
            )
            return ask(self._window, text, _Button.Ok | _Button.Cancel) == _Button.Ok
        while changed := [entry for entry in entries if self.unsaved.has(entry)]:
            what = changed[0].pool.name if len(changed) == 1 else counted(len(changed), "pool")
            text = f"Your work on {what} is not saved in a project, and would be lost."
            answer = ask(self._window, text, _Button.Save | _Button.Discard | _Button.Cancel)
            if answer != _Button.Save:
                return answer == _Button.Discard
            # The same file would fail again, if it is full or another window has saved it.
            has_failed = self._last_save is not None and self._last_save.status is Status.FAILED
            request = self.save_as() if has_failed else self.save()
            self._finish_saving()
            if request is None or request.status is not Status.DONE:
                return False
        return True

    def _close_if_empty(self) -> None:
        if not self._state.pools:
            self._base = self._last_save = None
            self.unsaved.start_from(None)
            self.changed.emit()

"""Training a scorer, saving it, and ranking with it."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from decoygui.gui import analysis, exporting
from decoygui.gui.command_lines import options_for
from decoygui.gui.controls import Choice, allow
from decoygui.gui.files import ask_to_save
from decoygui.gui.form import SettingsForm
from decoygui.gui.request import Request
from decoygui.gui.scorers.natives import NativesButton, natives_options
from decoygui.gui.scorers.scores import score_columns
from decoygui.gui.scorers.stages import StagePlot
from decoygui.gui.scorers.target_panel import TargetPanel
from decoygui.gui.stacking import scrolling, side_by_side
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.scoring.learner import FitStep, Learner
from decoygui.scoring.trainable import TRAINABLE
from decoygui.settings import Settings
from decoygui.wording import counted

_NO_ENERGY = "These targets have no score to read as an energy. Import a table of scores first."
_ENDING = ".scorer"


@dataclass
class Fitted:
    scorer: Learner
    method: str
    summary: str
    path: Path | None = None


class FitPanel(TargetPanel):
    verb = "Fit"
    stoppable = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.method = Choice("What to train")
        self.method.offer(each.title for each in TRAINABLE.values())
        self.column = Choice("The column that the classifier reads as an energy")
        self.forms: dict[str, SettingsForm[Settings]] = {
            name: SettingsForm(each.settings()) for name, each in TRAINABLE.items()
        }
        self.natives = NativesButton()
        self.save = QPushButton("Save…")
        self.rank = QPushButton("Rank with It")
        self.plot = StagePlot()
        self.fitted: Fitted | None = None
        self.losses: dict[str, list[float]] = {}
        settings = scrolling(self.method, self.column, *self.forms.values(), self.natives)
        self.lay_out(
            side_by_side({self.picker: 7, settings: 7, self.plot: 10}), self.save, self.rank
        )

        self.save.clicked.connect(lambda: self._save(then_rank=False))
        self.rank.clicked.connect(self._rank)
        bench.jobs.published.connect(self._follow)
        self.refresh_on(self.state.pool_changed, self.natives.changed)
        self.refresh_on(self.method.currentIndexChanged, self.column.currentIndexChanged)

    @property
    def _kind(self) -> str:
        return list(TRAINABLE)[self.method.currentIndex()]

    def set_up(self) -> tuple[str, Settings, list[Path]]:
        """The method, its settings, and the natives to pretrain on."""
        method = f"ec:{self.column.currentText()}" if self._kind == "ec" else self._kind
        natives = self.natives.paths if self._kind == "dl-pro" else []
        return method, self.forms[self._kind].settings, natives

    def unsaved(self) -> str:
        return "The scorer that you fitted" if self.fitted and not self.fitted.path else ""

    def refresh(self) -> None:
        kind, fitted = self._kind, self.fitted
        for name, form in self.forms.items():
            form.setVisible(name == kind)
        column = self.column.offer(score_columns(self.pools), self.column.currentText())
        self.column.setVisible(kind == "ec")
        self.natives.setVisible(kind == "dl-pro")

        why_not = _NO_ENERGY if kind == "ec" and not column else ""
        self.show_status(self.forms[kind], fitted.summary if fitted else "", why_not)
        unfitted = "" if fitted else "Fit a scorer first."
        no_pool = "" if self.state.pool else "Open a pool to rank."
        allow(self.save, unfitted, "Save it for Rank by, Evaluate and the command line")
        allow(self.rank, unfitted or no_pool, "Save it, and rank the current pool")
        if self.losses:
            self.plot.show_stages(self.losses)
        else:
            self.plot.say("The loss of each stage appears here, for methods that learn in steps.")

    def begin(self) -> None:
        method, settings, natives = self.set_up()
        pools, title = self.pools, self.method.currentText()

        def work(job: Job) -> Learner:
            from decoygui.workflows.fit import fit

            return fit(pools, method, settings, natives, job)

        def keep(scorer: Learner) -> None:
            summary = f"{title}, fitted on {counted(len(pools), 'target')}."
            self.fitted = Fitted(scorer, method, summary)

        words = ["--method", method, *options_for(settings), "-o", f"{self._kind}{_ENDING}"]
        words += natives_options(natives)
        self.losses = {}
        self.submit(f"Fit {title}", work, keep, words)

    def _follow(self, request: Request, event: object) -> None:
        if request.topic == self.verb and isinstance(event, FitStep):
            self.losses.setdefault(event.stage, []).append(event.loss)

    def _rank(self) -> None:
        assert self.fitted is not None
        if self.fitted.path is None:  # a ranking names its method, so that it can be repeated
            self._save(then_rank=True)
        elif self.state.current is not None:
            analysis.rank(self.bench, self.state.current, str(self.fitted.path))

    def _save(self, then_rank: bool) -> None:
        fitted = self.fitted
        assert fitted is not None
        path = ask_to_save(self, "Save Scorer", fitted.method, f"Scorers (*{_ENDING})")
        if path is None:
            return

        def work(job: Job) -> None:
            from decoygui.scoring.fitted import save_scorer

            save_scorer(fitted.scorer, path)

        def done(_: None) -> None:
            fitted.path = path
            if str(path) not in self.bench.scorers:
                self.bench.scorers.append(str(path))
            if then_rank and fitted is self.fitted:
                self._rank()

        exporting.write(self.bench, path, work, done)

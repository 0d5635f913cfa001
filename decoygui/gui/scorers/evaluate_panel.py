"""Judging methods and imported scores against the natives."""

from pathlib import Path

from PySide6.QtWidgets import QPushButton, QTabWidget

from decoygui.gui import exporting
from decoygui.gui.command_lines import options_for
from decoygui.gui.controls import allow
from decoygui.gui.files import ask_to_save
from decoygui.gui.form import SettingsForm
from decoygui.gui.scorers.method_picker import MethodPicker
from decoygui.gui.scorers.natives import NativesButton, natives_options
from decoygui.gui.scorers.results import Flags, PerTarget, Summary
from decoygui.gui.scorers.target_panel import TargetPanel
from decoygui.gui.stacking import scrolling, side_by_side
from decoygui.gui.theme import colours
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.scoring.evaluation.results import Evaluation
from decoygui.scoring.evaluation.settings import EvaluationSettings
from decoygui.wording import counted


class EvaluatePanel(TargetPanel):
    verb = "Evaluate"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.methods = MethodPicker(bench)
        self.form = SettingsForm(EvaluationSettings())
        self.natives = NativesButton()
        self.summary, self.per_target, self.flags = Summary(), PerTarget(), Flags()
        self.pages = QTabWidget(documentMode=True)
        self.export = QPushButton("Export…")
        self.evaluation: Evaluation | None = None
        self._drawn: object = None

        settings = scrolling(self.form, self.natives)
        self.pages.addTab(side_by_side({self.picker: 4, self.methods: 5, settings: 3}), "Set-up")
        self.pages.addTab(self.summary, "Summary")
        self.pages.addTab(self.per_target, "Per target")
        self.pages.addTab(self.flags, "Confusion and ROC")
        self.lay_out(self.pages, self.export)
        self.export.clicked.connect(self._export)
        choices = self.per_target.measure, self.flags.method
        self.refresh_on(self.methods.changed, self.natives.changed)
        self.refresh_on(*(each.currentIndexChanged for each in choices))

    def set_up(self) -> tuple[list[str], EvaluationSettings, list[Path]]:
        """The methods, the settings, and the natives that a refitted DL-Pro pretrains on."""
        settings = self.form.settings
        return self.methods.methods, settings, self.natives.paths if settings.refit else []

    def refresh(self) -> None:
        self.methods.refresh(self.pools)
        self.natives.setVisible(self.form.settings.refit)
        text = "Tick what to compare. Consensus and two baselines are always judged too."
        if self.evaluation is not None:
            judged = self.evaluation["random"].pools
            models = counted(sum(pool.models for pool in judged), "model")
            proteins = counted(len({pool.target for pool in judged}), "protein")
            text = f"Against the GDT_TS of {models} of {proteins}."
        self.show_status(self.form, text)
        why_not = "" if self.evaluation else "Evaluate first."
        allow(self.export, why_not, "Write this page's figures as a table")
        for index in range(1, self.pages.count()):
            self.pages.setTabEnabled(index, not why_not)
            self.pages.setTabToolTip(index, why_not)
        self._draw_results()

    def _draw_results(self) -> None:
        """Only when they have changed, so that a running job does not disturb the reader."""
        choices = self.per_target.measure.currentIndex(), self.flags.method.currentIndex()
        if self.evaluation is not None and self._drawn != (colours(), choices):
            for view in (self.summary, self.per_target, self.flags):
                view.show_evaluation(self.evaluation)
            self._drawn = (colours(), (choices[0], self.flags.method.currentIndex()))

    def begin(self) -> None:
        (methods, settings, natives), pools = self.set_up(), self.pools

        def work(job: Job) -> Evaluation:
            from decoygui.workflows.evaluate import evaluate

            return evaluate(pools, methods, settings, natives, job)

        def keep(evaluation: Evaluation) -> None:
            self.evaluation, self._drawn = evaluation, None
            self.pages.setTabEnabled(1, True)
            self.pages.setCurrentIndex(self.pages.currentIndex() or 1)

        words = [word for method in methods or ["consensus"] for word in ("--method", method)]
        title = f"Evaluate on {counted(len(pools), 'target')}"
        self.submit(title, work, keep, [*words, *options_for(settings), *natives_options(natives)])

    def _export(self) -> None:
        assert self.evaluation is not None
        name, table = "evaluation", self.evaluation.table
        if self.pages.currentWidget() is self.per_target:
            name, table = "per_target", self.evaluation.pool_table
        elif self.pages.currentWidget() is self.flags:
            name, table = "roc", self.evaluation.roc_table
        if path := ask_to_save(self, "Export Figures", name, exporting.TABLE_KINDS):
            exporting.export_table(self.bench, table, path)

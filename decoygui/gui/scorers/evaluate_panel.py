"""Judging methods and imported scores against the natives."""

from PySide6.QtWidgets import QPushButton, QTabWidget

from decoygui.gui.controls import allow
from decoygui.gui.files import ask_to_save
from decoygui.gui.form import SettingsForm, options_for
from decoygui.gui.scorers.method_picker import MethodPicker
from decoygui.gui.scorers.results import Flags, PerTarget, Summary
from decoygui.gui.scorers.target_panel import TargetPanel
from decoygui.gui.stacking import scrolling
from decoygui.gui.theme import colours
from decoygui.gui.workbench import Workbench
from decoygui.jobs.job import Job
from decoygui.scoring.evaluation.results import Evaluation
from decoygui.scoring.evaluation.settings import EvaluationSettings
from decoygui.wording import counted

_TABLES = "CSV (*.csv);;Excel workbook (*.xlsx);;JSON (*.json)"


class EvaluatePanel(TargetPanel):
    verb = "Evaluate"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.methods = MethodPicker(bench)
        self.form = SettingsForm(EvaluationSettings())
        self.summary, self.per_target, self.flags = Summary(), PerTarget(), Flags()
        self.pages = QTabWidget(documentMode=True)
        self.export = QPushButton("Export…")
        self.evaluation: Evaluation | None = None
        self._drawn: object = None

        self.pages.addTab(self.columns(self.methods, scrolling(self.form), [24, 30, 18]), "Set-up")
        self.pages.addTab(self.summary, "Summary")
        self.pages.addTab(self.per_target, "Per target")
        self.pages.addTab(self.flags, "Confusion and ROC")
        self.lay_out(self.pages, self.export)
        self.export.clicked.connect(self._export)
        choices = self.per_target.measure, self.flags.method
        self.refresh_on(self.methods.changed, *(each.currentIndexChanged for each in choices))

    def set_up(self) -> tuple[list[str], EvaluationSettings]:
        return self.methods.methods, self.form.settings

    def refresh(self) -> None:
        self.methods.refresh(self.pools)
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
        (methods, settings), pools = self.set_up(), self.pools

        def work(job: Job) -> Evaluation:
            from decoygui.workflows.evaluate import evaluate

            return evaluate(pools, methods, settings, job=job)

        def keep(evaluation: Evaluation) -> None:
            self.evaluation, self._drawn = evaluation, None
            self.pages.setTabEnabled(1, True)
            self.pages.setCurrentIndex(self.pages.currentIndex() or 1)

        words = [word for method in methods or ["consensus"] for word in ("--method", method)]
        title = f"Evaluate on {counted(len(pools), 'target')}"
        self.submit(title, work, keep, [*words, *options_for(settings)])

    def _export(self) -> None:
        assert self.evaluation is not None
        name, table = "evaluation", self.evaluation.table
        if self.pages.currentWidget() is self.per_target:
            name, table = "per_target", self.evaluation.pool_table
        elif self.pages.currentWidget() is self.flags:
            name, table = "roc", self.evaluation.roc_table
        if path := ask_to_save(self, "Export Figures", name, _TABLES):

            def work(job: Job) -> None:
                from decoygui.reports.tables import write_table

                write_table(table(), path)

            self.bench.jobs.submit(
                f"Export {path.name}", work, lambda _: None, topic=self.topics[1]
            )

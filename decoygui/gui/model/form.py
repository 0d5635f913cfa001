"""The model form: what to train, a drawing of it, and the maps that can be made beside it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from decoygui.embedding.layout import layout_of
from decoygui.embedding.map_settings import MapSettings
from decoygui.gui import analysis, exporting
from decoygui.gui.controls import NO_POOL, Choice, Label, allow, popup_button, row_of, tool_button
from decoygui.gui.files import ask_to_open, ask_to_save
from decoygui.gui.form import SettingsForm
from decoygui.gui.model import actions
from decoygui.gui.model.diagram import NetworkDiagram
from decoygui.gui.panel import Panel
from decoygui.gui.stacking import scrolling
from decoygui.gui.workbench import Workbench
from decoygui.wording import counted

_MAPS = {"Isomap": "isomap", "t-SNE of PCA": "tsne", "t-SNE of autoencoder": "tsne-autoencoder"}
_SAMPLE_RESIDUES = 100  # the network is drawn for a protein this long until a pool is open


class ModelForm(Panel):
    topics = actions.TOPICS

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.form = SettingsForm(bench.model_settings)
        self.form.changed.connect(self._take_settings)
        self.diagram = NetworkDiagram()
        self.weights = Label(tone="muted")
        self.weights.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.train = QPushButton("Train")
        self.stop = QPushButton("Stop")
        self.save = tool_button("content-save-outline", "Save the model", self._save)
        self.open = tool_button("folder-open-outline", "Open a model", self._open)
        self.train.clicked.connect(self._train)
        self.stop.clicked.connect(lambda: bench.stop(bench.jobs.find("train", self.state.current)))

        self.map = Choice("Another kind of map, to show in the landscape.", characters=6)
        self.map.offer(_MAPS)
        self.map_form = SettingsForm(MapSettings(), leave_out=("map", "latent", "seed"))
        self.make = tool_button("map-outline", "Make the map", self._make_map, "Make")
        self.map_form.setMinimumWidth(220)
        self.tune = popup_button("tune", "Settings of Isomap and t-SNE", self.map_form)
        self.place = QPushButton("Place in Earlier Maps")
        self.place.clicked.connect(self._place_models)

        self.body.addWidget(scrolling(self.form), stretch=1)
        self.body.addWidget(self.form.problem)  # where it cannot scroll out of view
        self.body.addWidget(self.diagram)
        self.body.addWidget(self.weights)
        self.body.addLayout(row_of(self.train, self.stop, self.save, self.open))
        self.body.addLayout(row_of(self.map, self.make, self.tune))
        self.body.addWidget(self.place)
        self.refresh_on(self.state.pool_changed, bench.jobs.changed, self.form.changed)

    def refresh(self) -> None:
        if self.form.settings is not self.bench.model_settings:  # a search has chosen others
            self.form.show_settings(self.bench.model_settings)
        entry, training = self.state.current, self.state.training
        residues = len(entry.pool.residues) if entry else _SAMPLE_RESIDUES
        layout = layout_of(self.form.settings, residues)
        self.diagram.show_network(layout)
        tied = ", tied" if layout.tied else ""
        self.weights.setText(counted(layout.weight_count, "weight") + tied)

        no_pool = "" if entry else NO_POOL
        request = self.bench.jobs.find("train", entry)
        going = request is not None and not request.job.stopping.is_set()
        too_few = analysis.why_not_train(entry) if entry else no_pool
        allow(self.train, too_few, "Train an autoencoder with these settings.")
        allow(self.stop, "" if going else "Nothing is training.", "Keep the model so far.")
        allow(self.save, "" if training else "Train a model first.", "Save the trained model")
        allow(self.open, no_pool, "Open a saved model, and place this pool in its space")
        no_map = analysis.why_not_map(entry) if entry else no_pool
        allow(self.make, no_map, "Make this map, and show it with the native in the landscape.")
        self.place.setVisible(
            bool(entry and actions.unplaced(entry) and not self.bench.jobs.requests)
        )
        allow(self.place, "", "Put the changed pool in its earlier maps, without training again.")

    def _take_settings(self) -> None:
        self.bench.model_settings = self.form.settings

    def _train(self) -> None:
        # With a bad entry in view, the last good settings are not what the user asked for.
        if self.state.current is not None and not self.form.problem.text():
            analysis.train(self.bench, self.state.current)

    def _save(self) -> None:
        if entry := self.state.current:
            name = f"{entry.pool.name}.model"
            if path := ask_to_save(self, "Save Model", name, actions.MODEL_FILES):
                exporting.export_model(self.bench, entry, path)

    def _open(self) -> None:
        if entry := self.state.current:
            for path in ask_to_open(self, "Open Model", actions.MODEL_FILES):
                actions.open_model(self.bench, entry, path)

    def _make_map(self) -> None:
        name, model = _MAPS[self.map.currentText()], self.form.settings
        latent = model.latent if name == "isomap" else 2
        settings = replace(self.map_form.settings, map=name, latent=latent, seed=model.seed)
        if entry := self.state.current:
            actions.make_map(self.bench, entry, settings)

    def _place_models(self) -> None:
        if entry := self.state.current:
            actions.place_models(self.bench, entry)

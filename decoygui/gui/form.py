"""A form for any `Settings` class."""

from dataclasses import replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from decoygui.gui.command_lines import as_text
from decoygui.gui.controls import Choice, Label, tool_button, tooltip
from decoygui.gui.theme import icon
from decoygui.settings import BadSetting, Setting, Settings

Kind = TypeVar("Kind", bound=Settings)

_AUTOMATIC = "automatic"


def _choices(each: Setting) -> dict[str, Any]:
    """What a drop-down list offers, if the setting needs one."""
    if each.kind is bool and each.default is None:
        return {_AUTOMATIC: None, "yes": True, "no": False}
    named: dict[str, Any] = {choice: choice for choice in each.choices}
    return {_AUTOMATIC: None, **named} if named and each.default is None else named


def _default_of(each: Setting) -> str:
    return _AUTOMATIC if each.default is None else as_text(each.default) or "none"


def _describe(each: Setting) -> str:
    facts = [each.help, f"In {each.unit}." if each.unit else ""]
    if each.minimum is not None and each.maximum is not None:
        facts.append(f"From {each.minimum:g} to {each.maximum:g}.")
    elif each.minimum is not None:
        facts.append(f"At least {each.minimum:g}.")
    facts.append(f"Default: {_default_of(each)}.")
    return " ".join(filter(None, facts))


class SettingsForm(QWidget, Generic[Kind]):
    """`settings` is always valid: a bad entry is explained under the form, and not taken."""

    changed = Signal()

    def __init__(self, settings: Kind, leave_out: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.settings = settings
        self.fields: dict[str, QCheckBox | Choice | QLineEdit] = {}
        self.problem = Label(tone="problem", wrap=True)
        self.advanced = QWidget()
        self.fold = tool_button(
            "chevron-right", "Settings that rarely need changing", None, "Advanced"
        )
        self.fold.setCheckable(True)
        self.fold.toggled.connect(self._unfold)

        basic, folded = QFormLayout(), QFormLayout(self.advanced)
        self._declared = [each for each in settings.declared() if each.name not in leave_out]
        for each in self._declared:
            field = self.fields[each.name] = self._field(each)
            label = Label(each.name.replace("_", " ").capitalize())
            for widget in (label, field):
                widget.setToolTip(tooltip(_describe(each)))
            field.setAccessibleName(label.text())
            (folded if each.advanced else basic).addRow(label, field)

        layout = QVBoxLayout(self)
        layout.addLayout(basic)
        layout.addWidget(self.fold, alignment=Qt.AlignmentFlag.AlignLeft)
        layout.addWidget(self.advanced)
        layout.addWidget(self.problem)
        for part in (layout, basic, folded):
            part.setContentsMargins(0, 0, 0, 0)
            part.setSpacing(4)
        self.fold.setVisible(folded.rowCount() > 0)
        self.advanced.hide()
        self.show_settings(settings)

    def show_settings(self, settings: Kind) -> None:
        """Fill the form in, without sending `changed`."""
        self.settings = settings
        self.problem.say("")
        for each in self._declared:
            field, value = self.fields[each.name], getattr(settings, each.name)
            with QSignalBlocker(field):
                if isinstance(field, Choice):
                    field.setCurrentIndex(list(_choices(each).values()).index(value))
                elif isinstance(field, QCheckBox):
                    field.setChecked(value)
                else:
                    field.setText(as_text(value))

    def _field(self, each: Setting) -> QCheckBox | Choice | QLineEdit:
        if choices := _choices(each):
            choice = Choice(characters=6)
            choice.offer(choices)
            choice.currentIndexChanged.connect(self._read)
            return choice
        if each.kind is bool:
            box = QCheckBox()
            box.toggled.connect(self._read)
            return box
        line = QLineEdit(placeholderText=_default_of(each))
        line.textChanged.connect(self._read)
        return line

    def _value(self, each: Setting) -> Any:
        field = self.fields[each.name]
        if isinstance(field, Choice):
            return _choices(each)[field.currentText()]
        if isinstance(field, QCheckBox):
            return field.isChecked()
        if not (text := field.text().strip()):
            return each.default
        try:
            if each.kind is tuple:
                return tuple(map(int, text.replace(",", " ").split()))
            return float(text.replace(",", ".")) if each.kind is float else each.kind(text)
        except ValueError:
            wanted = {tuple: "whole numbers, such as 64,32", int: "a whole number"}
            example = wanted.get(each.kind, "a number, such as 0.5")
            raise BadSetting(f"{each.name} is {text!r}; give {example}.") from None

    def _read(self) -> None:
        try:
            values = {each.name: self._value(each) for each in self._declared}
            settings = replace(self.settings, **values)
            settings.check()
        except BadSetting as problem:
            self.problem.say(str(problem))
            return
        self.problem.say("")
        self.settings = settings
        self.changed.emit()

    def _unfold(self, shown: bool) -> None:
        self.advanced.setVisible(shown)
        self.fold.setIcon(icon("chevron-down" if shown else "chevron-right"))

"""Asking for a file, and whether to keep unsaved work."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog, QHeaderView, QListView, QMessageBox, QToolButton, QWidget

from mlgui.scenes import SUFFIX
from mlgui.theme import icon, look

Answer = QMessageBox.StandardButton
Act = Callable[[], object]
SCENES = f"Scenes (*{SUFFIX})"
DATA = (
    "*.csv *.tsv *.txt *.dat *.data *.xlsx *.ods *.arff *.tab *.json *.jsonl *.libsvm *.svm "
    "*.mat *.npy *.npz *.gz *.zip"
)
SYMBOLS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "format-list-bulleted",
}


def choose_to_open(parent: QWidget, folder: Path, then: Callable[[Path], object]) -> QFileDialog:
    # All files come first because data files have any ending, or none.
    dialog = chooser(parent, "Open a scene, data or code", folder, then)
    dialog.setNameFilters(["All files (*)", SCENES, f"Data ({DATA})", "Python (*.py)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()
    return dialog


def choose_to_save(parent: QWidget, suggested: Path, then: Callable[[Path], object]) -> None:
    dialog = chooser(parent, "Save the scene", suggested.parent, then)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(SCENES)
    dialog.setDefaultSuffix(SUFFIX)
    dialog.selectFile(suggested.name)
    dialog.open()


def ask_to_save(parent: QWidget, question: str, save: Act, discard: Act, usual: bool) -> None:
    """Enter saves only if that is the `usual` answer."""
    answers = {Answer.Save: ("", save), Answer.Discard: ("&Don't save", discard)}
    _ask(parent, "Unsaved work", question, answers, Answer.Save if usual else Answer.Cancel)


def ask_about_conflict(parent: QWidget, name: str, save_as: Act, overwrite: Act) -> None:
    question = (
        f"“{name}” has been changed by another window or program since it was opened or saved "
        "here. Save this work under another name, or overwrite those changes?"
    )
    answers = {Answer.Save: ("Save &as…", save_as), Answer.Discard: ("&Overwrite", overwrite)}
    _ask(parent, "The file has changed", question, answers, Answer.Save)


def ask_to_quit(parent: QWidget, loss: str, quit: Act) -> None:
    answers = {Answer.Discard: ("&Quit anyway", quit)}
    _ask(parent, "Quit", f"{loss} Quit anyway?", answers, Answer.Cancel)


def _ask(
    parent: QWidget,
    title: str,
    question: str,
    answers: Mapping[Answer, tuple[str, Act]],
    default: Answer,
) -> None:
    """`answers` gives each button but Cancel its text, if not the usual one, and its act."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setStandardButtons(reduce(or_, answers, Answer.Cancel))
    for answer, (text, _) in answers.items():
        if text:
            box.button(answer).setText(text)
    box.setDefaultButton(default)
    acts = {answer.value: act for answer, (_, act) in answers.items()}
    box.finished.connect(lambda answer: acts.get(answer, lambda: None)())
    box.open()


def chooser(
    parent: QWidget, title: str, folder: Path, then: Callable[[Path], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    # For a desktop with no dialog of its own. Qt's is cramped, and its arrows are always black.
    dialog.resize((QSize(820, 500) * look.scale).boundedTo(parent.size()))
    for button in dialog.findChildren(QToolButton):
        if symbol := SYMBOLS.get(button.objectName()):
            button.setIcon(icon(symbol))
    for places in dialog.findChildren(QListView, "sidebar"):
        places.setMinimumWidth(round(130 * look.scale))
    for header in dialog.findChildren(QHeaderView):
        header.setStretchLastSection(False)
        header.setSectionResizeMode(header.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
    return dialog

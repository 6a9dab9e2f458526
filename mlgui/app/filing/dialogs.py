"""Asking for a file, and whether to keep unsaved work."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog, QHeaderView, QListView, QMessageBox, QToolButton, QWidget

from mlgui.files.scene import SUFFIX
from mlgui.theme import icon, look

Answer = QMessageBox.StandardButton
SCENES = f"Scenes (*{SUFFIX})"
DATA = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.ods *.arff *.tab *.json *.jsonl *.libsvm *.svm"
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
    dialog = chooser(parent, "Open a scene or data", folder, then)
    dialog.setNameFilters(["All files (*)", SCENES, f"Data ({DATA})"])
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


def ask_to_save(
    parent: QWidget, question: str, save: Callable[[], object], discard: Callable[[], object]
) -> None:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("Unsaved work")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setStandardButtons(Answer.Save | Answer.Discard | Answer.Cancel)
    box.button(Answer.Discard).setText("&Don't save")
    box.setDefaultButton(Answer.Save)
    acts = {Answer.Save.value: save, Answer.Discard.value: discard}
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

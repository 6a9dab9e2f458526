"""Where typed text goes, and who has the keys afterwards."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.user import LEFT, Key, Modifier, scene_of

EXAM = [[1, 2], [2, 0], [-1, -1], [0, -2], [-2, 1]], [1, 1, 0, 0, 0]
TAB, ENTER, ESCAPE = Key.Key_Tab, Key.Key_Return, Key.Key_Escape


def write(user, *parts):
    for part in parts:
        if isinstance(part, str):
            for letter in part:
                QTest.keyClicks(QApplication.focusWidget(), letter)
        else:
            QTest.keyClick(QApplication.focusWidget(), part)
            user.wait()


def test_enter_goes_on_to_the_next_point_and_the_keys_come_back(launch):
    user = launch(scene_of())
    user.key(Key.Key_T)
    write(user, "1", TAB, "2", TAB, "B", ENTER, "-3", ENTER, "4", ENTER, "5", TAB, "-6", ENTER)
    assert user.points.values.tolist() == [[1, 2], [-3, 4], [5, -6]]
    assert (user.points.labels.tolist(), user.points.classes) == ([1, 0, 0], ("A", "B"))
    user.key(Key.Key_Right)
    assert user.step == 1

    write(user, "7", TAB, ESCAPE)
    assert (len(user.points), user.window.points.model.drafting) == (3, False)
    user.key(Key.Key_M)
    assert user.window.tool_state.tool == "move"


def test_typing_reaches_the_point_meant_however_the_rows_are_ordered(launch):
    user = launch(scene_of(*EXAM, order="cyclic"))
    table, model = user.window.points.table, user.window.points.model
    table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    user.key(Key.Key_T)
    write(user, "-9", TAB, "0", TAB, "B", ENTER, ESCAPE)
    assert user.points.labels.tolist() == [*EXAM[1], 1]

    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(model.index(0, 2)).center())
    user.key(Key.Key_Right)  # which puts point 1 in the top row
    assert (model.order[0], user.bench.selection) == (0, {5})
    write(user, "8", ENTER)
    assert user.points.values.tolist() == [*EXAM[0], [-9, 8]]


def test_what_is_typed_counts_when_a_button_is_clicked(launch):
    user = launch(scene_of(*EXAM, order="cyclic"))
    field = user.window.algorithm.form.entries["rate"].field
    transport = user.window.centre.transport
    QTest.mouseClick(field, LEFT)
    field.selectAll()
    write(user, "0.5")
    user.press(transport.forward)
    assert (*user.frame.model.w, user.frame.model.b) == (0.5, 1, 0.5)

    user.key(Key.Key_T)
    write(user, "3", TAB, "3")
    user.press(transport.forward)
    assert user.points.values[-1].tolist() == [3, 3]

    for leaving in (["7", ESCAPE], [ENTER]):
        user.key(Key.Key_Home)
        QTest.mouseClick(field, LEFT)
        write(user, *leaving)
        user.key(Key.Key_Right)
        assert (user.step, field.text(), user.bench.setup.parameters["rate"]) == (1, "0.5", 0.5)


def test_tab_runs_through_every_table_of_the_models_values(launch):
    user = launch(scene_of(*EXAM))
    user.command("set values")
    dialog = user.window.by_hand.dialog
    user.qtbot.waitUntil(dialog.isActiveWindow)
    dialog.edit(dialog.tables[0], 0, 0)
    write(user, "1", TAB, "5", TAB)
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Backtab, Modifier.ShiftModifier)
    write(user, "2", TAB, "3", TAB, ENTER)
    assert (*user.frame.model.w, user.frame.model.b) == (1, 2, 3)


def test_impossible_values_come_back_to_be_mended_even_when_kept_fitted(launch):
    user = launch("gmm")
    user.key(Key.Key_K)
    scene = user.bench.scene
    user.command("set values")
    dialog = user.window.by_hand.dialog
    weights, means = dialog.tables[:2]
    weights.item(0, 0).setText("-4")
    means.item(0, 0).setText("1/4")
    user.press(dialog.buttons.buttons()[0])
    assert dialog.isVisible()
    assert "negative" in dialog.complaint.text()
    assert user.bench.scene is scene

    weights.item(0, 0).setText("0.3")
    user.press(dialog.buttons.buttons()[0])
    assert not dialog.isVisible()
    assert user.bench.scene.experiments[0].init["means"][0][0] == 0.25
    assert user.frame.status == "converged"

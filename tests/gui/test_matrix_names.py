from mlgui.panels.inside.matrix import column_stride


def test_a_narrow_confusion_matrix_names_each_of_a_few_classes(qapp):
    names = ("setosa", "versicolor", "virginica")
    assert column_stride(names, 36) == 1
    assert column_stride(names * 4, 12) == 4

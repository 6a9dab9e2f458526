"""Replaces PyInstaller's hook, whose other plugins would bring in GTK, QML and more."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

PLUGINS = {
    *("qxcb", "qwayland", "qwindows", "qcocoa", "qoffscreen"),  # platforms
    *("xdg-shell", "bradient", "adwaita"),  # Wayland's windows and their frames
    "qxdgdesktopportal",  # the Linux desktop's own file dialogs and colour scheme
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
    *("qsvg", "qsvgicon", "qgif", "qjpeg"),
}

hiddenimports, found, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in found
    if "plugins" not in Path(folder).parts or Path(source).stem.removeprefix("lib") in PLUGINS
]

"""What PyInstaller puts in the frozen app. freeze.py runs this."""

import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(CONF["specpath"])
ROOT, WORK = HERE.parent, Path(CONF["workpath"]).parent
sys.path[:0] = [str(HERE), str(ROOT)]

import notices  # noqa: E402

from mlgui import __version__  # noqa: E402
from mlgui.file_type import ENDINGS, MIME_TYPES  # noqa: E402

# Libraries name these in code that mlgui never reaches.
UNUSED = [
    *(f"PySide6.Qt{part}" for part in ("Network", "DBus", "Test", "UiTools", "Qml", "Quick")),
    *(f"scipy.{part}" for part in ("stats", "signal", "ndimage", "integrate", "interpolate")),
    *(f"scipy.{part}" for part in ("cluster", "datasets", "odr")),
    "scipy.io._fast_matrix_market._fmm_core",
    *(f"PIL._{part}" for part in ("avif", "webp", "imagingft", "imagingcms", "imagingtk")),
    *("pyqtgraph.examples", "pyqtgraph.opengl"),
    *("tkinter", "readline", "curses", "sqlite3", "ssl", "setuptools", "pydoc_data"),
    *("sklearn", "threadpoolctl", "pytest", "hypothesis", "mypy", "rich", "matplotlib"),
]
LEXERS = {f"pygments.lexers{name}" for name in ("", "._mapping", ".python", ".special")}
UNUSED += sorted(set(collect_submodules("pygments.lexers")) - LEXERS)
if find_spec("_md5"):  # Python's own hashes will do, and OpenSSL's are 5 MB
    UNUSED.append("_hashlib")
OPENGL = ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"]
UNUSED_FILES = {"translations", "opengl32sw.dll", "peegee"}  # the last is pyqtgraph's logo
# Every Linux desktop has these, and its own copies are the ones that suit its drivers and fonts.
OF_THE_DESKTOP = tuple(
    f"lib{name}.so"
    for group in (
        ("stdc++", "gcc_s", "X11", "X11-xcb", "Xau", "Xdmcp", "bsd", "md"),
        ("fontconfig", "freetype", "png16", "brotlicommon", "brotlidec"),
        ("glib-2.0", "gthread-2.0", "pcre2-8"),
        ("dbus-1", "systemd", "cap", "gcrypt", "gpg-error", "lz4"),
    )
    for name in group
)
TYPESETTING = ["ziamath", "ziafont", "latex2mathml"]  # PyInstaller has no hooks for these

IDENTIFIER = "org.mlgui.app"
TABLES = ["public.comma-separated-values-text", "public.tab-separated-values-text"]
INFO_PLIST = {
    "LSMinimumSystemVersion": "13.0",
    "LSApplicationCategoryType": "public.app-category.education",
    "NSHighResolutionCapable": True,
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": f"org.mlgui.{kind}",
            "UTTypeDescription": f"mlgui {kind}",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {
                "public.filename-extension": [ending],
                "public.mime-type": MIME_TYPES[kind],
            },
        }
        for kind, ending in ENDINGS.items()
    ],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeRole": role,
            "LSHandlerRank": rank,
            "LSItemContentTypes": types,
        }
        for name, role, rank, types in (
            *((f"mlgui {kind}", "Editor", "Owner", [f"org.mlgui.{kind}"]) for kind in ENDINGS),
            ("Table", "Viewer", "Alternate", TABLES),  # for Open With, and drops on the Dock
        )
    ],
}


def modules_of(package: str) -> list[str]:
    """All of them, since commands and features are imported by name when first used."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / package).rglob("*.py"))
    return sorted(".".join(path.parts).removesuffix(".__init__") for path in paths)


def is_needed(file: Path) -> bool:
    return UNUSED_FILES.isdisjoint(file.parts) and not str(file).startswith(OF_THE_DESKTOP)


analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    hookspath=[str(HERE / "hooks")],
    hiddenimports=[
        *modules_of("mlgui"),
        *modules_of("algorithms"),
        *(module for package in TYPESETTING for module in collect_submodules(package)),
    ],
    datas=[
        (str(ROOT / "resources"), "mlgui/resources"),
        (str(ROOT / "LICENSE"), "."),  # on macOS only the inside of mlgui.app is passed on
        *(file for package in TYPESETTING for file in collect_data_files(package)),
        *copy_metadata("latex2mathml"),  # it reads its own version
    ],
    excludes=UNUSED + OPENGL,
    module_collection_mode={"algorithms": "py"},  # as source, which the Code view shows
)
analysis.pure += [(module, str(HERE / "no_opengl.py"), "PYMODULE") for module in OPENGL]
datas = [entry for entry in analysis.datas if is_needed(Path(entry[0]))]
binaries = [entry for entry in analysis.binaries if is_needed(Path(entry[0]))]

sources = [source for _, source, _ in (*analysis.scripts, *analysis.pure, *binaries) if source]
(WORK / notices.NAME).write_text(notices.gather(sources), "utf-8")
if sys.platform == "darwin":  # elsewhere freeze.py puts it beside the program
    datas.append((notices.NAME, str(WORK / notices.NAME), "DATA"))

icon = str(WORK / "icon.png")
program = partial(EXE, PYZ(analysis.pure), analysis.scripts, exclude_binaries=True)
if sys.platform == "win32":
    # Windows gives a program a console always or never.
    programs = [
        program(name="mlgui-window", console=False, icon=icon),
        program(name="mlgui", console=True, hide_console="hide-early", icon=icon),
    ]
else:
    programs = [program(name="mlgui", console=sys.platform != "darwin")]
folder = COLLECT(*programs, binaries, datas, name="mlgui")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="mlgui.app",
        icon=icon,
        version=__version__,
        bundle_identifier=IDENTIFIER,
        info_plist=INFO_PLIST,
    )

"""The process that draws a notebook's run: a pickled request in, and the files' contents out."""

import pickle
import sys
from contextlib import closing

from PySide6.QtCore import QSize

from algorithms.core.errors import InputError
from mlgui.document.experiment import END
from mlgui.document.scene import Scene
from mlgui.export.animation import animation_of
from mlgui.export.figure import SHARP
from mlgui.export.pictures import STILLS, png
from mlgui.export.run_picture import RunPicture
from mlgui.export.web_page import page_of, picture_size
from mlgui.export.work import finish


def drawn(scene: Scene, endings: tuple[str, ...]) -> dict[str, bytes | str]:
    made: dict[str, bytes | str] = {}
    with closing(RunPicture(scene, QSize(*picture_size(1)))) as picture:
        picture.show(END)
        picture.require_models()
        for ending in sorted(endings, key=lambda ending: ending not in STILLS):  # at the last step
            if ending in STILLS:
                figure = picture.figure()
                made[ending] = png(figure, SHARP) if ending == ".png" else STILLS[ending](figure)
            else:
                made[ending] = finish((page_of if ending == ".html" else animation_of)(picture))
    return made


if __name__ == "__main__":
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        replies.write(pickle.dumps(drawn(*pickle.load(sys.stdin.buffer))))
    except InputError as error:
        replies.write(pickle.dumps(str(error)))
    replies.flush()

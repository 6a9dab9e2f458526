"""Makes the trainer in its own process, so that the window's need not load its code."""

from mlgui.engine.worker import Service


def trainer() -> Service:
    from mlgui.engine.trainer import Trainer

    return Trainer()

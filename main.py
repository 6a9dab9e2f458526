"""Opens the window, or runs a command: the same as the installed `mlgui`."""

import multiprocessing
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()

    from mlgui.cli.main import main

    sys.exit(main())

"""Opens the window, or runs a command: the same as the installed `mlgui`."""

import multiprocessing
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()

    if sys.argv[1:] == ["--host-code"]:  # the frozen app is also the Python for a user's own code
        from algorithms.programs import host

        host.main()
    from mlgui.cli.main import main

    sys.exit(main())

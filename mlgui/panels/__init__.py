"""The parts of the window: the centre, the docks, the menus and their layouts."""

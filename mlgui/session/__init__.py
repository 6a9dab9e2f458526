"""The live state behind the window: the scene, the position in it, and the latest frames."""

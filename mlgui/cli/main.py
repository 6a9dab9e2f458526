"""The entry point."""


def main() -> int:
    raise SystemExit("Use the `algorithms` package from Python.")

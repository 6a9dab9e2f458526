"""Finds the files in resources/."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """Installed copies keep resources/ inside the package; a checkout keeps it alongside."""
    package = Path(__file__).resolve().parent
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources").joinpath(*parts)

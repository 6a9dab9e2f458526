"""A page's picture: taken from the user's file, and decoded again for the screen."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from algorithms.core.errors import InputError
from mlgui.files import load

KINDS = ("PNG", "JPEG", "GIF", "BMP")
MOST_PIXELS, LONGEST_SIDE = 80_000_000, 1920


def picture_from(path: Path) -> bytes:
    """No larger than a screen, and without what a camera notes, such as where it was."""
    content = load(path)
    picture, file = decoded(content), BytesIO()
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    picture.info.clear()
    picture.save(file, "JPEG" if is_jpeg(content) else "PNG", quality=90)
    return file.getvalue()


def is_jpeg(content: bytes) -> bool:
    return content.startswith(b"\xff\xd8")


def decoded(content: bytes) -> Image.Image:
    """Upright, and on white where it is clear, so that black lines show in the dark theme."""
    too_large = f"The picture has over {MOST_PIXELS // 10**6} million pixels. Scale it down first."
    try:
        with Image.open(BytesIO(content), formats=KINDS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise InputError(too_large)
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except (OSError, ValueError, SyntaxError):
        raise InputError("This is not a whole picture. Choose a PNG, JPEG, GIF or BMP.") from None
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")

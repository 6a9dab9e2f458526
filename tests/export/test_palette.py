from io import BytesIO

import numpy as np
from PIL import Image

from mlgui.export import animation
from mlgui.export.palette import paletted


def test_flat_colours_stay_exact_and_shading_stays_smooth():
    pixels = np.full((200, 300, 3), 255, np.uint8)
    pixels[:100] = np.linspace([255, 255, 255], [178, 212, 232], 300).round()
    pixels[-3:] = np.linspace([0, 0, 0], [230, 159, 0], 900).reshape(3, 300, 3)
    pixels[150:155, :10] = 0, 114, 178  # a point
    (reduced,) = paletted([Image.fromarray(pixels)])
    misses = np.abs(np.array(reduced.convert("RGB"), dtype=int) - pixels)
    assert reduced.mode == "P"
    assert misses[100:-3].max() == 0
    assert misses[:100].max() <= 2


def test_a_gif_that_is_too_large_bands_its_shading_but_ends_smooth(monkeypatch):
    x, y = np.meshgrid(np.linspace(0, 5, 200), np.linspace(0, 5, 150))
    shades = [255 - np.sin(x * y / 5 + k / 3)[..., None] ** 2 * [77, 43, 23] for k in range(12)]
    frames = [Image.fromarray(shade.astype(np.uint8)) for shade in shades]
    whole = len(animation.packed(frames, [100] * 12))
    monkeypatch.setattr(animation, "AIMED_AT", whole // 3)
    content = animation.packed(frames, [100] * 12)
    assert len(content) <= whole // 3
    with Image.open(BytesIO(content)) as gif:
        for k, most in ((5, 18), (11, 1)):
            gif.seek(k)
            assert np.abs(np.array(gif.convert("RGB"), int) - frames[k]).max() <= most

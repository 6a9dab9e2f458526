import numpy as np
from PIL import Image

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

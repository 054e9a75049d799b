import numpy as np
import pytest
from scipy.fft import dctn

from cbirlib.descriptors import cld


def test_zigzag_is_jpegs():
    start = [0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41]
    assert cld.ZIGZAG[:23].tolist() == start
    assert cld.ZIGZAG[-6:].tolist() == [61, 54, 47, 55, 62, 63]


@pytest.mark.parametrize("shape", [(8, 8), (13, 21), (50, 35)])
def test_coefficients_match_the_definition(shape, noise):
    image = noise(*shape)
    red, green, blue = np.moveaxis(image / 256, -1, 0)
    y = 0.299 * red + 0.587 * green + 0.114 * blue
    planes = [219 * y + 16.5, 224 * 0.564 * (blue - y) + 128.5, 224 * 0.713 * (red - y) + 128.5]
    rows, columns = np.indices(shape)
    cells = (8 * (8 * rows // shape[0]) + 8 * columns // shape[1]).ravel()
    for plane, waves in zip(planes, cld.layout_waves(image), strict=True):
        thumbnail = np.bincount(cells, np.trunc(plane).ravel()) // np.bincount(cells)
        exact = dctn(thumbnail.reshape(8, 8), norm="ortho").ravel()[cld.ZIGZAG]
        np.testing.assert_array_equal(waves, np.floor(exact + 0.499999))


def test_every_mean_gets_the_standards_code(monkeypatch):
    waves = np.zeros((3, 64), dtype=int)
    monkeypatch.setattr(cld, "layout_waves", lambda image: waves)
    for v in range(256):
        waves[:, 0] = 8 * v + 7
        luma = np.select(
            [v < 64, v < 96, v < 160, v < 192],
            [v // 4, 16 + (v - 64) // 2, v - 64, 96 + (v - 160) // 2],
            112 + (v - 192) // 4,
        )
        chroma = np.select(
            [v < 64, v < 96, v < 112, v < 144, v < 160, v < 192],
            [0, (v - 64) // 4, 8 + (v - 96) // 2, v - 96, 48 + (v - 144) // 2, 56 + (v - 160) // 4],
            63,
        )
        assert cld.colour_layout(None, luma=1, chroma=1).tolist() == [luma // 2, chroma, chroma]


def test_every_ac_coefficient_gets_the_standards_code(monkeypatch):
    def code(value):
        value = min(max(value, -256), 239)
        size = abs(value)
        steps = size if size <= 63 else 32 + size // 2 if size <= 127 else 64 + size // 4
        return (np.sign(value) * steps + 132) // 8

    waves = np.zeros((3, 64), dtype=int)
    monkeypatch.setattr(cld, "layout_waves", lambda image: waves)
    for value in range(-600, 600):
        waves[:, 1] = value
        codes = cld.colour_layout(None, luma=2, chroma=2)[1::2]
        assert codes.tolist() == [code(int(value / 2)), code(value), code(value)]
        assert 0 <= codes.min() <= codes.max() <= 31

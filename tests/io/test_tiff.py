import io

import numpy as np
import PIL.Image
import pytest
import tifffile

from cbirlib.io import images
from cbirlib.io.images import read_image

RAMP = np.array([[0, 0.2, 1]] * 2)
EXPECTED = [[[0] * 3, [51] * 3, [255] * 3]] * 2


def encode_tiff(samples, **options):
    tifffile.imwrite(file := io.BytesIO(), samples, **options)
    return file.getvalue()


@pytest.mark.parametrize("compression", [None, "lzw"])
@pytest.mark.parametrize(
    "dtype, maximum",
    [
        *(("u2", 2**depth - 1) for depth in (8, 10, 12, 14, 16)),
        *[(">u2", 4095), ("i2", 4095), ("u4", 2**32 - 1)],
        *[("f2", 1), ("f4", 1), ("f4", 255), ("f8", 65535)],
    ],
)
def test_undeclared_range_is_inferred(dtype, maximum, compression):
    grey = (RAMP * maximum).astype(dtype)
    for samples, options in [
        (grey, {}),
        (np.dstack([grey] * 3), {"photometric": "rgb"}),
        (np.stack([grey] * 3), {"photometric": "rgb", "planarconfig": "separate"}),
        ((maximum - grey).astype(dtype), {"photometric": "miniswhite"}),
    ]:
        content = encode_tiff(samples, compression=compression, **options)
        assert read_image(content).tolist() == EXPECTED, options


@pytest.mark.parametrize(
    "samples, options",
    [
        (np.uint16([[819]]), {"bitspersample": 12}),
        (np.uint16([[200]]), {"extratags": [(281, "H", 1, 1000)]}),
        (np.float32([[-0.6]]), {"extratags": [(340, "f", 1, -1), (341, "f", 1, 1)]}),
        (np.float32([[0.2, np.nan]]), {}),
    ],
)
def test_declared_range_and_nan(samples, options):
    assert read_image(encode_tiff(samples, **options))[0, 0, 0] == 51


def test_alpha_and_orientation_are_applied():
    samples = np.uint16([[[4095, 0, 0, 65535], [0, 0, 0, 0]]])
    content = encode_tiff(samples, photometric="rgb", extratags=[(274, "H", 1, 6)])
    assert read_image(content).tolist() == [[[255, 0, 0]], [[255, 255, 255]]]


@pytest.mark.parametrize("orientation", [1, 6])
def test_pil_image_equals_its_file(orientation):
    content = encode_tiff((RAMP * 4095).astype("u2"), extratags=[(274, "H", 1, orientation)])
    assert np.array_equal(read_image(PIL.Image.open(io.BytesIO(content))), read_image(content))


def test_truncation_and_pixel_limit_are_reported(monkeypatch):
    content = encode_tiff(np.ones((20, 20, 3), "f4"), photometric="rgb")
    with pytest.raises(OSError, match="damaged"):
        read_image(content[:-100])
    monkeypatch.setattr(images, "MAX_PIXELS", 399)
    with pytest.raises(OSError, match="limit"):
        read_image(content)

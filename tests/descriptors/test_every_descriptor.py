import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cbirlib

# Each method's length, and the minimum mAP that it must reach on Corel-1K.
STANDARD = {
    "scd": (256, 0.50),
    "cld": (33, 0.43),
    "tamura": (18, 0.30),
    "fcth": (192, 0.49),
    "cedd": (144, 0.485),
    "jcd": (168, 0.495),
    "correlogram": (256, 0.46),
    "lbp": (768, 0.45),
}
each = pytest.mark.parametrize("name", STANDARD)


def get_part(name):
    return cbirlib.make_method(name).parts[0]


@each
def test_map_on_corel(name, corel):
    report = cbirlib.evaluate(cbirlib.build_index(corel, name))
    assert report.mean_average_precision >= STANDARD[name][1]


@each
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 1), (4, 4), (39, 41), (80, 79)])
def test_tiny_thin_and_flat_images(name, shape, noise):
    for image in (noise(*shape), np.zeros((*shape, 3)), np.ones((*shape, 3))):
        values = get_part(name).descriptor(image)
        assert values.shape == (STANDARD[name][0],)
        assert np.isfinite(values).all()


@each
@given(height=st.integers(1, 130), width=st.integers(1, 130))
def test_invariant_to_dtype_and_memory_order(name, height, width):
    image = np.random.default_rng(0).integers(0, 256, (height, width, 3), dtype=np.uint8)
    describe = get_part(name).descriptor
    np.testing.assert_array_equal(describe(np.asfortranarray(image / 255)), describe(image))


@each
def test_path_argument_raises_and_names_read_image(name):
    with pytest.raises(TypeError, match="read_image"):
        get_part(name).descriptor("photo.jpg")


@each
@pytest.mark.parametrize("order", ["C", "F"])
def test_distances_are_symmetric_and_copies_tie_exactly(name, order, starter):
    rows = [get_part(name).descriptor(cbirlib.read_image(path)) for path in starter.paths[::40]]
    table = np.array(rows * 7, dtype=np.float32, order=order)
    distances = get_part(name).metric.prepare(table)(table[:5])

    np.testing.assert_array_equal(distances, np.tile(distances[:, :5], 7))
    np.testing.assert_array_equal(distances[:, :5] == 0, np.eye(5, dtype=bool))
    np.testing.assert_allclose(distances[:, :5], distances[:, :5].T, rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "options", "length"),
    [
        ("scd", {"coefficients": 16, "discarded_bits": 2}, 16),
        ("cld", {"luma": 6, "chroma": 3}, 12),
        ("cld", {"luma": 64, "chroma": 1, "distance": "l1"}, 66),
        ("cedd", {"quantised": False}, 144),
        ("correlogram", {"space": "rgb", "bins": (2, 2, 2), "radii": (1, 9)}, 16),
        ("lbp", {"scales": 1}, 256),
    ],
)
def test_options_reach_the_index(name, options, length, starter):
    index = cbirlib.build_index(starter, name, **options)
    assert index.features[0].shape == (len(starter), length)
    assert index.search(cbirlib.read_image(starter.paths[3]), n=1).paths[0] == starter.paths[3]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("scd", {"coefficients": 257}, "coefficients must be an integer from 1 to 256"),
        ("scd", {"discarded_bits": -1}, "discarded_bits must be"),
        ("cld", {"chroma": 0}, "chroma must be"),
        ("correlogram", {"radii": 3}, "radii must list"),
        ("correlogram", {"radii": ()}, "radii must list"),
        ("correlogram", {"radii": (1, 64)}, "from 1 to 63"),
        ("lbp", {"scales": 2.5}, "scales must be"),
    ],
)
def test_invalid_options_raise(name, options, message):
    with pytest.raises(ValueError, match=message):
        cbirlib.make_method(name, **options).descriptors[0](np.zeros((8, 8, 3)))

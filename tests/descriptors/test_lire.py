"""Our values beside LIRE's. Where we differ, substituting LIRE's step must make them equal."""

import numpy as np
import pytest

from cbirlib import descriptors, edges
from cbirlib.descriptors import cld, correlogram, fcth, jcd, scd


def pair_with_lire(function, corel_sample, vectors):
    return np.array([function(image) for image in corel_sample.values()]), vectors[[*corel_sample]]


def test_cedd_matches_lire(corel_sample, lire):
    np.testing.assert_array_equal(
        *pair_with_lire(descriptors.cedd_histogram, corel_sample, lire["cedd"])
    )


def test_jcd_merge_matches_lire(lire):
    joined = [jcd.merge_codes(*pair) for pair in zip(lire["cedd"], lire["fcth"], strict=True)]
    np.testing.assert_array_equal(joined, lire["jcd"])


@pytest.mark.parametrize("name", ["fcth", "jcd"])
def test_fcth_and_jcd_differ_only_by_lires_overflow(name, corel_sample, lire, monkeypatch):
    function = getattr(descriptors, f"{name}_histogram")
    assert 0.98 < np.equal(*pair_with_lire(function, corel_sample, lire[name])).mean() < 1

    details = fcth._compute_haar_details
    monkeypatch.setattr(
        fcth, "_compute_haar_details", lambda cells: (details(cells) + 128) % 256 - 128
    )
    np.testing.assert_array_equal(*pair_with_lire(function, corel_sample, lire[name]))


def test_cld_differs_only_by_lires_quantiser(corel_sample, lire):
    ours, theirs = pair_with_lire(descriptors.colour_layout, corel_sample, lire["cld"])
    means = [0, 21, 27]
    assert np.abs(ours - theirs).max() == 1
    # The DC coefficient is an eighth of the thumbnail's sum. LIRE can round an exact half upwards.
    is_half = [
        cld.compute_thumbnail(image).sum(axis=(1, 2)) % 8 == 4 for image in corel_sample.values()
    ]
    assert ((ours == theirs)[:, means] | is_half).all()

    def compute_lire_ac_codes(image):
        y, cb, cr = cld.layout_waves(image)
        values = np.concatenate([y[1:21] // 2, cb[1:6], cr[1:6]]).clip(-256, 255)
        size = np.abs(values)
        steps = np.where(size < 64, size, np.where(size < 128, 32 + size // 2, 64 + size // 4))
        return (np.sign(values) * steps + 128) // 8

    waves = np.delete(lire["cld"], means, axis=1)
    assert np.equal(*pair_with_lire(compute_lire_ac_codes, corel_sample, waves)).mean() > 0.999


def compute_lire_hsv(image):
    """Hue in sixths of a turn, and saturation and value as bytes."""
    red, green, blue = np.moveaxis(image.astype(int), -1, 0)
    top, spread = image.max(axis=-1).astype(int), np.ptp(image, axis=-1).astype(int)
    turn = np.where(top == red, green - blue, np.where(top == green, blue - red, red - green))
    start = np.where(top == red, 6 * (green < blue), np.where(top == green, 2, 4))
    return start + turn / np.maximum(spread, 1), 255 * spread // np.maximum(top, 1), top


def test_correlogram_differs_only_by_lires_settings(corel_sample, lire):
    def compute_lire_correlogram(image):
        hue, saturation, value = compute_lire_hsv(image)
        colours = 8 * (hue * 60 // 45).astype(int) + 2 * (saturation // 64) + value // 128
        return np.floor(
            16 * correlogram.compute_match_probabilities(colours, 64, radii=(1, 2, 3, 4))
        ).ravel()

    np.testing.assert_array_equal(
        *pair_with_lire(compute_lire_correlogram, corel_sample, lire["correlogram"])
    )


def test_correlogram_with_our_colour_bins_is_close_to_lires(corel_sample, lire):
    def compute_floored_correlogram(image):
        return np.floor(16 * descriptors.auto_correlogram(image, radii=(1, 2, 3, 4)))

    assert (
        np.equal(
            *pair_with_lire(compute_floored_correlogram, corel_sample, lire["correlogram"])
        ).mean()
        > 0.9
    )


def test_scd_differs_only_by_lires_two_faults(corel_sample):
    image = corel_sample[0].copy()
    red, green, blue = np.moveaxis(image, -1, 0)
    hue, saturation, value = compute_lire_hsv(image)
    hue[(red > green) & (green == blue)] = 6
    bins = 16 * (4 * (value // 64) + saturation // 64) + (hue / 6 * 255).astype(int) // 16
    histogram = np.bincount(bins.ravel(), minlength=256).reshape(16, 16) / bins.size
    histogram[4:] = 0  # LIRE sees only the darkest pixels

    coefficients = scd.apply_haar_transform(scd.quantise_histogram(histogram))[:64]
    assert coefficients[:10].tolist() == [-136, 45, -20, 51, 7, 7, 18, 26, -31, -6]
    assert coefficients.sum() == 10


def test_ehd_codes_differ_only_by_lires_grey(corel_sample, lire):
    def codes(image):
        return edges.edge_codes(edges.edge_histogram(image))

    def compute_codes_of_lire_grey(image):
        luma = 0.299 * image[..., 0] + 0.587 * image[..., 1] + 0.114 * image[..., 2]
        return codes((219 * (luma / 256) + 16.5).astype(np.uint8))

    ours, theirs = pair_with_lire(codes, corel_sample, lire["ehd"])
    assert (np.abs(ours - theirs) <= 1).mean() > 0.98
    np.testing.assert_array_equal(
        *pair_with_lire(compute_codes_of_lire_grey, corel_sample, lire["ehd"])
    )

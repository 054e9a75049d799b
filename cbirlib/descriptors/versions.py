"""The version of each descriptor's output. Cached features are keyed on it.

Raise a version whenever a descriptor's values change; a test compares them with stored ones. A
function that is not listed here is treated as a user's: it is neither cached nor run in threads.
"""

DECODER_VERSION = 1
"""Raise it whenever `read_image` gives other pixels for some file."""

DESCRIPTOR_VERSIONS = {
    "cbirlib.descriptors.cedd.cedd_histogram": 1,
    "cbirlib.descriptors.cld.colour_layout": 1,
    "cbirlib.descriptors.clip.embed_image": 1,
    "cbirlib.descriptors.copy_features.extract_copy_keypoints": 1,
    "cbirlib.descriptors.copy_features.extract_thumbnails": 1,
    "cbirlib.descriptors.correlogram.auto_correlogram": 1,
    "cbirlib.descriptors.covariance.covariance_descriptor": 1,
    "cbirlib.descriptors.dinov2.dinov2_features": 1,
    "cbirlib.descriptors.fcth.fcth_histogram": 1,
    "cbirlib.descriptors.gradients.gradient_histogram": 1,
    "cbirlib.descriptors.jcd.jcd_histogram": 1,
    "cbirlib.descriptors.lbp.lbp_histogram": 1,
    "cbirlib.descriptors.ltp.ltp_histogram": 1,
    "cbirlib.descriptors.scd.scalable_colour": 1,
    "cbirlib.descriptors.sift.extract_root_sift": 1,
    "cbirlib.descriptors.tamura.tamura_features": 1,
    "cbirlib.edges.edge_histogram": 1,
    "cbirlib.hashing.compute_phash": 1,
    "cbirlib.histograms.area_histogram": 1,
    "cbirlib.histograms.colour_histogram": 1,
    "cbirlib.histograms.hsv_histogram": 1,
    "cbirlib.histograms.region_histograms": 1,
    "cbirlib.histograms.ycbcr_histogram": 1,
    "cbirlib.regions.colour_moments": 1,
    "cbirlib.regions.mean_colours": 1,
}

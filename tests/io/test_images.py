import io
import pickle
import struct
import subprocess
import sys
import zlib

import numpy as np
import PIL.Image
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import ImageCms, ImageOps

from cbirlib.datasets.loading import load_collection
from cbirlib.io import images
from cbirlib.io.images import read_image
from tests.paths import PROJECT_ROOT

CASES = PROJECT_ROOT / "tests/data/cases"


def encode_image(pil_image, kind="PNG", **options):
    file = io.BytesIO()
    pil_image.save(file, kind, **options)
    return file.getvalue()


def build_png(width, height, depth, colour_type, rows=b"", **chunks):
    """A PNG written by hand, for what Pillow cannot write."""
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    content = b"\x89PNG\r\n\x1a\n"
    for name, data in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        body = name.encode() + data
        content += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return content


def compute_mean_error(one, other):
    return np.abs(one.astype(float) - other).mean()


@pytest.fixture
def formats(shared_data):
    return shared_data / "formats"


def test_every_route_gives_the_same_writable_pixels(tmp_path):
    red = np.zeros((4, 6, 3), np.uint8)
    red[..., 0] = 255
    pil_image = PIL.Image.fromarray(red)
    pil_image.save(tmp_path / "red.png")
    upload = encode_image(pil_image)
    routes = [tmp_path / "red.png", str(tmp_path / "red.png"), upload, memoryview(upload)]
    for source in [*routes, pil_image, red, red / 255]:
        image = read_image(source)
        assert image.dtype == np.uint8 and image.tolist() == red.tolist()
        image[:] = 0


@pytest.mark.parametrize(
    "mode, colour, kind, expected",
    [
        ("1", 1, "PNG", [255, 255, 255]),
        ("L", 90, "PNG", [90, 90, 90]),
        ("LA", (0, 51), "PNG", [204, 204, 204]),
        ("P", (10, 200, 30), "GIF", [10, 200, 30]),
        ("RGBA", (255, 0, 0, 51), "PNG", [255, 204, 204]),
        ("CMYK", (255, 0, 0, 0), "TIFF", [0, 255, 255]),
        ("CMYK", (255, 0, 0, 0), "JPEG", [0, 255, 255]),
        ("I;16", 100 * 257, "PNG", [100, 100, 100]),
        ("I;16", 100 * 257, "PPM", [100, 100, 100]),
        ("F", 0.2, "TIFF", [51, 51, 51]),
    ],
)
def test_modes(mode, colour, kind, expected):
    pil_image = PIL.Image.new(mode, (3, 2), colour)
    assert read_image(encode_image(pil_image, kind)).tolist() == [[expected] * 3] * 2
    assert read_image(pil_image).tolist() == [[expected] * 3] * 2


def test_a_transparent_colour_in_sixteen_bits():
    grey = build_png(2, 1, 16, 0, b"\0\x10\x20\x40\x40", tRNS=b"\x10\x20")
    colour = build_png(2, 1, 16, 2, b"\0" + b"\x10\x20" * 3 + b"\x40\x40" * 3, tRNS=b"\x10\x20" * 3)
    assert read_image(grey).tolist() == read_image(colour).tolist() == [[[255] * 3, [64] * 3]]


@given(arrays(np.uint8, st.tuples(st.integers(1, 30), st.integers(1, 30), st.just(4))))
def test_a_lossless_file_and_its_array_agree_at_any_size(pixels):
    file = encode_image(PIL.Image.fromarray(pixels))
    for side in (None, 7):
        assert np.array_equal(read_image(file, max_side=side), read_image(pixels, max_side=side))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("tag", range(1, 9))
def test_rotation_tags(kind, tag, encode):
    exif = PIL.Image.Exif()
    exif[0x0112] = tag
    file = encode(kind, exif=exif)
    expected = np.asarray(ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(file))))
    assert expected.shape == ((48, 32, 3) if tag > 4 else (32, 48, 3))
    pil_image = PIL.Image.open(io.BytesIO(file))
    for source in (file, pil_image, pil_image):
        assert np.array_equal(read_image(source), expected)
    assert read_image(file, max_side=12).shape == ((12, 8, 3) if tag > 4 else (8, 12, 3))


def test_rotation_tag_after_the_frame_header(encode):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    content, tags = encode(), exif.tobytes()
    segment = b"\xff\xe1" + struct.pack(">H", len(tags) + 2) + tags
    moved = content.replace(b"\xff\xda", segment + b"\xff\xda")
    assert np.array_equal(read_image(moved), np.rot90(read_image(content), -1))


@pytest.mark.parametrize(
    "options",
    [{}, {"progressive": True}, {"subsampling": 0}, {"subsampling": 1}, {"keep_rgb": True}],
)
@pytest.mark.parametrize("has_profile", [False, True])
def test_a_small_jpeg_has_the_pixels_of_pillow(options, has_profile, starter):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes() * has_profile
    picture = PIL.Image.fromarray(starter.image(0)[:45, :67])
    content = encode_image(picture, "JPEG", icc_profile=profile, **options)
    assert np.array_equal(read_image(content), PIL.Image.open(io.BytesIO(content)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("tags", [b"nonsense", b"II*\0\xff\xff\xff\xff", b"MM\0*\0\0\0\x08\0\x09"])
def test_a_damaged_tag_is_read_as_stored(tags, encode):
    assert np.array_equal(read_image(encode(exif=b"Exif\0\0" + tags)), read_image(encode()))


def test_invalid_profile_is_ignored(encode):
    lab = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    for profile in (b"nonsense", lab):
        assert np.array_equal(read_image(encode(icc_profile=profile)), read_image(encode()))


def test_a_reduced_jpeg_is_close_to_its_reduced_array(starter):
    file = encode_image(PIL.Image.fromarray(starter.image(0)).resize((2501, 1877)), "JPEG")
    small = read_image(file, max_side=512)
    assert small.shape == (384, 512, 3)
    assert compute_mean_error(small, read_image(read_image(file), max_side=512)) < 1.5


def test_every_sample_file_reads(formats):
    files = list(formats.glob("*/*"))
    assert len(files) == 79
    for file in files:
        image = read_image(file, max_side=512)
        assert image.dtype == np.uint8 and image.shape[2] == 3 and max(image.shape) <= 512


def test_sample_orientations_agree(formats):
    first, *others = (read_image(f, max_side=90) for f in sorted(formats.glob("exif_*/*")))
    assert all(compute_mean_error(first, other) < 4 for other in others)
    assert read_image(formats / "heic/arrow.heic", max_side=512).shape == (512, 384, 3)
    assert read_image(formats / "avif/rot1mir0.avif").shape == (427, 640, 3)


def test_samples_with_a_transparent_background_show_white(formats):
    for file in [*formats.glob("pngsuite/tb*"), formats / "webp/transparent.webp"]:
        assert read_image(file)[0, 0].tolist() == [255, 255, 255], file.name


def test_adobe_rgb_follows_its_published_matrix(formats):
    file = formats / "jpeg_icc/xmp_test.jpg"
    stored = np.asarray(PIL.Image.open(file))[::8, ::8]
    to_srgb = np.array([[1.39836, -0.39836, 0], [0, 1, 0], [0, -0.04293, 1.04293]])
    linear = ((stored / 255) ** (563 / 256) @ to_srgb.T).clip(0, 1)
    expected = 255 * np.where(
        linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055
    )
    assert (
        compute_mean_error(read_image(file)[::8, ::8], expected)
        < 0.5
        < compute_mean_error(stored, expected)
    )


def test_an_animation_gives_its_first_frame():
    first, second = (PIL.Image.new("RGB", (2, 2), colour) for colour in ("red", "blue"))
    file = encode_image(first, "GIF", save_all=True, append_images=[second])
    assert read_image(file)[0, 0].tolist() == [255, 0, 0]


def test_errors_name_their_cause(tmp_path, encode, monkeypatch):
    for source, cause in [
        (b"", "empty"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "not a JPEG"),
        (encode()[:-500], "truncated"),
        (tmp_path / "missing.jpg", "no image at"),
        (tmp_path, "no image at"),
    ]:
        with pytest.raises(OSError, match=cause) as caught:
            read_image(source)
        assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    monkeypatch.setattr(images, "MAX_UPLOAD_BYTES", 100)
    with pytest.raises(ValueError, match="limit"):
        read_image(encode())


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory in Linux's way")
def test_the_pixel_limit_under_a_memory_cap(tmp_path, encode):
    """With 300 MB to spare, 200 megapixels are indexed, and larger images are skipped."""
    PIL.Image.new("L", (16320, 12240), 90).save(tmp_path / "phone.jpg")
    (tmp_path / "over.png").write_bytes(build_png(16000, 16000, 8, 2))
    (tmp_path / "large.png").write_bytes(build_png(16000, 15000, 8, 2))
    (tmp_path / "far.png").write_bytes(build_png(100_000, 100_000, 8, 2))
    script = """
import os, resource
import cbirlib as cbir
used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 10**6,) * 2)
photos = cbir.load_collection(".")
photos = cbir.build_index(photos, lambda image: image.mean(axis=(0, 1))).photos
print(photos.names, photos.image(0).shape, *(reason for _, reason in photos.skipped))
"""
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout.startswith("['phone.jpg'] (384, 512, 3)"), result.stderr
    assert result.stdout.count("limit of 250 megapixels") == 2
    assert "not enough memory" in result.stdout and "large.png" in result.stderr


def test_unusual_files_match_their_references():
    photos = load_collection(CASES)
    assert len(photos) == len(list(CASES.iterdir())) and not photos.skipped
    for index, name in enumerate(photos.names):
        expected = read_image(CASES / f"expected-{'grey' if 'grey' in name else 'colour'}.png")
        assert compute_mean_error(photos.image(index), expected) < 3, name


@pytest.mark.parametrize(
    "options", [{}, {"progressive": True}, {"restart_marker_blocks": 1}, {"subsampling": 0}]
)
def test_missing_end_marker_is_distinguished_from_truncation(options, encode):
    content = encode(**options)
    for length in (-1, -2):
        assert np.array_equal(read_image(content[:length]), read_image(content))
    last_scan = content.rindex(b"\xff\xda")
    for length in range(last_scan + 20, len(content) - 20, 3):
        with pytest.raises(OSError, match="it is damaged"):
            read_image(content[:length])


def test_heic_thumbnail_is_never_decoded():
    noise = np.random.default_rng(0).integers(0, 256, (128, 192, 3), dtype=np.uint8)
    heif = pillow_heif.from_pillow(PIL.Image.fromarray(noise))
    heif.save(file := io.BytesIO(), thumbnails=[96], quality=10)
    assert PIL.Image.open(file).draft(None, (64, 42))  # the thumbnail is eligible
    expected = read_image(read_image(file.getvalue()), max_side=64)
    assert np.array_equal(read_image(file.getvalue(), max_side=64), expected)


def test_dark_16_bit_png_and_pgm_keep_their_declared_range():
    dark = PIL.Image.new("I;16", (2, 2), 200)
    assert [read_image(encode_image(dark, kind)).max() for kind in ("PNG", "PPM")] == [1, 1]
    assert read_image(b"P5 1 1 4095 " + struct.pack(">H", 819)).max() == 51


def test_avif_at_the_pixel_limit_is_read(encode, monkeypatch):
    content, scale = encode("AVIF", size=(50, 50)), images.MAX_PIXELS // 2500
    monkeypatch.setattr(PIL.Image, "MAX_IMAGE_PIXELS", PIL.Image.MAX_IMAGE_PIXELS // scale)
    monkeypatch.setattr(images, "MAX_PIXELS", 2500)
    assert read_image(content).shape == (50, 50, 3)

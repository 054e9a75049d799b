"""The embeddings in data/embeddings: which images match them, and that they are up to date."""

import io
import shutil

import cv2
import numpy as np
import PIL.Image
import PIL.ImageFilter
import pytest

import cbirlib as cbir
from cbirlib._utils.resources import BUILT_IN_COLLECTIONS
from cbirlib.descriptors import clip, dinov2, precomputed
from cbirlib.descriptors.precomputed import find_image_embedding, load_table, read_source
from cbirlib.teaching.authoring import embeddings
from cbirlib.teaching.lessons.lesson19.prompts import list_prompts

SAMPLE_PATHS = [
    "starter/galaxies/m104.jpg",
    "starter/tools/hammer1.jpg",
    "produce/kiwi/kiwi-03.jpg",
    "clothing/hat/hat-15.jpg",
    "cartons/oatly-oat-milk/oatly-oat-milk-02.jpg",
]


def get_stored_embedding(name, path):
    table = load_table(name)
    return table["embeddings"][(table["paths"] == path) & (table["edits"] == "none")][0]


def recompress(image):
    file = io.BytesIO()
    PIL.Image.fromarray(image).save(file, "JPEG", quality=60)
    return cbir.read_image(file.getvalue())


def invert_one_pixel(image):
    edited = image.copy()
    edited[7, 9] ^= 128
    return edited


EDITS = {
    "recompressed": recompress,
    "one pixel": invert_one_pixel,
    "mirrored": lambda image: image[:, ::-1],
    "shifted": lambda image: np.roll(image, 1, axis=1),
    "cropped": lambda image: image[1:],
    "darker": lambda image: np.maximum(image, 4) - 4,
    "blurred": lambda image: np.asarray(PIL.Image.fromarray(image).filter(PIL.ImageFilter.SMOOTH)),
}


@pytest.mark.parametrize("path", SAMPLE_PATHS)
def test_match_survives_decoder_differences(path):
    image, _ = read_source(path, "none")
    noise = np.random.default_rng(0).integers(-2, 3, image.shape)
    variants = [(image + offset).clip(0, 255) for offset in (noise, np.int16(2), np.int16(-2))]
    variants.append(cv2.imread(precomputed.DATA / path, cv2.IMREAD_COLOR_RGB))
    for variant in variants:
        actual = find_image_embedding("clip", variant.astype(np.uint8))
        np.testing.assert_allclose(actual, get_stored_embedding("clip", path), atol=1e-3)


@pytest.mark.parametrize("edit", EDITS)
def test_edited_image_does_not_match(edit):
    for path in SAMPLE_PATHS:
        assert find_image_embedding("dinov2", EDITS[edit](read_source(path, "none")[0])) is None


def test_replaced_built_in_file_does_not_match(tmp_path, monkeypatch):
    path = SAMPLE_PATHS[3]
    edited = invert_one_pixel(read_source(path, "none")[0])
    monkeypatch.setattr(precomputed, "DATA", tmp_path)
    assert find_image_embedding("clip", edited) is None  # the file is missing
    (tmp_path / path).parent.mkdir(parents=True)
    PIL.Image.fromarray(edited).save(tmp_path / path, "PNG")
    assert find_image_embedding("clip", edited) is None


def test_content_decides_the_match_and_not_the_name(tmp_path, without_deep_extra):
    hat, kiwi = SAMPLE_PATHS[3], SAMPLE_PATHS[2]
    shutil.copy(precomputed.DATA / kiwi, tmp_path / "hat-15.jpg")
    shutil.copy(precomputed.DATA / hat, tmp_path / "renamed.jpg")
    expected = [get_stored_embedding("clip", path) for path in (kiwi, hat)]
    np.testing.assert_allclose(cbir.build_index(tmp_path, "clip").features[0], expected, atol=1e-3)


@pytest.mark.parametrize("method", ["clip", "dinov2"])
@pytest.mark.parametrize("collection", BUILT_IN_COLLECTIONS)
def test_built_in_collection_needs_no_extra(collection, method, without_deep_extra, cache):
    index = cbir.build_index(cbir.load_collection(collection), method, rerank=False)
    expected = [get_stored_embedding(method, f"{collection}/{name}") for name in index.photos.names]
    np.testing.assert_allclose(index.features[0], expected, atol=1e-3)


def test_other_inputs_and_models_need_the_extra(starter, without_deep_extra):
    for embed in (
        lambda: clip.embed_text("a teapot on a unicycle"),
        lambda: clip.embed_image(starter.image(0)[1:]),
        lambda: clip.embed_text("a red dress", model="another/model"),
        lambda: clip.embed_image(starter.image(0), model="another/model"),
        lambda: cbir.build_index(starter, "dinov2", model="another/model"),
    ):
        with pytest.raises(ImportError, match=r"deep extra.*pip install torch transformers"):
            embed()


def test_tables_list_the_current_photos_and_prompts():
    for name in ("clip", "dinov2"):
        table = load_table(name)
        expected = embeddings.list_sources(with_edits=name == "dinov2")
        assert list(zip(table["paths"], table["edits"], strict=True)) == expected
    assert set(load_table("clip-text")["texts"]) == set(map(clip.normalise_text, list_prompts()))


@pytest.mark.parametrize(("name", "module"), [("clip", clip), ("dinov2", dinov2)])
def test_sample_of_images_agrees_with_the_model(name, module, transformers):
    table = load_table(name)
    sampled_paths = np.isin(table["paths"], [*SAMPLE_PATHS, embeddings.PROBE_PATH])
    rows = np.flatnonzero(sampled_paths & (table["edits"] == "none"))
    rows = np.union1d(rows, np.flatnonzero(table["paths"] == "starter/tools/hammer1.jpg"))
    images = [read_source(table["paths"][row], table["edits"][row])[0] for row in rows]
    actual = [find_image_embedding(name, image) for image in images]
    np.testing.assert_allclose(actual, module.run_image_encoder(images), atol=1e-3)


def test_sample_of_prompts_agrees_with_the_model(transformers):
    prompts = list_prompts()[::25]
    np.testing.assert_allclose(clip.embed_texts(prompts), clip.run_text_encoder(prompts), atol=1e-3)


def test_update_computes_only_new_rows(tmp_path, monkeypatch, request):
    monkeypatch.setattr(precomputed, "EMBEDDINGS_DIRECTORY", tmp_path)
    request.addfinalizer(load_table.cache_clear)
    encoded = []

    def encode(texts):
        encoded.append(texts)
        return np.array([[len(text), 1.0] for text in texts])

    embeddings.update_text_table("texts", ["b", "Old"], encode, force=False)
    embeddings.update_text_table("texts", ["b", "aaaa"], encode, force=False)
    assert load_table("texts")["embeddings"].tolist() == [[4, 1], [1, 1]]
    embeddings.update_text_table("texts", ["b"], encode, force=True)
    assert encoded == [["b", "old"], ["aaaa"], ["b"]]

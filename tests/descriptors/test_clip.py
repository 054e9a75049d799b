import json
import subprocess
import sys

import joblib
import numpy as np
import pytest
from typer.testing import CliRunner

import cbirlib as cbir
from cbirlib.cli import app
from cbirlib.descriptors import clip, dinov2, networks


@pytest.fixture(scope="module")
def processor(transformers):
    return transformers.CLIPProcessor(
        transformers.CLIPImageProcessorPil.from_pretrained(clip.MODEL),
        transformers.CLIPTokenizer.from_pretrained(clip.MODEL),
    )


@pytest.fixture(scope="module")
def tiny_model(transformers, processor, tmp_path_factory):
    """The directory of a randomly initialised CLIP model with 64-pixel inputs and 8 outputs."""
    directory = tmp_path_factory.mktemp("tiny-clip")
    size = {"hidden_size": 48, "intermediate_size": 16, "num_hidden_layers": 1}
    config = transformers.CLIPConfig(
        text_config=size, vision_config=size | {"image_size": 64}, projection_dim=8
    )
    transformers.set_seed(0)
    transformers.CLIPModel(config).save_pretrained(directory)
    processor.tokenizer.save_pretrained(directory)
    transformers.CLIPImageProcessorPil(size=64, crop_size=64).save_pretrained(directory)
    return directory


@pytest.fixture(scope="module")
def clothing_index():
    return cbir.build_index("clothing", "clip")


def test_embeddings_agree_with_the_transformers_pipeline(processor, starter):
    images = [starter.image(0)[1:], starter.image(50).transpose(1, 0, 2), starter.image(90)[:31]]
    texts = ["A  Bison\non the PRAIRIE", "fish", "un café très chaud ☕, isn't it?"]
    network = clip.load_network()
    inputs = processor(text=texts, images=images, padding=True, return_tensors="pt")
    expected = network(**inputs.to(network.device))
    for actual, reference in [
        (clip.embed_images(images), expected.image_embeds),
        (clip.embed_texts(texts), expected.text_embeds),
    ]:
        np.testing.assert_allclose(actual, reference.detach().cpu(), atol=1e-4)


def test_precomputed_and_computed_rows_keep_their_order(transformers):
    texts = ["a teapot", "A red  DRESS ", "a unicycle", "boots"]
    np.testing.assert_allclose(clip.embed_texts(texts), clip.run_text_encoder(texts), atol=1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (3, 3), (1, 100_000), (100_001, 2)])
def test_input_has_a_fixed_shape(shape, transformers):
    assert clip.preprocess_image(np.zeros((*shape, 3), np.uint8)).shape == (3, 224, 224)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "empty"), (" \n\t", "empty"), ("red " * 76, "too long"), ("x" * 10**6, "too long")],
    ids=["empty", "whitespace", "many words", "one long word"],
)
def test_invalid_text_is_refused_without_the_extra(
    text, message, clothing_index, without_deep_extra
):
    with pytest.raises(ValueError, match=message):
        clothing_index.search(text=text)


def test_limit_counts_tokens(tiny_model):
    assert clip.embed_text("red " * 75, model=tiny_model).shape == (8,)
    with pytest.raises(ValueError, match=r"at most 75 tokens.*got 76 tokens"):
        clip.embed_text("red " * 74 + "red!", model=tiny_model)


def test_special_token_in_a_text_does_not_truncate_it(tiny_model):
    hat, dress = clip.embed_texts(
        ["a <|endoftext|> hat", "a <|endoftext|> dress"], model=tiny_model
    )
    assert not np.allclose(hat, dress)


def test_text_search_needs_no_extra(clothing_index, without_deep_extra, tmp_path):
    clothing_index.save(tmp_path / "index")
    for index in clothing_index, cbir.load_index(tmp_path / "index"):
        assert set(index.search(text="A photo of a hat", n=30).labels) == {"hat"}


def test_method_without_a_text_encoder_refuses_text(starter):
    with pytest.raises(ValueError, match="clip"):
        cbir.build_index(starter, "dinov2").search(text="a bird")


def test_model_directory_serves_images_and_texts(tiny_model, starter, tmp_path):
    photos = starter.subset(range(20))
    cbir.build_index(photos, "clip", model=tiny_model).save(tmp_path / "index")
    index = cbir.load_index(tmp_path / "index")
    images = np.array([clip.embed_image(photos.image(i), model=tiny_model) for i in range(20)])
    expected = 1 - images @ clip.embed_text("a red dress", model=tiny_model)
    hits = index.search(text="a red dress", n=20)
    np.testing.assert_allclose(hits.distances, expected[hits.positions], atol=1e-5)


def test_directory_without_a_tokeniser_is_refused(tiny_model, tmp_path):
    for name in ("config.json", "model.safetensors"):
        (tiny_model / name).copy_into(tmp_path)
    with pytest.raises(OSError, match=r"the \.json files"):
        clip.embed_text("a hat", model=tmp_path)


def test_other_architecture_is_refused(tiny_model):
    with pytest.raises(ValueError, match="which is a dinov2 model"):
        clip.load_network(dinov2.MODEL)
    with pytest.raises(ValueError, match="which is a clip model"):
        dinov2.load_network(tiny_model)


def test_weights_go_to_the_accelerator(transformers, tiny_model, monkeypatch):
    import torch

    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("meta"))
    assert networks.load_weights(transformers, str(tiny_model)).device.type == "meta"


def test_extraction_runs_in_batches(tiny_model, starter, cache):
    batch_sizes = []
    hook = clip.load_network(tiny_model).visual_projection.register_forward_hook(
        lambda _module, _inputs, output: batch_sizes.append(len(output))
    )
    with hook:
        cbir.build_index(starter.subset(range(40)), "clip", model=tiny_model)
    assert sum(batch_sizes) == 40 and len(batch_sizes) < 10


def test_extraction_runs_on_dask(tiny_model, starter, cache):
    distributed = pytest.importorskip("distributed")
    photos = starter.subset(range(70))
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", processes=True, **options) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        computed = cbir.build_index(photos, "clip", model=tiny_model).features[0]
        precomputed = cbir.build_index(photos, "dinov2").features[0]
        assert all(client.run(lambda: "torch" in __import__("sys").modules).values())
    images = [photos.image(position) for position in range(len(photos))]
    np.testing.assert_allclose(computed, clip.embed_images(images, model=tiny_model), atol=1e-5)
    np.testing.assert_allclose(precomputed, dinov2.embed_images(images), atol=1e-6)


OPENMP_SCRIPT = """
import sys
import numpy as np
import cbirlib as cbir

photos = cbir.load_collection("starter").subset(range(0, 193, 4))
for _ in range(2):
    index = cbir.build_index(photos, "clip", model=sys.argv[1], rerank=False)
    rows = np.ascontiguousarray(index.features[0])
    import cv2, faiss, sklearn.cluster
    assert len(cv2.SIFT_create().detect(photos.image(0))) > 0
    assert faiss.knn(rows, rows, 1)[1].ravel().tolist() == list(range(len(rows)))
    assert len(set(sklearn.cluster.KMeans(3, random_state=0).fit_predict(rows))) == 3
    assert len(index.search(text="a bird", n=3)) == 3
"""


def test_openmp_libraries_share_one_process(tiny_model, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    command = [sys.executable, "-c", OPENMP_SCRIPT, tiny_model]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr


def test_path_of_an_indexed_photo_is_that_photo(tiny_model, starter):
    index = cbir.build_index(starter.subset(range(20)), "clip", model=tiny_model)
    for position, path in enumerate(index.photos.paths):
        hits = index.search(path)
        assert hits.query == position and hits.query_image is None


def test_command_searches_by_text_with_clip(without_deep_extra):
    result = CliRunner().invoke(app, ["search", "--text", "Boots", "--in", "clothing", "--json"])
    assert [row["label"] for row in json.loads(result.stdout)] == ["shoes"] * 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--text", " "], "empty"), (["--text", "boots", "--method", "hsv"], "no text encoder")],
)
def test_command_refuses_text_before_it_reads_photos(arguments, message):
    result = CliRunner().invoke(app, ["search", *arguments, "--in", "no such directory"])
    assert result.exit_code != 0 and message in f"{result.output}{result.exception}"


def test_corel_class_prompts_rank_their_class_first(transformers, corel):
    index = cbir.build_index(corel.subset(range(100, 1000, 50)), "clip")
    for label in np.unique(index.photos.labels):
        assert index.search(text=f"a photo of {label}", n=1).labels.tolist() == [label]

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import PIL.Image
import pytest

import cbirlib as cbir
from cbirlib.descriptors.dinov2 import MODEL, dinov2_features, load_network, network_input


@pytest.mark.parametrize("shape", [(1, 1), (1, 512), (512, 2), (300, 200)])
def test_input_has_a_fixed_shape(shape):
    assert network_input(np.zeros(shape)).shape == (3, 224, 224)


def test_embedding_agrees_with_the_transformers_pipeline(transformers, starter):
    processor = transformers.BitImageProcessorPil.from_pretrained(MODEL)
    image = starter.image(starter.find("owl"))
    inputs = processor(PIL.Image.fromarray(image), return_tensors="pt").to(load_network().device)
    expected = load_network()(**inputs).pooler_output[0].detach().cpu().numpy()
    assert dinov2_features(image) @ expected / np.linalg.norm(expected) > 0.98


def test_architecture_is_as_lesson_13_describes(transformers):
    network = load_network()
    assert round(network.num_parameters() / 1e6) == 22
    assert (network.config.num_hidden_layers, network.config.patch_size) == (12, 14)


def test_saved_index_finds_a_reduced_copy(transformers, starter, tmp_path):
    cbir.build_index(starter, "dinov2").save(tmp_path / "index")
    copy = PIL.Image.fromarray(starter.image(35)).reduce(2)
    assert cbir.load_index(tmp_path / "index").search(copy, n=1).positions.tolist() == [35]


def test_directory_loads_once_without_output(transformers, starter, tmp_path, capfd):
    load_network().save_pretrained(tmp_path)
    capfd.readouterr()
    with ThreadPoolExecutor(3) as pool:
        networks = list(pool.map(load_network, [tmp_path] * 3))
    assert networks[0] is networks[1] is networks[2] and capfd.readouterr() == ("", "")
    image = starter.image(0)[1:]
    np.testing.assert_allclose(
        dinov2_features(image, model=tmp_path), dinov2_features(image), atol=1e-5
    )


def test_missing_or_truncated_weights_raise_oserror(transformers, tmp_path):
    with pytest.raises(OSError, match=r"copy config\.json and model\.safetensors"):
        load_network(tmp_path)
    load_network().config.save_pretrained(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(OSError, match=r"copy config\.json and model\.safetensors"):
        load_network(tmp_path)


def test_offline_error_explains_how_to_get_the_model(transformers, starter, tmp_path):
    PIL.Image.fromarray(starter.image(0)[1:]).save(tmp_path / "query.png")
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "cbirlib", "search", tmp_path / "query.png", "--method=dinov2"]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "go online for the first run" in run.stderr and "Traceback" not in run.stderr

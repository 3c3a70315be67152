import json
import shutil
import sys
from importlib.util import find_spec

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.ml.encoders import registry
from corefinery.ml.encoders.registry import find_encoder, prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings

needs_extra = pytest.mark.skipif(
    not all(map(find_spec, registry.PACKAGES)), reason="needs corefinery[neural]"
)


@pytest.fixture
def copy(tiny_folder, tmp_path):
    find_encoder.cache_clear()
    return shutil.copytree(tiny_folder, tmp_path / "encoder")


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(CorefineryError, match=r'torch.*pip install "corefinery\[neural\]"'):
        prepare_encoder(EncoderSettings())


@needs_extra
def test_layers_default_to_five_sixths_and_cannot_exceed_the_depth(copy):
    assert prepare_encoder(EncoderSettings(name=str(copy))).layers == 2
    with pytest.raises(CorefineryError, match="has 3 layers"):
        prepare_encoder(EncoderSettings(name=str(copy), layers=4))


@needs_extra
@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("{", "config.json cannot be read"),
        (json.dumps({"model_type": "gpt2"}), "gpt2 model"),
        (json.dumps({"model_type": "bert", "hidden_act": "relu"}), "design that cannot run"),
    ],
)
def test_an_unusable_configuration_is_named(copy, config, message):
    (copy / "config.json").write_text(config)
    with pytest.raises(CorefineryError, match=message):
        prepare_encoder(EncoderSettings(name=str(copy)))


@needs_extra
def test_a_missing_file_or_folder_is_named(copy):
    (copy / "tokenizer.json").unlink()
    with pytest.raises(CorefineryError, match=r"has no tokenizer\.json"):
        prepare_encoder(EncoderSettings(name=str(copy)))
    with pytest.raises(CorefineryError, match="is not a folder"):
        prepare_encoder(EncoderSettings(name=str(copy / "elsewhere")))


@needs_extra
def test_a_moved_encoder_is_found_through_the_variable_but_a_changed_one_is_refused(
    copy, monkeypatch
):
    record = prepare_encoder(EncoderSettings(name=str(copy)))
    moved = copy.rename(copy.with_name("moved"))
    with pytest.raises(CorefineryError, match="COREFINERY_ENCODER"):
        find_encoder(record)
    monkeypatch.setenv("COREFINERY_ENCODER", str(moved))
    assert find_encoder(record) == moved

    find_encoder.cache_clear()
    with (moved / "model.safetensors").open("ab") as file:
        file.write(b" ")
    with pytest.raises(CorefineryError, match="does not hold the encoder"):
        find_encoder(record)

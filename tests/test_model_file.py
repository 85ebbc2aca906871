"""A model file is untrusted, and an old one goes on opening."""

import json
import os
from pathlib import Path
from random import Random

import numpy as np
import pytest
import safetensors.numpy

import ccgnum
from ccgnum import CcgnumError, Model, Parser
from ccgnum.formats.names import OUTPUTS
from ccgnum.inspection import describe, nearest
from ccgnum.model import FORMAT, SHIPPED, locate
from ccgnum.options import DECODERS

# Never make these again: they stand for the files that users have. A new format adds its own.
MODELS = sorted((Path(__file__).parent / "models").glob("*.ccgnum"))
CURRENT = [path for path in MODELS if path.name.startswith(f"format-{FORMAT}")]


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_saved_model_opens_whole_and_parses(corpus, tmp_path, path):
    Model.load(path).save(tmp_path / "new.gz")
    before, after = map(safetensors.numpy.load_file, (path, tmp_path / "new.gz"))
    assert all(np.array_equal(before[name], after[name]) for name in before.keys() - {"header", "checksum"})
    old, new = (json.loads(each["header"].tobytes()) for each in (before, after))
    assert all(new[key] == old[key] for key in old.keys() - {"tagger", "sizes"})
    for decoder in ("viterbi", "bp"):
        assert ccgnum.evaluate(ccgnum.load(path, decoder=decoder), corpus)["labelled_f1"] == 100


def test_the_current_format_has_examples_and_the_shipped_models_have_checksums():
    assert CURRENT and all("checksum" in safetensors.numpy.load_file(locate(name)) for name in SHIPPED)


@pytest.mark.parametrize("path", CURRENT, ids=lambda path: path.stem)
def test_a_truncated_or_altered_file_is_refused(path, tmp_path):
    content, rng, copy = path.read_bytes(), Random(0), tmp_path / "m"
    start = 8 + int.from_bytes(content[:8], "little")
    flipped = (
        content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
        for at in rng.sample(range(start, len(content)), 200)
    )
    for damaged in (*flipped, *(content[:size] for size in (0, 7, start // 2, start, -1)), content + b"\0"):
        copy.write_bytes(damaged)
        with pytest.raises(CcgnumError, match="m: not a ccgnum model, or a damaged one"):
            Model.load(copy)


def test_a_newer_file_asks_for_an_upgrade_and_a_pickle_is_not_run(tmp_path):
    safetensors.numpy.save_file({"new": np.zeros(1)}, tmp_path / "m", {"ccgnum": str(FORMAT + 1)})
    with pytest.raises(CcgnumError, match="upgrade ccgnum"):
        Model.load(tmp_path / "m")
    (tmp_path / "m").write_text(f"cos\nmkdir\n(V{tmp_path / 'ran'}\ntR.")
    with pytest.raises(CcgnumError, match="not a ccgnum model"):
        Model.load(tmp_path / "m")
    assert not (tmp_path / "ran").exists()


def _alter_array(array, rng):
    if rng.random() < 0.3 or not array.size:
        return rng.choice([array[:-1], array[:0], array.T, array[None], array.astype(float), array.repeat(2, 0)])
    values = [-1, 0, 1, 2, 7, 255, 30_000] + [np.nan, np.inf, 60_000, -60_000] * (array.dtype.kind == "f")
    changed = array.copy()
    changed.flat[rng.choice([rng.randrange(array.size), slice(None)])] = np.array(rng.choice(values)).astype(
        array.dtype
    )
    return rng.choice([changed, changed, np.roll(array, 1)])


def _alter_json(value, rng):
    if value and isinstance(value, dict | list) and rng.random() < 0.85:
        key = rng.choice([*value] if isinstance(value, dict) else range(len(value)))
        value[key] = _alter_json(value[key], rng)
        return value
    return rng.choice(
        [None, -1, 0, 1, 4, 1.5, 10**15, True, "", "a b", "N", r"S\NP", "NP[conj]", "fa", "sparse", [], {}]
    )


def test_a_forged_file_is_refused_or_harmless(tmp_path):
    """It has no checksum to give it away. CI runs this with bounds checks too."""
    opened = 0
    for seed in range(int(os.environ.get("CCGNUM_FUZZ", 400))):
        rng = Random(seed)
        tensors = safetensors.numpy.load_file(rng.choice(CURRENT))
        del tensors["checksum"]
        if rng.random() < 0.5:
            header = _alter_json(json.loads(tensors["header"].tobytes()), rng)
            tensors["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        else:
            name = rng.choice(sorted(tensors))
            tensors[name] = np.ascontiguousarray(_alter_array(tensors[name], rng))
        safetensors.numpy.save_file(tensors, tmp_path / "m", {"ccgnum": str(FORMAT)})
        try:
            model = Model.load(tmp_path / "m")
            parse = Parser(model).using(decoder=rng.choice(DECODERS)).parse("the cat sees Kim often .")
        except CcgnumError:
            continue
        opened += 1
        assert len(parse.supertags) == 6 and parse.format(rng.choice(OUTPUTS)), seed
        assert describe(model) and nearest(model, model.grammar.tags[0]) is not None
    assert opened > 20

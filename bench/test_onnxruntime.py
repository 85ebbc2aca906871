"""Our network beside onnxruntime's, both in 8 bits on one core, with two bi-LSTM layers of 128 states.

The weights are random. onnxruntime gets sentences sorted by length in batches of 32, which spares it most padding.
"""

import numpy as np
import pytest

from ccgnum.nn import quantised
from ccgnum.nn.weights import random_arrays
from ccgnum.taggers.kinds import Sizes
from ccgnum.taggers.network import Network

onnx = pytest.importorskip("onnx", reason="pip install onnx onnxruntime")
onnxruntime = pytest.importorskip("onnxruntime", reason="pip install onnx onnxruntime")

from onnxruntime.quantization import QuantType, quantize_dynamic  # noqa: E402

SIZES, BATCH = Sizes(), 32


@pytest.fixture(scope="module")
def network(parser):
    model = parser.model
    shapes = Network.shapes("bi-lstm", SIZES, len(model.vocabulary.names), model.grammar.lexical, len(model.pos))
    return Network("bi-lstm", SIZES, random_arrays(shapes, np.random.default_rng(0)), quantised.is_supported())


def session(words, widths, folder):
    """An embedding, the LSTMs, and dense layers of these widths."""
    helper, rng, nodes, constants, states = onnx.helper, np.random.default_rng(0), [], [], SIZES.states

    def constant(*shape, value=None):
        value = rng.standard_normal(shape, np.float32) / 10 if value is None else np.array(value)
        constants.append(onnx.numpy_helper.from_array(value, f"constant{len(constants)}"))
        return constants[-1].name

    def node(operator, *inputs, **attributes):
        nodes.append(helper.make_node(operator, inputs, [f"node{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    x, width = node("Gather", constant(words, SIZES.embedding), "words"), SIZES.embedding
    for _ in range(SIZES.layers):
        weights = constant(2, 4 * states, width), constant(2, 4 * states, states), constant(2, 8 * states)
        x, width = node("LSTM", x, *weights, "lengths", hidden_size=states, direction="bidirectional"), 2 * states
        x = node("Reshape", node("Transpose", x, perm=[0, 2, 1, 3]), constant(value=[0, 0, -1]))
    for at, outputs in enumerate(widths):
        x, width = (
            node("Add", node("MatMul", node("Relu", x) if at else x, constant(width, outputs)), constant(outputs)),
            outputs,
        )
    kinds = onnx.TensorProto
    inputs = [
        helper.make_tensor_value_info(*each)
        for each in (("words", kinds.INT32, ["t", "b"]), ("lengths", kinds.INT32, ["b"]))
    ]
    graph = helper.make_graph(
        nodes, "tagger", inputs, [helper.make_tensor_value_info(x, kinds.FLOAT, ["t", "b", width])], constants
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    quantize_dynamic(model, folder / "int8.onnx", ["LSTM", "MatMul"], weight_type=QuantType.QInt8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(folder / "int8.onnx", options)


def test_ccgnum_network(measure, network, batches, lines):
    assert measure(lambda: sum(len(network(*batch)[0].pos) for batch in batches), len(lines)) > len(lines)


@pytest.mark.parametrize("layers", ["tagger alone", "same size"])
def test_onnxruntime(measure, network, batches, lines, tmp_path, layers):
    """A tagger alone has just a layer of supertags over its LSTMs."""
    heads = [head.bias.value.size for head in network.heads]
    run = session(
        len(network.embeddings.value), heads[:1] if layers == "tagger alone" else [SIZES.hidden, sum(heads)], tmp_path
    ).run
    sentences = [
        each for features, lengths in batches for each in np.split(features[:, 0].clip(0), np.cumsum(lengths)[:-1])
    ]
    sentences.sort(key=len)
    feeds = []
    for group in (sentences[at : at + BATCH] for at in range(0, len(sentences), BATCH)):
        words = np.stack([np.pad(each, (0, len(group[-1]) - len(each))) for each in group], 1)
        feeds.append({"words": words, "lengths": np.array([*map(len, group)], np.int32)})
    assert measure(lambda: sum(run(None, feed)[0].shape[1] for feed in feeds), len(lines)) == len(lines)

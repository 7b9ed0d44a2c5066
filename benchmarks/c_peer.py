"""A policy's network in ONNX Runtime, on one thread, called through its C API."""

import ctypes
import os
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from sparring.ghost.network.descent import Layer
from sparring.ghost.policy.model import TOP_UNIT, UNIT_ONE

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# The wheel has the library but not its header. OrtApi is a table to which versions only add.
_API_VERSION = 16
_PLACES = {
    "GetErrorMessage": 2,
    "CreateEnv": 3,
    "DisableTelemetryEvents": 6,
    "CreateSession": 7,
    "Run": 9,
    "CreateSessionOptions": 10,
    "SetIntraOpNumThreads": 24,
    "CreateTensorWithDataAsOrtValue": 49,
    "CreateCpuMemoryInfo": 69,
}
_ERRORS_ONLY = 3


def write_models(layers: Sequence[Layer], inputs: int, folder: Path) -> dict[str, Path]:
    """The network in floats, and in the two ways that ONNX Runtime's own tool makes it int8."""
    from onnxruntime.quantization import quantize_dynamic

    paths = {name: folder / f"{name}.onnx" for name in ("float", "int8", "int8 layers")}
    onnx.save(_model(layers, inputs), paths["float"])
    quantize_dynamic(paths["float"], paths["int8"], per_channel=True, reduce_range=True)
    quantize_dynamic(
        paths["float"], paths["int8 layers"], ["MatMul"], per_channel=True, reduce_range=True
    )
    return paths


def _model(layers: Sequence[Layer], inputs: int) -> onnx.ModelProto:
    """It is given each head's class, so it draws nothing. Biases go into tables, to save nodes."""
    nodes, constants = [], []

    def node(kind: str, *operands: str | np.ndarray, output: str = "") -> str:
        names = []
        for operand in operands:
            if not isinstance(operand, str):
                constants.append(numpy_helper.from_array(operand, f"constant{len(constants)}"))
            names.append(operand if isinstance(operand, str) else constants[-1].name)
        nodes.append(helper.make_node(kind, names, [output or f"value{len(nodes)}"]))
        return nodes[-1].output[0]

    def rectified(sums: str) -> str:
        return node("Clip", sums, *(np.array(v, np.float32) for v in (0, TOP_UNIT / UNIT_ONE)))

    def dense(sums: str, layer: Layer, output: str = "") -> str:
        return node(
            "Add", node("MatMul", rectified(sums), layer.weights), layer.bias, output=output
        )

    embedded = node("Gather", layers[0].weights + layers[0].bias / inputs, "rows")
    # A product with ones is faster here than ReduceSum.
    sums = dense(node("MatMul", np.ones((1, inputs), np.float32), embedded), layers[1])
    given, wanted = [helper.make_tensor_value_info("rows", TensorProto.INT32, [inputs])], []
    for head, layer in enumerate(layers[2::2]):
        if head:
            given.append(helper.make_tensor_value_info(f"class{head}", TensorProto.INT32, [1]))
            condition = layers[1 + 2 * head]
            added = node("Gather", condition.weights + condition.bias, given[-1].name)
            sums = node("Add", sums, added)
        name = dense(sums, layer, f"logits{head}")
        wanted.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, len(layer.bias)]))
    graph = helper.make_graph(nodes, "policy", given, wanted, constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


class Session:
    """Its tensors are made once, over `row` and `logits`, so a run allocates no output."""

    def __init__(self, path: Path) -> None:
        self._table = _api_table()
        environment = self._made("CreateEnv", _ERRORS_ONLY, b"sparring")
        self._call("DisableTelemetryEvents", environment)
        options = self._made("CreateSessionOptions")
        self._call("SetIntraOpNumThreads", options, 1)
        session = self._made("CreateSession", environment, os.fsencode(path), options)
        graph = onnx.load(path).graph
        self.row, self.logits = (
            np.zeros(sum(_shape(value)[-1] for value in values), kind)
            for values, kind in ((graph.input, np.int32), (graph.output, np.float32))
        )
        tensors = [*self._tensors(graph.input, self.row), *self._tensors(graph.output, self.logits)]
        names = [value.name.encode() for value in (*graph.input, *graph.output)]
        self._arguments = (
            ctypes.c_void_p(self._table[_PLACES["Run"]]),
            session,
            (ctypes.c_char_p * len(names))(*names),
            (ctypes.c_void_p * len(names))(*tensors),
            len(graph.input),
            len(graph.output),
            self.row.ctypes,
        )

    def seconds(self, timing: ctypes.CDLL, rows: np.ndarray) -> float:
        """Each row has the embedding's rows, and then the class of each head but the last."""
        seconds = timing.time_peer(*self._arguments, rows.ctypes, len(self.row), len(rows))
        assert seconds >= 0, "ONNX Runtime failed"
        return seconds

    def _tensors(self, values: Sequence, memory: np.ndarray) -> Iterator[ctypes.c_void_p]:
        place = self._made("CreateCpuMemoryInfo", 0, 0)
        for value in values:
            shape = np.array(_shape(value), np.int64)
            part, memory = np.split(memory, shape[-1:])
            yield self._made(
                "CreateTensorWithDataAsOrtValue", place, part.ctypes, ctypes.c_size_t(part.nbytes),
                shape.ctypes, ctypes.c_size_t(len(shape)), value.type.tensor_type.elem_type,
            )  # fmt: skip

    def _call(self, name: str, *arguments: object) -> None:
        if status := ctypes.CFUNCTYPE(ctypes.c_void_p)(self._table[_PLACES[name]])(*arguments):
            message = ctypes.CFUNCTYPE(ctypes.c_char_p)(self._table[_PLACES["GetErrorMessage"]])
            raise RuntimeError(f"{name}: {message(ctypes.c_void_p(status)).decode()}")

    def _made(self, name: str, *arguments: object) -> ctypes.c_void_p:
        self._call(name, *arguments, ctypes.byref(made := ctypes.c_void_p()))
        return made


def _api_table() -> Sequence[int]:
    folder = Path(find_spec("onnxruntime").origin).with_name("capi")
    library = ctypes.CDLL(str(next(folder.glob("libonnxruntime.*"))))
    table = library.OrtGetApiBase.restype = ctypes.POINTER(ctypes.c_void_p)
    return ctypes.CFUNCTYPE(table, ctypes.c_uint32)(library.OrtGetApiBase()[0])(_API_VERSION)


def _shape(value: onnx.ValueInfoProto) -> list[int]:
    return [size.dim_value for size in value.type.tensor_type.shape.dim]

"""Moonshine, in the one revision that the hearing's weights were fitted to."""

import hashlib
import re
import shutil
from pathlib import Path

from narrator.errors import Problem
from narrator.hearing.models import ENCODER, SCORER, TOKENS, moonshine_folder
from narrator.install.part import Part, fetch_file, on_hub, put_folder

_REPOSITORY, _REVISION = "onnx-community/moonshine-tiny-ONNX", "a6da1241cd305dcd64eab1edbd615f2bb9aabb95"
_DECODER = "decoder_model_merged_quantized.onnx"
_SHA256 = {
    TOKENS: "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f",
    ENCODER: "c6fc4b7bc5af75c0591fd157a1f3829b533d18e9769a888fd95a62e470dd4f4a",
    _DECODER: "eed87831c3a6103534aae7d47a5d485025c659a1323901513961c39fe8a1a367",
}


def _is_intact(folder: Path, name: str) -> bool:
    if not (folder / name).is_file():
        return False
    with (folder / name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == _SHA256[name]


class MoonshineModel(Part):
    kind = "model"
    without = "pocketsphinx has no second opinion, and asks again more often"
    _naming = re.compile("(?P<tongue>moonshine)")

    @property
    def path(self) -> Path:
        return moonshine_folder()

    @property
    def installed(self) -> bool:
        return self.path.is_dir()

    def works(self) -> bool:
        from narrator.hearing.moonshine import Moonshine

        try:
            Moonshine(self.path)
        except Problem:
            return False
        return all(_is_intact(self.path, name) for name in _SHA256)

    def _fits(self, path: Path) -> bool:
        return (path / _DECODER).is_file()

    def _fetch(self, bench: Path) -> None:
        # Outside the bench, a part of the download outlives this try.
        arrivals = self.path.with_name(f".{self.name}.download")
        arrivals.mkdir(exist_ok=True)
        for name in _SHA256:
            if not _is_intact(arrivals, name):
                fetch_file(on_hub(_REPOSITORY, name if name == TOKENS else f"onnx/{name}", _REVISION), arrivals / name)
        self._take(arrivals, bench)
        shutil.rmtree(arrivals)

    def _take(self, source: Path, bench: Path) -> None:
        (folder := bench / self.name).mkdir()
        for name in _SHA256:
            if not _is_intact(source, name):
                raise Problem(f"Moonshine's {name} is missing, damaged or of another revision: get it again")
            shutil.copyfile(source / name, folder / name)
        _make_scorer(folder / _DECODER, folder / SCORER)
        put_folder(folder, bench, self.path)


def _make_scorer(decoder: Path, scorer: Path) -> None:
    """Keep only the branch that scores a whole phrase, and its last layer in bytes.

    As published, the decoder unpacks that layer to 38 MB of floats in every call, and takes five times as long.
    """
    import onnx
    from onnx import helper

    model = onnx.load(decoder)
    [branch] = (attribute.g for attribute in model.graph.node[0].attribute if attribute.name == "else_branch")
    [last] = (node for node in branch.node if "logits" in node.output)
    [unpacking] = (node for node in branch.node if last.input[1] in node.output)
    inputs = [last.input[0], *unpacking.input]
    nodes = [helper.make_node("DynamicQuantizeMatMul", inputs, ["logits"], domain="com.microsoft")]
    needed = set(inputs)
    for node in reversed(branch.node):
        if needed.intersection(node.output):
            nodes.append(node)
            needed.update(node.input)
    graph = helper.make_graph(
        nodes[::-1],
        "scorer",
        [value for value in model.graph.input if value.name in needed],
        model.graph.output[:1],
        [tensor for tensor in (*model.graph.initializer, *branch.initializer) if tensor.name in needed],
    )
    operators = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=model.ir_version), scorer)

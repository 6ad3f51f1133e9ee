"""Holds the committed JSON Schemas against real files, with an independent validator."""
import copy
import json
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import ROOT, SKIPPED

try:
    import jsonschema  # type: ignore
    import yaml  # type: ignore
except ImportError as missing:
    print(f"skipped: {missing}; install python3-jsonschema and python3-yaml")
    sys.exit(SKIPPED)

SCHEMAS = {path.name.split(".")[0]: json.loads(path.read_text()) for path in (ROOT / "configs").glob("*.schema.json")}
WORKLOADS = ROOT.parent / "shared/workloads"

# The keys of these maps are the user's own names.
NAMED = {"clips", "inputs", "variables", "nodes", "states", "conduits", "montages", "sections", "sockets", "masks",
         "mask", "rename", "mirror_pairs", "joint_durations", "curves", "triggers", "requests", "set", "sweep",
         "joints"}


def is_valid(kind: str, document: Any) -> bool:
    return bool(jsonschema.Draft7Validator(SCHEMAS[kind]).is_valid(document))


def real_files(folder: Path = ROOT / "examples") -> Iterator[tuple[str, str, Any]]:
    """The name, kind and contents of each file in the folder. GitHub's workflows are not ours."""
    for path in sorted(folder.rglob("*.yaml")):
        document = yaml.safe_load(path.read_text())
        if path.stem == "limits":
            yield path.name, "limits", document
        elif "jobs" not in document:
            is_timeline = document.keys() & {"curves", "duration", "triggers", "log", "assertions"}
            yield path.name, "timeline" if is_timeline else "graph", document
        elif isinstance(document["jobs"], list):
            yield path.name, "manifest", document


def keyed_maps(value: Any, named: bool = False) -> Iterator[dict[str, Any]]:
    """Every map in the value whose keys are posebake's."""
    if isinstance(value, list):
        for item in value:
            yield from keyed_maps(item)
    elif isinstance(value, dict):
        if value and not named:
            yield value
        for key, item in value.items():
            yield from keyed_maps(item, not named and key in NAMED)


class SchemasTest(unittest.TestCase):
    def expect(self, kind: str, valid: bool, *texts: str) -> None:
        for text in texts:
            with self.subTest(text):
                self.assertEqual(is_valid(kind, yaml.safe_load(text)), valid)

    def test_each_is_a_schema_whose_keys_are_described(self) -> None:
        for schema in SCHEMAS.values():
            jsonschema.Draft7Validator.check_schema(schema)
            for part in [schema, *schema["definitions"].values()]:
                for name, key in part.get("properties", {}).items():
                    self.assertTrue(key["description"], name)

    def test_real_files_are_accepted(self) -> None:
        kinds = set()
        for name, kind, document in real_files():
            kinds.add(kind)
            with self.subTest(name):
                jsonschema.Draft7Validator(SCHEMAS[kind]).validate(document)
        self.assertEqual(kinds, set(SCHEMAS))

    @unittest.skipUnless(WORKLOADS.is_dir(), "the workloads in ../shared are not there")
    def test_real_workloads_are_accepted(self) -> None:
        workloads = list(real_files(WORKLOADS))
        self.assertTrue(workloads)
        for name, kind, document in workloads:
            with self.subTest(name):
                jsonschema.Draft7Validator(SCHEMAS[kind]).validate(document)

    def test_a_misspelt_key_is_refused_in_every_kind_of_map(self) -> None:
        tried = set()
        for name, kind, document in real_files():
            for part in list(keyed_maps(document)):
                if (kind, *part) in tried:
                    continue
                tried.add((kind, *part))
                before = copy.copy(part)
                key = list(part)[-1]
                part[key + "x"] = part.pop(key)
                self.assertFalse(is_valid(kind, document), f"{name}: {key}x")
                part.clear()
                part.update(before)
        self.assertGreater(len(tried), 40)

    def test_keys_may_come_from_elsewhere(self) -> None:
        self.expect("graph", True,
                    "include: base.yaml",
                    "clips: {idle: a.glb}",
                    "{libraries: a.glb, clips: {slow: {rate: 0.5}}}",
                    "nodes: {slow: {like: fast, rate: 0.5}}",
                    "nodes: {slow: {type: lerp, like: fast}}",
                    "nodes: {slow: {'<<': {type: clip, clip: walk}, rate: 0.5}}",
                    "clips: {'<<': [{a: a.glb}], slow: {'<<': {file: a.glb}, rate: 0.5}}")
        self.expect("graph", False,
                    "nodes: {slow: {rate: 0.5}}",
                    "nodes: {slow: {like: fast, rtae: 0.5}}",
                    "nodes: {slow: {like: fast, states: {}, samples: []}}",
                    "nodes: {slow: {type: lerp, like: fast, rate: 1}}",
                    "nodes: {slow: {type: lerp, value: 1}}")

    def test_graph_values(self) -> None:
        self.expect("graph", True,
                    "variables: {a: b + 1, b: 2.5, c: true, d: [0, b, 1]}",
                    "output: {type: mirror, pose: {type: mirror, pose: 1}, cached: 'yes'}",
                    "inputs:\nlibraries:")
        self.expect("graph", False,
                    "variables: {a: [1, 2]}",
                    "variables: {a: {x: 1}}",
                    "inputs: {speed: flaot}",
                    "output: {type: mirorr, pose: idle}",
                    "output: {type: mirror, pose: {type: clip}}",
                    "output: {type: rest, cached: maybe}")

    def test_timeline_values(self) -> None:
        self.expect("timeline", True,
                    "",
                    "fps: 30000/1001",
                    "curves: {a: 1, b: true, c: [0, 1, 2], d: {yaw: 5}, e: [[0, [1, 2, 3]]]}",
                    "assertions: [{at: 12f, state: idle}]")
        self.expect("timeline", False,
                    "duration: long",
                    "curves: {a: {interpolation: spline, keys: [[0, 1]]}}",
                    "triggers: {fire: [soon]}",
                    "assertions: [{at: 1, stat: idle}]")

    def test_manifest_values(self) -> None:
        self.expect("manifest", True,
                    "defaults: {graph: a.yaml}\njobs: [{name: '{speed}', sweep: {speed: [0, 1]}, set: {lean: 1}}]",
                    "jobs: [{clips: {idle: a.fbx, walk: {file: a.fbx, rate: 2}}, output: {type: rest}}]",
                    "jobs: [{tolerance: {joints: {hand: {position: 0.01}}}, assertions: [{state: idle}]}]")
        self.expect("manifest", False,
                    "goldens: goldens",
                    "jobs: [{grpah: a.yaml}]",
                    "jobs: [{clips: {walk: {file: a.fbx, rtae: 2}}}]",
                    "jobs: [{assertions: [{stat: idle}]}]")


if __name__ == "__main__":
    unittest.main()

"""Installs the build, moves the prefix, and uses it from outside the checkout.

With POSEBAKE_PREFIX set, it tests the installation that is there, such as /usr after `dpkg -i`.
"""
import os
import shutil
import unittest
from pathlib import Path

from common import ROOT, ScratchTest, output_of

CMAKE = os.environ.get("CMAKE", "cmake")


class InstallTest(ScratchTest):
    prefix: Path
    program: Path
    examples: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        if "POSEBAKE_PREFIX" in os.environ:
            cls.prefix = Path(os.environ["POSEBAKE_PREFIX"])
        else:
            first = cls.scratch / "first"
            output_of(CMAKE, "--install", os.environ.get("POSEBAKE_BUILD", ROOT / "build"), "--prefix", first)
            cls.prefix = first.rename(cls.scratch / "moved prefix")
        cls.program = cls.prefix / "bin/posebake"
        cls.examples = Path(shutil.copytree(cls.prefix / "share/posebake/examples", cls.scratch / "examples"))

    def only(self, pattern: str) -> Path:
        """The one installed file that fits. Libraries may be in a folder for their architecture."""
        found = [*self.prefix.glob(pattern), *self.prefix.glob(pattern.replace("lib*/", "lib/*-linux-*/", 1))]
        self.assertEqual(len({path.resolve() for path in found}), 1, pattern)
        return found[0]

    def build(self, source: Path) -> Path:
        output_of(CMAKE, "-S", source, "-B", source / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output_of(CMAKE, "--build", source / "build")
        return source / "build"

    def test_all_parts_are_there(self) -> None:
        for pattern in ["include/posebake/*", "share/man/man1/posebake.1*", "share/doc/posebake/commands.md",
                        "share/doc/posebake/[Lc][Io][Cp]*", "share/bash-completion/completions/posebake",
                        "share/zsh/*/_posebake", "share/fish/vendor_completions.d/posebake.fish"]:
            self.only(pattern)
        for kind in ["graph", "timeline", "manifest", "limits"]:
            self.assertEqual(self.only(f"share/posebake/schemas/{kind}.schema.json").read_text(),
                             output_of(self.program, "schema", kind))

    def test_the_package_names_no_dependency_and_no_path(self) -> None:
        for path in self.only("lib*/cmake/posebake").iterdir():
            for unwanted in ["find_dependency", "INTERFACE_LINK_LIBRARIES", str(ROOT), str(self.scratch)]:
                self.assertNotIn(unwanted, path.read_text(), path.name)

    def test_the_library_exports_only_its_header(self) -> None:
        listing = output_of(os.environ.get("NM", "nm"), "-D", "-C", "--defined-only", self.only("lib*/libposebake.so"))
        self.assertIn("posebake::v1::Run::hash", listing)
        self.assertEqual([line for line in listing.splitlines() if " posebake::v1::" not in line], [])

    def test_init_bake_and_verify(self) -> None:
        project = self.scratch / "project"
        output_of(self.program, "init", self.examples / "mannequin.glb", "-o", project, cwd=self.scratch)
        output_of(self.program, "bake", "graph.yaml", "timeline.yaml", "-o", "out.glb", cwd=project)
        self.assertEqual((project / "out.glb").read_bytes()[:4], b"glTF")
        (project / "jobs.yaml").write_text(
            "goldens: goldens\njobs: [{name: first, graph: graph.yaml, timeline: timeline.yaml}]\n")
        output_of(self.program, "verify", "jobs.yaml", cwd=project, status=1)
        output_of(self.program, "verify", "jobs.yaml", "--update", cwd=project)
        output_of(self.program, "verify", "jobs.yaml", cwd=project)

    def test_a_separate_project_links_the_library(self) -> None:
        example = self.build(self.examples / "cpp") / "list_events"
        files = ["locomotion.yaml", "locomotion.timeline.yaml"]
        printed = output_of(example, *files, "ours.glb", cwd=self.examples)
        # The timeline leaves the ground at 5 s, and the example runs at 60 frames a second.
        self.assertIn("frame 300: state_start jumping", printed)
        digest = output_of(self.program, "bake", *files, "--fps", "60", "--hash", "-o", "theirs.glb", cwd=self.examples)
        self.assertEqual(printed.splitlines()[-1], digest.strip())
        self.assertEqual((self.examples / "ours.glb").read_bytes(), (self.examples / "theirs.glb").read_bytes())
        self.assertIn("none.yaml: error: ", output_of(example, "none.yaml", "b", "c", cwd=self.examples, status=2))

    def test_a_separate_project_bakes_as_a_build_step(self) -> None:
        project = self.scratch / "assets"
        project.mkdir()
        (project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.20)\nproject(assets NONE)\nfind_package(posebake 1.0 REQUIRED)\n"
            "posebake_add_bake(walk GRAPH ../examples/locomotion.yaml OPTIONS --duration 1)\n")
        self.assertEqual((self.build(project) / "walk.glb").read_bytes()[:4], b"glTF")


if __name__ == "__main__":
    unittest.main()

"""The recipes of examples/pipeline, with the real Make, Ninja, CMake, git, GNU parallel and actionlint."""
import os
import shutil
import sys
import unittest
import xml.etree.ElementTree
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "package"))
from common import PROGRAM, ROOT, ScratchTest, output_of  # noqa: E402

CMAKE = os.environ.get("CMAKE", "cmake")
os.environ["PATH"] = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"

# What each tool's reader of depfiles can take. Ninja and CMake rebuild every time for some other names.
FOR_ALL = ["plain", "a space", "100%", "take[1]", "copy (2)", "speed=4", "größe"]
FOR_MAKE = [*FOR_ALL, "no#1", "a$b", "rig:walk", "any*", "what?", "it's", "a&b"]
FOR_NINJA = [*FOR_ALL, "no#1", "a$b", "rig:walk"]
FOR_CMAKE = {"Unix Makefiles": [*FOR_ALL, "no#1", "a$b", "any*", "what?"], "Ninja": [*FOR_ALL, "rig:walk"]}


def needs(tool: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return unittest.skipUnless(shutil.which(tool), f"{tool} is not installed")


def files_in(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.glb")}


class RecipesTest(ScratchTest):
    def setUp(self) -> None:
        self.examples = Path(shutil.copytree(ROOT / "examples", self.scratch / self.id().split(".")[-1]))
        self.recipes = self.examples / "pipeline"

    def use_clips(self, names: list[str]) -> None:
        """aim.yaml reads a file of each name, and locomotion.yaml none of them."""
        clips = ""
        for number, name in enumerate(names):
            shutil.copy(self.examples / "mannequin.glb", self.examples / f"{name}.glb")
            clips += f'  own{number}: {{file: "{name}.glb", take: walk}}\n'
        poses = ", ".join(f"own{number}" for number in range(len(names)))
        (self.examples / "aim.yaml").write_text(
            f"skeleton: mannequin.glb\nclips:\n{clips}output: {{type: lerp, poses: [rest, {poses}], value: 0}}\n")
        (self.examples / "aim.timeline.yaml").write_text("duration: 0.1\n")

    def touch(self, name: str, baked: Path) -> None:
        """File times are coarse, so it may take a few tries to be newer than the outputs."""
        newest = max(path.stat().st_mtime_ns for path in baked.glob("*.glb"))
        (self.examples / name).touch()
        while (self.examples / name).stat().st_mtime_ns <= newest:
            (self.examples / name).touch()

    def check_rebuilds(self, command: list[str | Path], baked: Path, names: list[str]) -> None:
        def rebuilt() -> list[str]:
            before = {path: path.stat().st_mtime_ns for path in baked.glob("*.glb")}
            output_of(*command, cwd=self.recipes)
            return sorted(path.stem for path in baked.glob("*.glb") if before.get(path) != path.stat().st_mtime_ns)

        self.use_clips(names)
        self.assertEqual(rebuilt(), ["aim", "locomotion"])
        # An unescaped glob would fit these. CMake writes makefiles with such globs, whatever the depfile says.
        for decoy in [] if command[0] == CMAKE else ["take1.glb", "anything.glb", "whats.glb"]:
            self.touch(decoy, baked)
        self.assertEqual(rebuilt(), [])
        for name in names:
            self.touch(f"{name}.glb", baked)
            self.assertEqual(rebuilt(), ["aim"], name)
        self.touch("mannequin.yaml", baked)
        self.assertEqual(rebuilt(), ["locomotion"])
        # A clip that is no longer used may be deleted.
        self.use_clips(["next"])
        self.touch("aim.yaml", baked)
        for name in names:
            if "%" not in name:
                (self.examples / f"{name}.glb").unlink()
        self.assertEqual(rebuilt(), ["aim"])

    @needs("make")
    def test_make(self) -> None:
        self.check_rebuilds(["make"], self.recipes / "baked", FOR_MAKE)

    @needs("make")
    def test_make_with_any_name_for_the_output(self) -> None:
        for name in FOR_MAKE:
            output = self.recipes / f"{name}.glb"
            output_of(PROGRAM, "bake", "../locomotion.yaml", "-o", output.name, "--depfile", "d", cwd=self.recipes)
            # Make's -q says whether the goal is out of date. One with = cannot be named, but is the default one.
            question = ["make", "-qf", "rules", *([] if "=" in name else [output.name])]
            (self.recipes / "rules").write_text("include d\n%.glb: ../aim.yaml\n\ttrue\n")
            output_of(*question, cwd=self.recipes)
            self.touch("mannequin.yaml", self.recipes)
            output_of(*question, cwd=self.recipes, status=1)

    @needs("ninja")
    def test_ninja(self) -> None:
        self.check_rebuilds(["ninja"], self.recipes / "baked", FOR_NINJA)

    def check_cmake(self, generator: str) -> None:
        prefix, build = self.examples / "prefix", self.recipes / "build"
        output_of(CMAKE, "--install", os.environ.get("POSEBAKE_BUILD", ROOT / "build"), "--prefix", prefix)
        output_of(CMAKE, "-S", self.recipes, "-B", build, "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}")
        self.check_rebuilds([CMAKE, "--build", build], build / "baked", FOR_CMAKE[generator])

    @needs("make")
    def test_cmake_with_make(self) -> None:
        self.check_cmake("Unix Makefiles")

    @needs("ninja")
    def test_cmake_with_ninja(self) -> None:
        self.check_cmake("Ninja")

    @needs("git")
    def test_git_shows_a_golden_as_text(self) -> None:
        output_of("git", "init", cwd=self.recipes)
        output_of("./git-textconv.sh", cwd=self.recipes)
        output_of(PROGRAM, "verify", "bakes.yaml", "--update", cwd=self.recipes)
        output_of("git", "add", "goldens", cwd=self.recipes)
        timeline = self.examples / "locomotion.timeline.yaml"
        timeline.write_text(timeline.read_text().replace("[5, true]", "[5.1, true]"))
        output_of(PROGRAM, "verify", "bakes.yaml", "--junit", "junit.xml", cwd=self.recipes, status=1)
        cases = xml.etree.ElementTree.parse(self.recipes / "junit.xml").iter("testcase")
        self.assertEqual([case.get("name") for case in cases if case.find("failure") is not None], ["jump"])
        output_of(PROGRAM, "verify", "bakes.yaml", "--update", cwd=self.recipes)
        shown = output_of("git", "diff", "--no-color", "goldens", cwd=self.recipes)
        self.assertIn('-event on frame 150: state_start "jumping" of legs', shown)
        self.assertIn('+event on frame 153: state_start "jumping" of legs', shown)
        self.assertIn("+hips frames 150-179", shown)
        self.assertNotIn("+hips frames 120-149", shown)

    @needs("parallel")
    def test_gnu_parallel(self) -> None:
        os.environ["PARALLEL_HOME"] = str(self.scratch)
        alone = output_of(PROGRAM, "batch", "bakes.yaml", "-o", "alone", cwd=self.recipes)
        self.assertIn(alone, output_of("./parallel.sh", "3", "batch", "bakes.yaml", "-o", "a b", cwd=self.recipes))
        self.assertEqual(files_in(self.recipes / "a b"), files_in(self.recipes / "alone"))
        self.assertIn("missing", output_of("./parallel.sh", "2", "verify", "bakes.yaml", cwd=self.recipes, status=1))

    @needs("actionlint")
    def test_the_workflow_passes_actionlint(self) -> None:
        output_of("actionlint", "github-actions.yml", cwd=self.recipes)


if __name__ == "__main__":
    unittest.main()

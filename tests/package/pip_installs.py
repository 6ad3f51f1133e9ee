#!/usr/bin/env python3
"""Builds a wheel of the last commit, and installs that commit from its git URL. Each is then used in a fresh
environment outside the checkout, and must give the hash of build/posebake. It takes two builds, so CI leaves it out.

pip's own settings say where the build's and the package's dependencies come from, as in PIP_FIND_LINKS=FOLDER.
"""
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from common import PROGRAM, ROOT, output_of

FILES = ["shooter.yaml", "shooter.timeline.yaml"]
IN_PYTHON = f"import posebake; print(posebake.Run(posebake.Graph({FILES[0]!r}), {FILES[1]!r}).hash())"


def fresh_environment(folder: Path) -> Path:
    """Returns the folder of its programs."""
    output_of(sys.executable, "-m", "venv", folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def pip(programs: Path, *words: str | Path) -> None:
    output_of(programs / "python", "-m", "pip", *words, timeout=None)


def check_contents(wheel: Path) -> None:
    names = [Path(name) for name in zipfile.ZipFile(wheel).namelist()]
    for pattern in ["posebake/py.typed", "posebake/_core.pyi", "posebake/*posebake.*", "licenses/LICENSE"]:
        assert sum(name.match(pattern) for name in names) >= 1, f"the wheel lacks {pattern}"
    others = [name for name in names if len(name.parts) != 2 and name.parts[0] == "posebake"
              or not name.parts[0].startswith("posebake")]
    assert not others, f"the wheel also has {others}"


def check_installation(programs: Path, examples: Path) -> None:
    expected = output_of(PROGRAM, "bake", *FILES, "--hash", cwd=examples)
    python = programs / "python"
    for printed in (output_of(python, "-c", IN_PYTHON, cwd=examples),
                    output_of(python, "-m", "posebake", "bake", *FILES, "--hash", cwd=examples),
                    output_of(programs / "posebake", "bake", *FILES, "--hash", cwd=examples)):
        assert printed == expected, f"{printed} is not {expected}"
    assert output_of(python, "-c", "import posebake; print(posebake.check('stun.yaml').ok)", cwd=examples) == "True\n"
    print(f"{programs.parent.name}: {expected}", end="", flush=True)


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory(prefix="posebake-") as name:
        scratch = Path(name)
        examples = Path(shutil.copytree(ROOT / "examples", scratch / "examples"))
        output_of("git", "clone", "--quiet", ROOT, scratch / "clone")

        programs = fresh_environment(scratch / "from a wheel")
        pip(programs, "wheel", "--no-deps", "--wheel-dir", scratch, scratch / "clone")
        (wheel,) = scratch.glob("*.whl")
        check_contents(wheel)
        pip(programs, "install", wheel)
        check_installation(programs, examples)

        programs = fresh_environment(scratch / "from git")
        pip(programs, "install", f"git+{(scratch / 'clone').as_uri()}")
        check_installation(programs, examples)


if __name__ == "__main__":
    main()

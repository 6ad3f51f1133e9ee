"""What the tests of this folder share. CTest sets the environment; see CMakeLists.txt."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("POSEBAKE_PROGRAM", ROOT / "build/posebake"))
SKIPPED = 77


def output_of(*words: str | Path, cwd: Path | None = None, status: int = 0, timeout: float | None = 600) -> str:
    """Standard output, then standard error, of a command that must end with that status."""
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, timeout=timeout, check=False)
    if done.returncode != status:
        raise AssertionError(f"{words} ended with {done.returncode}, not {status}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


class ScratchTest(unittest.TestCase):
    """Its tests share a temporary folder."""

    scratch: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(prefix="posebake-")
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = Path(folder.name).resolve()

"""What the tests against other programs share."""
import shutil
import subprocess
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
DATA = TOP.parent / 'shared/data'

TOLERANCE = 1e-4

needs_node = unittest.skipUnless(shutil.which('node') and (TOP / 'node_modules/three').exists(), 'run `npm ci` first')
needs_blender = unittest.skipUnless(shutil.which('blender'), 'Blender is not installed')
needs_data = unittest.skipUnless(DATA.exists(), 'the real characters in ../shared are not there')


def run(*command: object) -> str:
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    assert result.returncode == 0, f'{command[:3]} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}'
    return result.stdout

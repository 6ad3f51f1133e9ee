"""_core.pyi against the module. stubtest sees no signatures in pybind11's functions, whose docstrings have them."""
import ast
import re
from pathlib import Path

from posebake import _core


def stubbed(body, prefix=""):
    for item in body:
        if isinstance(item, ast.ClassDef):
            yield item.name, None
            yield from stubbed(item.body, f"{item.name}.")
        elif isinstance(item, ast.FunctionDef):
            yield prefix + item.name, [argument.arg for argument in item.args.args]


def bound(owner, prefix=""):
    for name, member in vars(owner).items():
        if isinstance(member, type):
            yield name, None
            yield from bound(member, f"{name}.")
        elif callable(member) and (signature := re.match(rf"{name}\((.*)\) -> ", getattr(owner, name).__doc__ or "")):
            yield prefix + name, re.findall(r"(?:^|, )(\w+): ", signature[1])


def test_the_stubs_have_the_modules_functions_and_arguments():
    stubs = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    assert dict(stubbed(stubs.body)) == dict(bound(_core))

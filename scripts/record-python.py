"""Records what CPython does, so that the evaluator's tests need no Python.

Run it with CPython 3.12 after adding or changing a program in src/python/testing/programs, or adding a module:

    python3.12 scripts/record-python.py

Given folders, it records the programs in those instead. A file that begins with an underscore is a helper, and is not run.
"""

import builtins
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import types
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent / "src" / "python"

# Abseil and pytest are not part of CPython, so these lists are kept by hand.
THIRD_PARTY = {
    "absl": "app flags",
    "absl.logging": "fatal flush log log_every_n log_first_n log_if set_stderrthreshold use_absl_handler vlog",
    "absl.testing": "flagsaver",
    "absl.testing.absltest": "mock get_default_test_tmpdir",
    "absl.testing.parameterized": "CoopTestCase",
    "pytest": "approx fail fixture importorskip main param skip warns xfail",
}

# Classes whose missing members should be refused by name, under the names that they have here.
CLASSES = {
    "argparse.ArgumentParser": "argparse.ArgumentParser",
    "collections.deque": "collections.deque",
    "collections.UserList": "collections.UserList",
    "fractions.Fraction": "fractions.Fraction",
    "inspect.BoundArguments": "inspect.BoundArguments",
    "inspect.Signature": "inspect.Signature",
    "io.IOBase": "io.TextIOWrapper",
    "io.StandardStream": "io.TextIOWrapper",
    "logging.Logger": "logging.Logger",
    "pathlib.PosixPath": "pathlib.PosixPath",
    "random.Random": "random.Random",
    "re.Match": "re.Match",
    "re.Pattern": "re.Pattern",
    "statistics.NormalDist": "statistics.NormalDist",
    "string.Template": "string.Template",
    "unittest.TestCase": "unittest.TestCase",
}
BUILTIN_TYPES = (
    int,
    float,
    complex,
    str,
    bytes,
    bytearray,
    list,
    tuple,
    dict,
    set,
    frozenset,
    range,
    slice,
    types.GeneratorType,
)


def record_programs(folder):
    for program in sorted(folder.resolve().glob("[!_]*.py")):
        with tempfile.TemporaryDirectory() as scratch:
            environment = os.environ | {"PYTHONUTF8": "1", "COLUMNS": "80"}
            output = subprocess.run(
                [sys.executable, "-B", program],
                cwd=scratch,
                env=environment,
                check=True,
                stdout=subprocess.PIPE,
            )
        program.with_suffix(".out").write_bytes(output.stdout)


def public_names(owner):
    names = getattr(owner, "__all__", None) if isinstance(owner, types.ModuleType) else None
    return {name for name in names or dir(owner) if not name.startswith("_")}


def record_names():
    registry = (ROOT / "modules" / "registry.ts").read_text()
    modules = {path.stem for path in (ROOT / "modules" / "library").glob("*.py")} | set(
        re.findall(r"^  (\w+): async", registry, re.M)
    )
    names = {
        "": {name for name in sys.stdlib_module_names if not name.startswith("_")},
        "builtins": public_names(builtins),
    }
    for module in modules - THIRD_PARTY.keys():
        if not module.startswith("_"):
            names[module] = public_names(importlib.import_module(module))
    names["unittest"].add("mock")
    names["logging"] |= {"config", "handlers"}
    for ours, theirs in CLASSES.items():
        module, _, name = theirs.rpartition(".")
        names[ours] = public_names(getattr(importlib.import_module(module), name))
    names |= {cls.__name__: public_names(cls) for cls in BUILTIN_TYPES}
    table = {owner: " ".join(sorted(members)) for owner, members in names.items()} | THIRD_PARTY
    (ROOT / "upstream-names.json").write_text(json.dumps(table, indent=2, sort_keys=True) + "\n")


if sys.version_info[:2] != (3, 12):
    sys.exit("This records CPython 3.12.")
for programs in sys.argv[1:] or [ROOT / "testing" / "programs"]:
    record_programs(Path(programs))
if not sys.argv[1:]:
    record_names()

"""Records the public names of NumPy's modules and classes, by which ours refuses what it lacks.

Run it with CPython 3.12 and NumPy 2: python scripts/record-numpy.py
"""
import json
import pkgutil
from pathlib import Path

import numpy

OWNERS = """numpy numpy.dtype numpy.exceptions numpy.flatiter numpy.generic numpy.lib numpy.lib.stride_tricks
numpy.linalg numpy.ndarray numpy.poly1d numpy.random numpy.random.Generator numpy.random.PCG64
numpy.random.RandomState numpy.random.SeedSequence numpy.testing numpy.typing numpy.ufunc""".split()

names = {
    owner: " ".join(name for name in dir(pkgutil.resolve_name(owner)) if not name.startswith("_"))
    for owner in OWNERS
}
target = Path(__file__).parent.parent / "src/libraries/numpy/upstream-names.json"
target.write_text(json.dumps(names, indent=2) + "\n")
print(f"Recorded the names of NumPy {numpy.__version__}.")

"""Records the public names and keywords of NumPy's modules and classes, by which ours refuses what it lacks.

Run it with CPython 3.12 and NumPy 2: python scripts/record-numpy.py
"""
import inspect
import json
import pkgutil
from pathlib import Path

import numpy

OWNERS = """numpy numpy.dtype numpy.exceptions numpy.flatiter numpy.generic numpy.lib numpy.lib.stride_tricks
numpy.linalg numpy.ndarray numpy.poly1d numpy.random numpy.random.Generator numpy.random.PCG64
numpy.random.RandomState numpy.random.SeedSequence numpy.testing numpy.typing numpy.ufunc""".split()


def optional_keywords(member):
    try:
        parameters = inspect.signature(member).parameters.values()
    except (TypeError, ValueError):
        return []
    return [each.name for each in parameters if each.default is not each.empty and each.kind != each.POSITIONAL_ONLY]


names, keywords = {}, {}
for owner in OWNERS:
    namespace = pkgutil.resolve_name(owner)
    public = [name for name in dir(namespace) if not name.startswith("_")]
    names[owner] = " ".join(public)
    for name in public:
        member = getattr(namespace, name)
        if not isinstance(member, (type, numpy.ufunc)):
            keywords.setdefault(name, set()).update(optional_keywords(member))

recorded = {"names": names, "keywords": {name: " ".join(sorted(found)) for name, found in sorted(keywords.items()) if found}}
target = Path(__file__).parent.parent / "src/libraries/numpy/upstream-names.json"
target.write_text(json.dumps(recorded, indent=2) + "\n")
print(f"Recorded the names of NumPy {numpy.__version__}.")

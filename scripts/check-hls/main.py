"""Calls the kernel of each design in a file of reports, with that report's tool, part and clock."""
import json
import sys

from pylog import *

import first
import fitted_matrices
import fitted_others
import fitted_signals

DESIGNS = {**fitted_matrices.DESIGNS, **fitted_others.DESIGNS, **fitted_signals.DESIGNS}

with open(sys.argv[1]) as file:
    points = json.load(file)["points"]
for point in points:
    name = point["id"]
    function, arguments = DESIGNS[name]() if name in DESIGNS else first.DESIGNS[name](point["kernel"]["constants"])
    tool = f"{point['tool']} {point['version'] or '2018.2'}"
    pylog(part=point["part"], freq=1000 / point["clockNs"], tool=tool)(function)(*arguments)

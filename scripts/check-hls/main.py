"""Calls the kernel of each design in a file of reports, with that report's tool, part and clock."""
import json
import sys

from pylog import *

import first
import fitted_matrices
import fitted_others
import fitted_signals
import third_matrices
import third_others
import third_signals

MODULES = (fitted_matrices, fitted_others, fitted_signals, third_matrices, third_others, third_signals)
DESIGNS = {name: design for module in MODULES for name, design in module.DESIGNS.items()}

with open(sys.argv[1]) as file:
    points = json.load(file)["points"]
for point in points:
    name = point["id"]
    function, arguments = DESIGNS[name]() if name in DESIGNS else first.DESIGNS[name](point["kernel"]["constants"])
    tool = f"{point['tool']} {point['version'] or '2018.2'}"
    pylog(part=point["part"], freq=1000 / point["clockNs"], tool=tool)(function)(*arguments)

"""Calls the kernel of each design in a file of reports, with that report's tool, part and clock."""
import json
import sys

from pylog import *

import first
from fitted import matrices, mixed, more_matrices, more_others, more_signals, others, signals

MODULES = (matrices, mixed, more_matrices, more_others, more_signals, others, signals)
DESIGNS = {name: design for module in MODULES for name, design in module.DESIGNS.items()}

with open(sys.argv[1]) as file:
    points = json.load(file)["points"]
for point in points:
    name = point["id"]
    function, arguments = DESIGNS[name]() if name in DESIGNS else first.DESIGNS[name](point["kernel"]["constants"])
    tool = f"{point['tool']} {point['version'] or '2018.2'}"
    pylog(part=point["part"], freq=1000 / point["clockNs"], tool=tool)(function)(*arguments)

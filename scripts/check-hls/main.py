"""Calls the kernel of each design in a file of reports, with that report's tool, part and clock."""
import json
import sys

from pylog import *

import first
import held_out
from fitted import cosines, matrices, mixed, more_matrices, more_others, more_signals, others, signals

MODULES = (held_out, cosines, matrices, mixed, more_matrices, more_others, more_signals, others, signals)
DESIGNS = {name: design for module in MODULES for name, design in module.DESIGNS.items()}
UNCERTAINTY = {"Vitis HLS": 0.27, "Vivado HLS": 0.125}

with open(sys.argv[1]) as file:
    points = json.load(file)["points"]
for point in points:
    name = point["id"]
    function, arguments = DESIGNS[name]() if name in DESIGNS else first.DESIGNS[name](point["kernel"]["constants"])
    tool = f"{point['tool']} {point['version'] or '2018.2'}"
    # Where a project sets its own clock uncertainty, the clock is the one that leaves logic the same time by default.
    period = point["budgetNs"] / (1 - UNCERTAINTY[point["tool"]]) if "budgetNs" in point else point["clockNs"]
    pylog(part=point["part"], freq=1000 / period, tool=tool)(function)(*arguments)

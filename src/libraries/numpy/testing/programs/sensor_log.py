"""Clean a log with gaps in it, and summarise it by day."""
import copy
import io
import json
import math

import numpy as np

LOG = """day,hour,celsius,humidity
0,6,11.5,81
0,12,,60
0,18,17.25,
1,6,9.0,88
1,12,21.5,55
1,18,99.9,63
2,6,,90
2,12,19.75,58
"""
data = np.genfromtxt(io.StringIO(LOG), delimiter=",", skip_header=1)
day, hour, celsius, humidity = data.T
print("missing", np.isnan(data).sum(axis=0), "complete rows", (~np.isnan(data).any(axis=1)).sum())

low, high = np.nanpercentile(celsius, [25, 75])
celsius[celsius > high + 1.5 * (high - low)] = np.nan
known = ~np.isnan(celsius)
time = day * 24 + hour
filled = np.interp(time, time[known], celsius[known])
print(data[:, 2], filled, sep="\n")
print(np.convolve(filled, np.ones(3) / 3, mode="valid").round(2))

for d in np.unique(day).astype(int):
    rows = data[day == d, 2:]
    print(f"day {d}: {np.nanmin(rows, axis=0)} to {np.nanmax(rows, axis=0)}, mean {np.nanmean(rows[:, 0]):6.2f}")

counts, edges = np.histogram(filled, bins=4)
for count, left, right in zip(counts, edges, edges[1:]):
    print("[%5.2f, %5.2f) %s" % (left, right, "*" * count))
slope, intercept = np.polyfit(time, filled, deg=1)
print(f"{slope:+.4f} per hour from {intercept:.3f}", math.floor(intercept), round(slope, 3), math.isnan(celsius[1]))
print(json.dumps({"peak": filled.max(), "hours": hour[:3].astype(int).tolist()}))

saved = copy.deepcopy({"filled": filled})
filled *= 0
print(saved, np.maximum.accumulate(saved["filled"]) - saved["filled"])
print(sorted(zip(celsius[known], day[known].astype(np.uint8)))[:1])

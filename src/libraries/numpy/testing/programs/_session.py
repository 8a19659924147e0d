"""Replays lines as the interactive prompt would, showing each value, error and warning."""
import warnings

import numpy as np


def run(line, names):
    try:
        return eval(line, names)
    except SyntaxError:
        exec(line, names)


def replay(lines):
    names = {"np": np, "nan": np.nan, "inf": np.inf}
    for line in filter(None, lines.splitlines()):
        print(">>>", line)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                value = run(line, names)
                if value is not None:
                    print(repr(value))
            except Exception as error:
                # NumPy's private subclasses of TypeError are plain ones here.
                print(f"{'TypeError' if isinstance(error, TypeError) else type(error).__name__}: {error}")
        for warning in caught[:1]:
            print(f"{warning.category.__name__}: {warning.message}")

"""Plot our time against SWI-Prolog's, from the files that the other scripts write with `--json`.

python benchmarks/plot.py riddle.json engine.json prolog.json docs/benchmarks.png
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

TITLES = {
    "riddle": "The riddle as goals",
    "domains": "Goals against CLP(FD)",
    "database": "Facts and tabling",
    "recursion": "Recursive relations in Python",
    "idioms": "The same, with more of the library",
    "prolog": "Prolog programs, unedited",
}


def plot(groups):
    rows = sum(len(groups[name]) for name in TITLES)
    figure = Figure(figsize=(8, 1.2 + rows / 5), layout="constrained")
    axes = figure.subplots()
    for name, title in TITLES.items():
        ratios = {row: ours / theirs for row, (ours, theirs) in groups[name].items()}
        rows = sorted(ratios, key=ratios.get)
        axes.barh(rows, [ratios[row] - 1 for row in rows], left=1, label=title)
    axes.set(xscale="log", xlabel="Our time / SWI-Prolog's time. To the right of 1, we lose.")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.margins(y=0.01)
    axes.invert_yaxis()
    axes.grid(axis="x", alpha=0.3)
    axes.legend(loc="upper right")
    return figure


if __name__ == "__main__":
    *files, picture = map(Path, sys.argv[1:])
    groups = {name: rows for file in files for name, rows in json.loads(file.read_text()).items()}
    plot(groups).savefig(picture, dpi=100)

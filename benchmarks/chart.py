"""`python -m benchmarks.chart FIGURES.json CHART.svg`: draws what `python -m benchmarks --json` measured."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plot

PANELS = {
    "100 steps": ("100 steps in a row, ms", "median ms"),
    "10 steps": ("10 steps in a row, ms", "median ms"),
    "throughput": ("10 steps, 32 at once, runs a second (more is better)", "runs/s"),
    "loop 1000": ("Loop of 1,000 passes, ms", "median ms"),
    "map 1000": ("Map over 1,000 items, ms", "median ms"),
    "decision": ("Decision to completion, ms", "median ms"),
}
OURS, THEIRS = "#5b5bd6", "#b9bbc6"


def draw_panel(axes: plot.Axes, rows: list[dict], title: str, column: str) -> None:
    names = [row["on"].replace(" distributed", "") for row in rows]
    colours = [OURS if name.startswith("Flowyard") else THEIRS for name in names]
    bars = axes.barh(names, [row[column] for row in rows], color=colours, height=0.7)
    axes.bar_label(bars, fmt=lambda figure: f"{figure:,.{1 if figure < 20 else 0}f}", padding=4)
    axes.set_title(title, loc="left", fontweight="bold", fontsize=10)
    axes.set(xticks=[], xmargin=0.15, ylim=(len(rows) - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)


def main(figures: str, chart: str) -> None:
    on_postgres = [row for row in json.loads(Path(figures).read_text()) if "transactions" in row]
    plot.rcParams.update({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "flowyard"})
    figure, grid = plot.subplots(3, 2, figsize=(11, 6.6), layout="constrained")
    for axes, (workload, shown) in zip(grid.flat, PANELS.items(), strict=True):
        draw_panel(axes, [row for row in on_postgres if row["workload"] == workload], *shown)
    figure.savefig(chart, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(*sys.argv[1:])

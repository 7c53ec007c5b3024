"""Draws docs/accuracy.svg and docs/speed.svg from the tables in the documents, so that each figure stands once."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

ROOT = Path(__file__).resolve().parent.parent
OURS, PEER = "#0b6e99", "#999999"


def table(page: str, heading: str) -> dict[str, list[list[float]]]:
    """Of the page's first table with that heading, the numbers in each cell of each row, by the row's first cell."""
    blocks = re.findall(r"(?:^\|.*\n)+", (ROOT / page).read_text(), re.MULTILINE)
    lines = next(block for block in blocks if heading in block.splitlines()[0]).splitlines()[2:]
    rows = ([cell.strip() for cell in line.replace(",", "").split("|")[1:-1]] for line in lines)
    return {row[0]: [[float(n) for n in re.findall(r"\d+\.?\d*", cell)] for cell in row[1:]] for row in rows}


def plot_contig_errors(axes: Any) -> None:
    rows = table("models/MODEL_CARD.md", "Tiara missed")
    names = ["Diadem, missed", "Tiara, missed", "Diadem, wrong", "Tiara, wrong"]
    for column, name in enumerate(names):
        values = [cells[column][0] for cells in rows.values()]
        axes.plot(list(rows), values, "o--" if "missed" in name else "o-", color=[OURS, PEER][column % 2], label=name)
    axes.set(title="Contigs: lower is better", xlabel="length, bp", ylabel="% of contigs")
    axes.legend(frameon=False)


def plot_read_calls(axes: Any) -> None:
    rows = table("docs/seeds.md", "relatives given a species")
    groups = {"known species:\nright species": 0, "unseen species:\nright genus": 1, "foreign genera:\nfalse call": 3}
    for shift, name, row, colour in [(-0.2, "Diadem", "Diadem", OURS), (0.2, "Kraken2", "Kraken2", PEER)]:
        values = [rows[row][column][0] for column in groups.values()]
        axes.bar_label(axes.bar([i + shift for i in range(3)], values, 0.4, color=colour, label=name), fmt="%.1f")
    axes.set(title="Reads", ylabel="% of pairs", xticks=range(3), xticklabels=list(groups))
    axes.legend(frameon=False)


def plot_speed(axes: Any) -> None:
    contigs = table("docs/benchmarks.md", "times Tiara")
    reads = table("docs/seeds.md", "times Kraken2")
    network = table("docs/network.md", "PyTorch")
    ratios = {
        "contigs, built-in model, against Tiara": contigs["built-in plain"][1][0],
        "contigs, Tiara's weights, against Tiara": contigs["Tiara's weights plain"][1][0],
        "reads, 50 genomes, against Kraken2": reads["50 genomes pairs"][2][0],
        "reads, 432 genomes, against Kraken2": reads["wide pairs"][2][0],
        "compact network, against PyTorch": network["predict compact sizes (pairs/s)"][2][0],
        "paper-size network, against PyTorch": network["predict paper sizes 2505 labels (pairs/s)"][2][0],
    }
    axes.bar_label(axes.barh(list(ratios), list(ratios.values()), color=OURS), fmt=" %g×")
    axes.set(xscale="log", xlim=(1, 300), xlabel="times the peer's speed, on two cores")
    axes.invert_yaxis()


def main() -> None:
    plt.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "", "axes.spines.top": False, "axes.spines.right": False}
    )
    for name, plots, height in [("accuracy", [plot_contig_errors, plot_read_calls], 3.6), ("speed", [plot_speed], 2.6)]:
        figure = plt.figure(figsize=(9, height), layout="constrained")
        for place, plot in enumerate(plots, start=1):
            plot(figure.add_subplot(1, len(plots), place))
        figure.savefig(ROOT / f"docs/{name}.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

"""diadem lstmattn on a GPU: its speed beside PyTorch on the same card, its agreement with the CPU, and its accuracy."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from pathlib import Path

from bench_network import (
    BATCH,
    PAPER_LABELS,
    QUERIES,
    check_same_network,
    first_pairs,
    predict,
    pytorch,
    score,
    simulate_pairs,
    train,
)
from measure import chosen_parts, command, folder_in, print_table, run
from sequences import read_fasta

THREADS = 8  # what the workflows ask for
GPU = ("--device", "cuda")
PAPER_BATCH = 2048
PAPER_STEPS = 5000
COMPACT_STEPS = 5000
TIMED_PAIRS = 8_000_000
COMPARED_READS = 4000
PEER_BATCHES = (1024, 2048, 4096, 8192)


def reference_in_pieces(data: Path, work: Path) -> Path:
    """As many labels as the paper has, from real genomes: each is a stretch of one, as a strain of its species."""
    table, folder = work / "pieces.tsv", folder_in(work, "pieces")
    with (data / "reads/reference.tsv").open() as lines:
        genomes = list(csv.DictReader(lines, delimiter="\t"))
    rows = ["genome\tlabel\tlineage\n"]
    for number, genome in enumerate(genomes):
        bases = "N".join(sequence for _, sequence in read_fasta(data / "reads" / genome["genome"]))
        count = len(range(number, PAPER_LABELS, len(genomes)))
        for piece in range(count):
            name = f"piece{number}_{piece}"
            stretch = bases[piece * len(bases) // count : (piece + 1) * len(bases) // count]
            (folder / f"{name}.fa").write_text(f">{name}\n{stretch}\n")
            rows.append(f"pieces/{name}.fa\t{name}\t{genome['lineage']}\n")
    table.write_text("".join(rows))
    return table


def probabilities(model: Path, reads: list[Path], *settings: object) -> Iterator[float]:
    calls = model.with_suffix(".tsv")
    predict(model, reads, calls, "--probabilities", *settings, threads=THREADS)
    heading, *rows = (line.split("\t") for line in calls.read_text().splitlines())
    first = heading.index("seed") + 1
    return (float(cell) for row in rows for cell in row[first:])


def agreement_row(name: str, model: Path, mates: list[Path]) -> list[str]:
    reads = first_pairs(mates[:1], COMPARED_READS)
    exact = list(probabilities(model, reads, "--exact"))
    others = (probabilities(model, reads, *settings) for settings in ((), GPU, (*GPU, "--exact")))
    return [name, *(f"{max(abs(a - b) for a, b in zip(exact, other, strict=True)):.6f}" for other in others)]


def speed_row(work: str, ours: float, theirs: float) -> list[str]:
    return [work, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}"]


def training_row(name: str, model: Path, reference: Path, mates: list[Path], steps: int, batch: int) -> list[str]:
    settings = ["--preset", name, "--steps", steps, "--pretrain-steps", 0, "--patience", 0, "--min-length", 150]
    cost = train(model, reference, *GPU, *settings, threads=THREADS)
    batches = PEER_BATCHES if name == "paper" else (batch,)
    peer = pytorch("train", model, mates, 16 * max(batches), *batches, device="cuda")
    return speed_row(f"train, {name} sizes (reads/s)", steps * batch / cost.seconds, peer["rate"])


def prediction_row(name: str, model: Path, mates: list[Path], pairs: list[Path]) -> list[str]:
    peer = pytorch("predict", model, mates, 8 * max(PEER_BATCHES), *PEER_BATCHES, device="cuda")
    check_same_network(model, pairs, peer["probabilities"], tolerance=0.02)
    cost = predict(model, mates, model.with_suffix(".tsv"), *GPU, threads=THREADS)
    return speed_row(f"predict, {name} sizes (pairs/s)", TIMED_PAIRS / cost.seconds, peer["rate"])


def compare_speed(data: Path, work: Path) -> None:
    pairs = simulate_pairs(data, work, "strain")
    mates, paper, compact = first_pairs(pairs, TIMED_PAIRS), work / "paper.model", work / "brief.model"
    rows = [
        training_row("paper", paper, reference_in_pieces(data, work), mates, PAPER_STEPS, PAPER_BATCH),
        prediction_row("paper", paper, mates, pairs),
        training_row("compact", compact, data / "reads/reference.tsv", mates, COMPACT_STEPS, BATCH),
        prediction_row("compact", compact, mates, pairs),
    ]
    card = run("nvidia-smi --query-gpu=name --format=csv,noheader").splitlines()[0]
    version = run(command("python", "-c", "import torch; print(torch.__version__)")).strip()
    print_table(f"The read network, 150 bp, {card}", ["work", "Diadem", f"PyTorch {version}", "ratio"], rows)
    print_agreement("paper", paper, pairs)


def print_agreement(name: str, model: Path, mates: list[Path]) -> None:
    headings = ["preset", "CPU's default", "GPU's default", "GPU's --exact"]
    print_table("The largest difference from the CPU's --exact", headings, [agreement_row(name, model, mates)])


def compare_accuracy(data: Path, work: Path) -> None:
    model, calls = work / "compact.model", work / "calls.tsv"
    row = [f"{train(model, data / 'reads/reference.tsv', *GPU, threads=THREADS).seconds:.0f}"]
    for query in QUERIES:
        predict(model, simulate_pairs(data, work, query), calls, *GPU, threads=THREADS)
        row.append(score(model, calls, query))
    print_table("The compact preset on the GPU, in percent", ["training s", *QUERIES], [row])
    print_agreement("compact", model, simulate_pairs(data, work, "strain"))


def main() -> None:
    data, work, parts = chosen_parts(__doc__, {"speed": compare_speed, "accuracy": compare_accuracy})
    for part in parts:
        part(data, folder_in(work, "gpu"))


if __name__ == "__main__":
    main()

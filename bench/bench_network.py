"""diadem lstmattn: its speed beside the same network in PyTorch, and the accuracy of the compact preset."""

from __future__ import annotations

import csv
import json
import random
import sys
from pathlib import Path
from typing import Any

from measure import Cost, chosen_parts, command, folder_in, measure, print_table, run
from read_models import ART_SETTINGS, THREADS

PAPER_LABELS = 2505
BATCH = 256  # the compact preset's
TRAINING_STEPS = 640
QUERIES = {"strain": "species", "relative": "genus", "foreign": "genus"}


def simulate_pairs(data: Path, work: Path, query: str) -> list[Path]:
    mates = [work / f"{query}{mate}.fq" for mate in (1, 2)]
    if not all(path.exists() for path in mates):
        genomes = work / f"{query}.fa"
        run(f"{command('gzip', '-dc', data / 'reads' / f'{query}.fa.gz')} > {command(genomes)}")
        run(f"art_illumina {ART_SETTINGS} -f 2 {command('-i', genomes, '-o', work / query)}")
    return mates


def train(model: Path, reference: Path, *settings: object, threads: int = THREADS) -> Cost:
    return measure(command("diadem", "lstmattn", "train", "-t", threads, "-o", model, *settings, reference))


def predict(model: Path, mates: list[Path], calls: Path, *settings: object, threads: int = THREADS) -> Cost:
    words = command("diadem", "lstmattn", "predict", "-t", threads, "--model", model, "-o", calls, *settings, *mates)
    return measure(words)


def pytorch(job: str, model: Path, mates: list[Path], count: int, *batches: int, device: str = "cpu") -> Any:
    script = Path(__file__).with_name("network_in_pytorch.py")
    words = ["--threads", THREADS, "--count", count, "--device", device, "--batches", *batches]
    return json.loads(run(command(sys.executable, script, job, model, *mates, *words)))


def first_pairs(mates: list[Path], count: int) -> list[Path]:
    """Files of so many pairs, from the start again if there are fewer."""
    parts = [path.with_name(f"{count}_{path.name}") for path in mates]
    for path, part in zip(mates, parts):
        lines = path.read_bytes().splitlines(keepends=True)
        with part.open("wb") as file:
            whole, rest = divmod(4 * count, len(lines))
            file.writelines([b"".join(lines)] * whole + lines[:rest])
    return parts


def paper_sized_model(work: Path) -> Path:
    """Untrained, which costs the same to run; with a float embedding, as an imported model has."""
    model, genomes = work / "paper.model", work / "paper_genomes"
    if not model.exists():
        genomes.mkdir(exist_ok=True)
        for label in range(PAPER_LABELS):
            (genomes / f"genome{label}.fa").write_text(f">c\n{''.join(random.Random(label).choices('ACGT', k=200))}\n")
        train(model, genomes, "--preset", "paper", "--steps", 1, "--batch", 16, "--float-embedding")
    return model


def check_same_network(model: Path, mates: list[Path], theirs: list[list[float]], tolerance: float = 1e-4) -> None:
    calls = model.with_suffix(".tsv")
    predict(model, first_pairs(mates, len(theirs)), calls, "--exact", "--probabilities")
    for line, expected in zip(calls.read_text().splitlines()[1:], theirs):
        if max(abs(float(cell) - p) for cell, p in zip(line.split("\t")[-len(expected) :], expected)) > tolerance:
            raise SystemExit(f"{model}: PyTorch computes something else")


def speed_row(work: str, cost: Cost, count: int, peer: Any) -> list[object]:
    ours, theirs = count / cost.seconds, peer["rate"]
    return [work, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}", f"{cost.megabytes:,.0f}"]


def prediction_row(name: str, model: Path, mates: list[Path], count: int, peer: Any) -> list[object]:
    check_same_network(model, mates, peer["probabilities"])
    run(f"{command('cat', model)} > /dev/null")  # PyTorch's weights were in memory too
    cost = predict(model, first_pairs(mates, count), model.with_suffix(".tsv"))
    return speed_row(f"predict, {name} sizes (pairs/s)", cost, count, peer)


def compare_speed(data: Path, work: Path) -> None:
    mates, compact, paper = simulate_pairs(data, work, "strain"), work / "brief.model", paper_sized_model(work)
    lengths = ["--min-length", 150, "--max-length", 150]
    cost = train(compact, data / "reads/reference.tsv", "--steps", TRAINING_STEPS, "--pretrain-steps", 0, *lengths)
    peer = pytorch("train", compact, mates, 20 * BATCH, BATCH)
    rows = [
        prediction_row("paper", paper, mates, 4000, pytorch("predict", paper, mates, 192, 16, 64)),
        prediction_row("compact", compact, mates, 100_000, pytorch("predict", compact, mates, 4096, 16, 64, 256)),
        speed_row("train, compact sizes (reads/s)", cost, TRAINING_STEPS * BATCH, peer),
    ]
    headings = ["work", "Diadem", f"PyTorch {peer['version']}", "ratio", "Diadem's peak MB"]
    print_table(f"The read network, 150 bp, {THREADS} threads", headings, rows)


def score(model: Path, calls: Path, query: str) -> str:
    words = command(
        "diadem", "evaluate", "reads", "--model", model, "--rank", QUERIES[query], "--thresholds", 0.5, calls
    )
    (row,) = csv.DictReader(run(words).splitlines(), delimiter="\t")
    if query == "foreign":
        return f"{100 * int(row['calls']) / int(row['reads']):.1f}"
    return f"{100 * float(row['recall']):.1f} / {100 * float(row['precision']):.1f}"


def compare_accuracy(data: Path, work: Path) -> None:
    rows = []
    for name, settings in {"compact": [], "compact --pool": ["--pool"]}.items():
        model, calls = work / f"compact{''.join(settings)}.model", work / "calls.tsv"
        cost = train(model, data / "reads/reference.tsv", *settings)
        row = [name, f"{cost.seconds:.0f}", f"{cost.megabytes:,.0f}", f"{model.stat().st_size / 2**20:.0f}"]
        for query in QUERIES:
            predict(model, simulate_pairs(data, work, query), calls)
            row.append(score(model, calls, query))
        rows.append(row)
    headings = ["strain: recall / precision", "relative: genus recall / precision", "foreign: called"]
    print_table("The read network alone, in percent", ["preset", "training s", "peak MB", "model MB", *headings], rows)


def main() -> None:
    data, work, parts = chosen_parts(__doc__, {"speed": compare_speed, "accuracy": compare_accuracy})
    for part in parts:
        part(data, folder_in(work, "network"))


if __name__ == "__main__":
    main()

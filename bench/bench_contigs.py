"""Contig classification beside Tiara: agreement, speed, memory, and training beside PyTorch."""

from __future__ import annotations

import os
import re
import shlex
import sys
from pathlib import Path
from statistics import median

from contig_scores import CLASSES, pieces
from measure import Cost, chosen_parts, command, folder_in, measure, print_table, run
from sequences import read_fasta

THREADS = 2
COPIES = 9  # of the biofilm assembly, which makes 304 Mbp
REPEATS = 3
ALTERNATIONS = 15
MODELS = Path(__file__).resolve().parent.parent / "models"
MODEL_NAMES = {"Tiara's weights": MODELS / "tiara", "built-in": MODELS / "contigs"}
TRAINING_SIZES = {"default sizes": (128, 64, 400_000), "Tiara's sizes": (2048, 1024, 60_000)}


def tiara(*words: object) -> str:
    return command(Path(os.environ["DIADEM_DEPS"]) / "tiara/bin/tiara", "-t", THREADS, *words)


def contigs(model: Path, *words: object) -> str:
    return command("diadem", "contigs", "-t", THREADS, "--model", model, *words)


def chain(model: Path, fasta: Path, folder: Path) -> str:
    def tool(*words: object) -> str:
        return command("diadem", *words, "-t", THREADS, "--model", model)

    first, second = folder / "stage1.tsv", folder / "stage2.tsv"
    rest = f"{tool('tfidf', 'apply')} | {tool('mlp', 'predict')}"
    return (
        f"{tool('kmerize', '--stage', 1, fasta)} | {rest} > {shlex.quote(str(first))}\n"
        f"{command('diadem', 'split', '--candidates', first, fasta)} | {tool('kmerize', '--stage', 2)} | {rest}"
        f" > {shlex.quote(str(second))}\n{command('diadem', 'merge', '-o', folder / 'chain.tsv', first, second)}"
    )


def write_assembly(path: Path, records: list[tuple[str, str]], copies: int) -> int:
    """Writes upper-cased records in lines of 60, as assemblers do, and returns the bases."""
    lines = (f">{header}\n" + re.sub("(.{1,60})", "\\1\n", bases.upper()) for header, bases in records)
    path.write_text("".join(lines) * copies)
    return copies * sum(len(bases) for _, bases in records)


def agreement(fasta: Path, theirs: Path, work: Path) -> None:
    expected = [line.split("\t") for line in theirs.read_text().splitlines()[1:]]
    rows = []
    for flags in ([], ["--exact"]):
        run(command("diadem-tiara", "-i", fasta, "--pr", "-o", work / "ours.txt", *flags))
        ours = [line.split("\t") for line in (work / "ours.txt").read_text().splitlines()[1:]]
        cells = [pair for a, b in zip(ours, expected) for pair in zip(a[3:], b[3:]) if "n/a" not in pair]
        same = sum(a[:3] == b[:3] for a, b in zip(ours, expected))
        largest = max(abs(float(a) - float(b)) for a, b in cells)
        rows.append([" ".join(flags) or "default", f"{same} of {len(expected)}", f"{largest:.1e}"])
    print_table("Agreement with Tiara on the biofilm assembly", ["mode", "same labels", "largest difference"], rows)


def beside_baseline(baseline: str, inputs: dict[str, Path], calls: Path) -> None:
    """Another build's `diadem`, with its own built-in model. The runs alternate, since the machine's speed drifts."""
    rows = []
    for name, path in inputs.items():
        scripts = [command(program, "contigs", "-t", THREADS, "-o", calls, path) for program in ("diadem", baseline)]
        ours, theirs = map(median, zip(*([measure(script).seconds for script in scripts] for _ in range(ALTERNATIONS))))
        rows.append([name, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.2f}"])
    print_table("Beside the baseline, median seconds", ["input", "this build", "baseline", "relative speed"], rows)


def speed(data: Path, work: Path) -> None:
    records = list(read_fasta(data / "real/biofilm_contigs.fa.gz"))
    plain, packed, small, calls = (work / name for name in ("big.fa", "big.fa.gz", "small.fa", "calls.tsv"))
    bases = write_assembly(plain, records, COPIES)
    if not packed.exists():
        run(command("gzip", "-k", plain))
    peer = measure(tiara("-i", plain, "--pr", "-o", work / "tiara.txt"))

    def row(name: str, cost: Cost, times_the_input: int = 1) -> list[object]:
        seconds = cost.seconds / times_the_input
        return [name, f"{bases / seconds / 1e6:.1f}", f"{peer.seconds / seconds:.0f}", f"{cost.megabytes:.0f}"]

    rows = [row("Tiara, plain", peer)]
    for name, model in MODEL_NAMES.items():
        rows += [
            row(f"{name}, plain", measure(contigs(model, "-o", calls, plain), REPEATS)),
            row(f"{name}, gzipped", measure(contigs(model, "-o", calls, packed), REPEATS)),
            row(f"{name}, chain of tools", measure(chain(model, plain, work), REPEATS)),
        ]
        run(command("cmp", calls, work / "chain.tsv"))
        rows += [
            row(f"{name}, --exact", measure(contigs(model, "--exact", "-o", calls, plain))),
            row(
                f"{name}, ten times the input",
                measure(f"{command('cat', *[plain] * 10)} | {contigs(model, '-o', calls)}"),
                10,
            ),
        ]
    rows.append(row("built-in, -m 3000", measure(contigs(MODELS / "contigs", "-m", 3000, "-o", calls, plain), REPEATS)))
    print_table(f"Speed on {bases / 1e6:.0f} Mbp", ["run", "Mbp/s", "times Tiara", "MB"], rows)

    count = next(i for i in range(len(records)) if sum(len(bases) for _, bases in records[:i]) >= 1e6)
    write_assembly(small, records[:count], 1)
    costs = {name: measure(contigs(model, "-o", calls, small), REPEATS) for name, model in MODEL_NAMES.items()}
    print_table(
        "A file of 1 Mbp", ["model", "seconds"], [[name, f"{cost.seconds:.3f}"] for name, cost in costs.items()]
    )
    agreement(plain, work / "tiara.txt", work)
    if baseline := os.environ.get("BASELINE"):
        write_assembly(work / "short.fa", list(pieces("any", records, [1000], every=True)), 3)
        beside_baseline(baseline, {"plain": plain, "gzipped": packed, "pieces of 1 kb": work / "short.fa"}, calls)


def training(data: Path, work: Path) -> None:
    corpus = [data / f"contigs/train/{name}.fa.gz" for name in CLASSES]
    columns = len(run("diadem kmerize -k 6 --canonical --frames /dev/null | diadem kmerize --text").split()) - 3
    script = Path(__file__).with_name("mlp_in_pytorch.py")
    rows = []
    for name, (first, second, examples) in TRAINING_SIZES.items():
        sizes = ["--hidden1", first, "--hidden2", second, "--epochs", 1, "--examples", examples, "--drift", 0]
        sizes += ["--words", 0, "--errors", 0, "--decoys", 0]
        cost = measure(command("diadem", "mlp", "train", "-t", THREADS, "-o", work / "trained", *sizes, *corpus))
        words = [columns + 1, first, second, len(CLASSES), "--examples", examples // 6, "--threads", THREADS]
        ours, theirs = examples / cost.seconds, float(run(command(sys.executable, script, *words)))
        rows.append([f"{name}: {first}, {second}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}"])
    print_table(
        "Training, examples a second", ["network", "Diadem, whole process", "PyTorch, steps alone", "ratio"], rows
    )


def main() -> None:
    data, work, parts = chosen_parts(__doc__, {"speed": speed, "training": training})
    for part in parts:
        part(data, folder_in(work, "contigs"))


if __name__ == "__main__":
    main()

"""How far the commands can scale, judged on any machine: the CPU time of the threads that are not workers."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bench_contigs import write_assembly
from measure import chosen_parts, command, print_table, run
from read_queries import Bench, Reads
from sequences import read_fasta

THREADS = 32
PAIR_COPIES, ASSEMBLY_COPIES = 4, 20
CHROMOSOME_BASES = 200_000_000
ONE_FOR_EACH_FILE = "gunzip", "reader"

Job = tuple[str, list[object], int]  # a name, the command's words, and how many files it reads side by side


def thread_times(words: list[object], work: Path) -> Counter[str]:
    """CPU microseconds by the threads' names, with the files in the page cache."""
    library, times = work / "thread_times.so", work / "thread_times.tsv"
    run(command("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library, Path(__file__).with_name("thread_times.c")))
    times.write_text("")
    cached = [word for word in words if isinstance(word, Path) and word.is_file()]
    run(f"{command('cat', '/dev/null', *cached)} > /dev/null")
    run(command("env", f"LD_PRELOAD={library}", f"THREAD_TIMES={times}", "diadem", *words, "-t", THREADS))
    found: Counter[str] = Counter()
    for name, used in map(str.split, times.read_text().splitlines()):
        found[name] += round(1e6 * float(used))
    return found


def row(job: Job, work: Path) -> list[str]:
    """The slowest thread sets the pace, but a trainer's main thread works while the workers wait."""
    name, words, files = job
    times = thread_times(words, work)
    total = sum(times.values())
    others = {kind: used / (files if kind in ONE_FOR_EACH_FILE else 1) for kind, used in times.items()}
    workers = others.pop("worker")
    busiest = max(others, key=lambda kind: others[kind])
    in_turn = workers / THREADS + others["main"] if "train" in words else 0
    speed_up = total / max(total / THREADS, others[busiest], in_turn)
    return [name, f"{total / 1e6:.2f}", busiest, f"1/{total / others[busiest]:.0f}", f"{speed_up:.0f}"]


def forms(paths: Reads) -> Iterator[tuple[str, Reads]]:
    yield "plain", paths
    for form, packer in ("BGZF", "bgzip"), ("gzip", "gzip -1"):
        packed = [path.with_name(f"{path.name}.{form}.gz") for path in paths]
        for source, target in zip(paths, packed):
            if not target.exists():
                run(f"{packer} < {command(source)} > {command(target)}")
        yield form, packed


def reads(bench: Bench) -> Iterator[Job]:
    pairs = [bench.work / f"many{mate}.fq" for mate in (1, 2)]
    for source, target in zip(bench.mixed_pairs()[1], pairs):
        run(f"{command('cat', *[source] * PAIR_COPIES)} > {command(target)}")
    for reference in bench.fifty, bench.wide:
        for form, files in forms(pairs):
            words = ["reads", "--model", reference.model, "-o", bench.work / "calls.tsv.gz", *files]
            yield f"reads, {reference.name}, {form}", words, 2


def contigs(bench: Bench) -> Iterator[Job]:
    records = list(read_fasta(bench.data / "real/biofilm_contigs.fa.gz"))
    assembly, chromosomes = bench.work / "assembly.fa", bench.work / "chromosomes.fa"
    write_assembly(assembly, records, ASSEMBLY_COPIES)
    joined = "".join(bases for _, bases in records)
    write_assembly(
        chromosomes, [("chromosome", (joined * (CHROMOSOME_BASES // len(joined) + 1))[:CHROMOSOME_BASES])], 4
    )
    for form, files in [*forms([assembly]), ("chromosomes of 200 Mbp", [chromosomes])]:
        yield f"contigs, {form}", ["contigs", "-o", bench.work / "calls.tsv.gz", *files], 1


def training(bench: Bench) -> Iterator[Job]:
    model = bench.work / "timed.model"
    for reference in bench.fifty, bench.wide:
        yield f"train, {reference.name}", ["train", "-o", model, reference.table], 1
    steps = "--steps", 1000, "--pretrain-steps", 1000
    yield "lstmattn train, 50 genomes", ["lstmattn", "train", *steps, "-o", model, bench.fifty.table], 1
    classes = [f"{name}={bench.data}/contigs/train/{name}.fa.gz" for name in ("archaea", "bacteria", "eukarya")]
    yield "mlp train", ["mlp", "train", "-o", bench.work / "timed_mlp", *classes], 1


def main() -> None:
    data, work, wanted = chosen_parts(__doc__, {part.__name__: part for part in (reads, contigs, training)})
    print(f"{THREADS} threads on {os.cpu_count()} cores")
    rows = (row(job, work) for part in wanted for job in part(Bench(data, work)))
    print_table("Scaling", ["", "CPU seconds", "busiest other thread", "its share", "projected speed-up"], rows)


if __name__ == "__main__":
    main()

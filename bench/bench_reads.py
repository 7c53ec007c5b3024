"""diadem reads beside Kraken2 on the same genomes: accuracy, speed and building; and models in parts."""

from __future__ import annotations

import filecmp
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from measure import chosen_parts, command, folder_in, measure, print_table, run
from read_models import THREADS, kraken_program, kraken_version, prepare_kraken
from read_queries import (
    KINDS,
    QUERIES,
    Bench,
    Call,
    Reads,
    Reference,
    diadem,
    diadem_calls,
    percent,
    tally,
    wrong_lineages,
)
from sequences import read_fasta

ACCURACIES = 85, 90, 95, 99
SCORES = ["strain: recall / precision", "relative: recall / precision", "relative: species named", "foreign called"]
# For each real sample, those of the 50 species that it holds.
REAL = {
    "real/ERR1438863_R?.fastq.gz": ["Streptococcus pneumoniae"],
    "cases/pacbio_ecoli.fa.gz": ["Escherichia coli"],
    "cases/nanopore_listeria.fa.gz": ["Listeria monocytogenes"],
    "cases/nanopore_gut_mock.fa.gz": [
        "Escherichia coli",
        "Akkermansia muciniphila",
        "Bifidobacterium adolescentis",
        "Salmonella enterica",
        "Enterococcus faecalis",
        "Clostridium perfringens",
    ],
    "cases/nanopore_16S.fa.gz": [
        "Bacillus subtilis",
        "Listeria monocytogenes",
        "Salmonella enterica",
        "Staphylococcus aureus",
        "Escherichia coli",
        "Pseudomonas aeruginosa",
        "Enterococcus faecalis",
    ],
}
LARGE_COPIES, LARGE_DIVERGENCE, LARGE_MEMORY = 6, 0.08, 4 * 10**9

Classifier = Callable[[Reads], Iterator[Call]]


def contestants(*references: Reference) -> Iterator[tuple[Reference, str, Classifier]]:
    for reference in references:
        yield reference, kraken_version(), reference.kraken_calls
        yield reference, "Diadem", partial(diadem_calls, reference.model)


def scores(reference: Reference, classify: Classifier, reads_of: Callable[[str], Reads]) -> list[str]:
    strain, relative, foreign = (tally(classify(reads_of(kind)), reference) for kind in KINDS)
    return [
        f"{percent(strain, 'right species', decimals=2)} / {percent(strain, 'right species', 'species', 2)}",
        f"{percent(relative, 'right genus')} / {percent(relative, 'right genus', 'genus')}",
        percent(relative, "species"),
        percent(foreign, "genus", decimals=2),
    ]


def accuracy(bench: Bench) -> None:
    rows = []
    for reference, name, classify in contestants(bench.fifty, bench.wide):
        wrong = wrong_lineages(classify(bench.pairs("foreign")), reference, bench.data)
        higher = " / ".join(percent(wrong, rank, decimals=2) for rank in "fop")
        eukarya = percent(tally(classify(bench.pairs("eukarya")), reference), "genus", decimals=3)
        rows.append([reference.name, name, *scores(reference, classify, bench.pairs), higher, eukarya])
    print_table("Pairs, %", ["", "", *SCORES, "foreign: wrong family / order / phylum", "eukarya called"], rows)


def lengths(bench: Bench) -> None:
    shapes = {f"5 kb, {accuracy}%": partial(bench.long_reads, accuracy=accuracy) for accuracy in (*ACCURACIES, 99.9)}
    shapes |= {f"{bases} bp": partial(bench.single_reads, length=bases, step=200, accuracy=100) for bases in (35, 75)}
    rows = (
        [shape, reference.name, name, *scores(reference, classify, reads_of)]
        for shape, reads_of in shapes.items()
        for reference, name, classify in contestants(bench.fifty, bench.wide)
    )
    print_table("Single reads, %", ["", "", "", *SCORES], rows)


def real(bench: Bench) -> None:
    def cell(classify: Classifier, files: str) -> str:
        calls = classify(sorted(bench.data.glob(files)))
        held = Counter(taxon in REAL[files] for _, taxon, rank in calls if rank == "species")
        return f"{held[True]:,} / {held[False]:,}"

    rows = ([name, *(cell(classify, files) for files in REAL)] for _, name, classify in contestants(bench.fifty))
    print_table("Real reads given a species that is there / another", ["", *REAL], rows)


def adding(bench: Bench) -> None:
    rows = bench.fifty.rows()
    old = bench.write_reference("old.tsv", [row for number, row in enumerate(rows) if number % 5])
    run(diadem("train", "-o", bench.work / "old.model", old))
    more = bench.write_reference("more.tsv", rows[::5])
    run(diadem("add", "--model", bench.work / "old.model", "-o", bench.work / "added.model", more))
    models = {"all at once": bench.fifty.model, "every fifth added": bench.work / "added.model"}
    for density in "low", "high":
        models[f"--density {density}"] = model = bench.work / f"{density}.model"
        run(diadem("train", "--density", density, "-o", model, bench.fifty.table))
    table = (
        [name, f"{model.stat().st_size / 2**20:.0f}", *scores(bench.fifty, partial(diadem_calls, model), bench.pairs)]
        for name, model in models.items()
    )
    print_table("Other models of the 50 genomes, % of pairs", ["", "MB", *SCORES], table)


def speed(bench: Bench) -> None:
    count, plain, packed = bench.mixed_pairs()
    inputs = {"pairs": (count, plain), "pairs, gzipped": (count, packed), "5 kb": bench.mixed_long_reads(ACCURACIES)}
    into_file = " > " + command(bench.work / "calls.tsv")
    rows = []
    for reference in bench.fifty, bench.wide:
        for form, (count, reads) in inputs.items():
            peer = measure(reference.kraken(reads) + into_file, 2)
            own = measure(diadem("reads", "--model", reference.model, *reads) + into_file, 3)
            rates = [f"{count / cost.seconds:,.0f}" for cost in (peer, own)]
            memory = f"{peer.megabytes:,.0f} / {own.megabytes:,.0f}"
            rows.append([f"{reference.name}, {form}", *rates, f"{peer.seconds / own.seconds:.1f}", memory])
    print_table("Reads or pairs a second", ["", kraken_version(), "Diadem", "ratio", "peak MB"], rows)


def cost_row(name: str, script: str, made: Path) -> list[str]:
    cost = measure(script)
    return [name, f"{cost.seconds:.1f}", f"{cost.megabytes:,.0f}", f"{made.stat().st_size / 2**20:,.0f}"]


def building(bench: Bench) -> None:
    index, model, added = bench.work / "timed_kraken2", bench.work / "timed.model", bench.work / "timed_added.model"
    more = bench.write_reference("one.tsv", [f"{bench.data / QUERIES['foreign']}\tAdded one\t"])
    rows = []
    for reference in bench.fifty, bench.wide:
        shutil.rmtree(index, ignore_errors=True)
        prepare_kraken(reference.table, index)
        build = command(kraken_program("kraken2-build"), "--db", index, "--build", "--threads", THREADS)
        steps = [
            (kraken_version(), build, index / "hash.k2d"),
            ("diadem train", diadem("train", "-o", model, reference.table), model),
            ("diadem add, 8 Mbp", diadem("add", "--model", model, "-o", added, more), added),
        ]
        rows += [[reference.name, *cost_row(*step)] for step in steps]
    print_table("Building", ["", "", "seconds", "peak MB", "model MB"], rows)
    shutil.rmtree(index)
    model.unlink()
    added.unlink()


def parts(bench: Bench) -> None:
    """The wide reference in several parts: its calls beside those of one part, and three ways to search it."""
    reads, work = bench.mixed_pairs()[1], folder_in(bench.work, "parts")
    model, at_once, other = work / "model", work / "at_once.tsv", work / "other.tsv"
    whole = list(diadem_calls(bench.wide.model, reads))
    rows = []
    for size in "2G", "400M", "88M":
        report = run(f"{diadem('train', '--part-size', size, '-o', model, bench.wide.table)} 2>&1")
        count = int(report.partition(" seeds in ")[2].split()[0])
        same = sum(a == b for a, b in zip(whole, diadem_calls(model, reads))) / len(whole)
        cells = [str(count), f"{100 * same:.4f}"]
        streams = [work / f"{part}.evidence" for part in range(1, count + 1)]
        jobs = [diadem("seeds", "match", "--part", path.stem, "--model", model, "-o", path, *reads) for path in streams]
        ways = [
            diadem("reads", "--model", model, "-o", at_once, *reads),
            diadem("reads", "--model", model, "--max-memory", "500M" if count > 1 else "2G", "-o", other, *reads),
            "\n".join([*jobs, diadem("seeds", "call", "--model", model, "-o", other, *streams)]),
        ]
        for script in ways:
            cost = measure(script)
            differs = script != ways[0] and not filecmp.cmp(at_once, other, shallow=False)
            cells.append(f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB{', OTHER BYTES' * differs}")
        rows.append(cells)
    print_table("Parts", ["parts", "% of calls the same", "at once", "in turn, if over one", "separate jobs"], rows)
    shutil.rmtree(work)


def write_mutant(source: Path, path: Path, chance: np.random.Generator) -> None:
    bases = np.frombuffer(bytearray("".join(bases for _, bases in read_fasta(source)), "ascii"), np.uint8)
    changed = chance.integers(len(bases), size=round(LARGE_DIVERGENCE * 4 / 3 * len(bases)))
    bases[changed] = chance.choice(np.frombuffer(b"ACGT", np.uint8), len(changed))
    path.write_bytes(b">mutant\n" + bases.tobytes() + b"\n")


def large(bench: Bench) -> None:
    """The wide reference, and mutants of each genome as further species of its genus, under a limit on addresses."""
    work, rows, chance = folder_in(bench.work, "large"), bench.wide.rows(), np.random.default_rng(1)
    for number, row in enumerate(rows * LARGE_COPIES):
        genome, _, lineage = row.split("\t")
        write_mutant(Path(genome), work / f"{number}.fa", chance)
        rows.append(f"{work / f'{number}.fa'}\tMutant {number}\t{lineage.partition(';s__')[0]}")
    model, calls, limit = work / "model", work / "calls.tsv", f"prlimit --as={LARGE_MEMORY} "
    costs = [
        cost_row("diadem train", limit + diadem("train", "-o", model, bench.write_reference("large.tsv", rows)), model)
    ]
    piped = [f"<({command('cat', path)})" for path in bench.mixed_pairs()[1]]
    classify = " ".join([diadem("reads", "--model", model, "-o", calls), *piped])
    costs += [
        cost_row("the million pairs, piped", limit + classify, model),
        cost_row("without the limit", classify, model),
    ]
    print_table("10 Gbp in 4 GB", ["", "seconds", "peak MB", "model MB"], costs)
    shutil.rmtree(work)


def main() -> None:
    chosen = accuracy, lengths, real, adding, speed, building, parts, large
    data, work, wanted = chosen_parts(__doc__, {part.__name__: part for part in chosen})
    for part in wanted:
        part(Bench(data, work))


if __name__ == "__main__":
    main()

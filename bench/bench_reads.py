"""diadem reads beside Kraken2 on the same genomes: accuracy, adding genomes, speed, and building."""

from __future__ import annotations

import csv
import gzip
import random
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import chosen_parts, command, measure, print_table, run
from read_models import ART_SETTINGS, THREADS, diadem_model, kraken_index, prepare_kraken

QUERIES = {
    "strain": "reads/strain.fa.gz",
    "relative": "reads/relative.fa.gz",
    "foreign": "reads/foreign.fa.gz",
    "eukarya": "contigs/test/eukarya.fa.gz",
}
REAL_SPECIES = "Streptococcus pneumoniae"
SPEED_PAIRS = 1_000_000
SCALE = 10
SYNTHETIC_BASES = 3_000_000
SCORES = ["strain: recall / precision", "relative: recall / precision", "relative: species named"]

Pair = tuple[Path, Path]
Call = tuple[str, str, str]  # the read's id, the taxon and its rank
Classifier = Callable[[Pair], Iterator[Call]]


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path

    @property
    def reference(self) -> Path:
        return self.data / "reads/reference.tsv"

    def simulated(self, query: str) -> Pair:
        prefix = self.work / query
        pair = Path(f"{prefix}1.fq"), Path(f"{prefix}2.fq")
        if not pair[1].exists():
            prefix.with_suffix(".fa").write_bytes(gzip.decompress((self.data / QUERIES[query]).read_bytes()))
            run(f"art_illumina {ART_SETTINGS} -f 2 {command('-i', prefix.with_suffix('.fa'), '-o', prefix)}")
        return pair

    def reference_rows(self) -> list[str]:
        """The reference's rows, with absolute paths."""
        return [f"{self.reference.parent.resolve()}/{row}" for row in self.reference.read_text().splitlines()[1:]]

    def write_reference(self, name: str, rows: list[str]) -> Path:
        (self.work / name).write_text("".join(f"{row}\n" for row in ["genome\tlabel\tlineage", *rows]))
        return self.work / name


def diadem(*words: object) -> str:
    return command("diadem", *words, "-t", THREADS)


def kraken(index: Path, pair: Pair) -> str:
    return command("kraken2", "--db", index, "--threads", THREADS, "--paired", *pair)


def diadem_classifier(*words: object) -> Classifier:
    def classify(pair: Pair) -> Iterator[Call]:
        for line in run(diadem(*words, *pair)).splitlines()[1:]:
            read, taxon, rank = line.split("\t")[:3]
            yield read, taxon, rank

    return classify


def kraken_classifier(index: Path) -> Classifier:
    def by_taxid(name: str, column: int) -> dict[str, str]:
        with (index / "taxonomy" / name).open() as dump:
            return {row[0]: row[column] for row in csv.reader(dump, delimiter="\t")}

    names, ranks = by_taxid("names.dmp", 2), by_taxid("nodes.dmp", 4)

    def classify(pair: Pair) -> Iterator[Call]:
        for line in run(kraken(index, pair)).splitlines():
            read, taxid = line.split("\t")[1:3]
            yield read, names.get(taxid, ""), ranks.get(taxid, "")

    return classify


def percents(calls: Iterator[Call]) -> dict[str, float]:
    """Of the pairs, whose ids begin with their species: those given a species or at least a genus, and rightly so."""
    counts: Counter[str] = Counter()
    for read, taxon, rank in calls:
        truth = read.split("|")[0].replace("_", " ")
        counts["all"] += 1
        counts["species"] += rank == "species"
        counts["right species"] += rank == "species" and taxon == truth
        counts["real species"] += taxon == REAL_SPECIES
        if rank in ("species", "genus"):
            counts["genus"] += 1
            counts["right genus"] += taxon.split()[0] == truth.split()[0]
    return {key: 100 * counts[key] / counts["all"] for key in [*counts, "genus", "right genus"]}


def scores(bench: Bench, classify: Classifier) -> list[str]:
    strain, relative, foreign = (percents(classify(bench.simulated(q))) for q in ("strain", "relative", "foreign"))
    return [
        f"{strain['right species']:.2f} / {100 * strain['right species'] / strain['species']:.2f}",
        f"{relative['right genus']:.1f} / {100 * relative['right genus'] / relative['genus']:.1f}",
        f"{relative['species']:.1f}",
        f"{foreign['genus']:.2f}",
    ]


def accuracy(bench: Bench) -> None:
    model = diadem_model(bench.reference, bench.work)
    classifiers = {
        "Kraken2": kraken_classifier(kraken_index(bench.reference, bench.work)),
        "Diadem": diadem_classifier("reads", "--model", model),
    }
    real = bench.data / "real/ERR1438863_R1.fastq.gz", bench.data / "real/ERR1438863_R2.fastq.gz"
    rows = (
        [
            name,
            *scores(bench, classify),
            f"{percents(classify(bench.simulated('eukarya')))['genus']:.4f}",
            f"{percents(classify(real))['real species']:.1f}",
        ]
        for name, classify in classifiers.items()
    )
    print_table("Reads, % of pairs", ["", *SCORES, "foreign called", "eukarya called", "ERR1438863"], rows)


def adding(bench: Bench) -> None:
    rows = bench.reference_rows()
    old = bench.write_reference("old.tsv", [row for number, row in enumerate(rows) if number % 5])
    run(diadem("train", "-o", bench.work / "old.model", old))
    more = bench.write_reference("more.tsv", rows[::5])
    run(diadem("add", "--model", bench.work / "old.model", "-o", bench.work / "added.model", more))
    models = {"all at once": diadem_model(bench.reference, bench.work), "every fifth added": bench.work / "added.model"}
    table = ([name, *scores(bench, diadem_classifier("reads", "--model", model))] for name, model in models.items())
    print_table("Adding genomes, % of pairs", ["", *SCORES, "foreign called"], table)


def mixed_reads(bench: Bench) -> tuple[int, Pair, Pair]:
    """The three query files' pairs, shuffled, and repeated to a million or more. Their seeds far exceed any cache."""
    plain = bench.work / "mixed1.fq", bench.work / "mixed2.fq"
    packed = bench.work / "mixed1.fq.gz", bench.work / "mixed2.fq.gz"
    for mate in 0, 1:
        lines = b"".join(bench.simulated(q)[mate].read_bytes() for q in ("strain", "relative", "foreign")).splitlines(
            True
        )
        records = [b"".join(lines[i : i + 4]) for i in range(0, len(lines), 4)]
        copies = -(-SPEED_PAIRS // len(records))
        if not packed[mate].exists():
            random.Random(1).shuffle(records)
            plain[mate].write_bytes(b"".join(records) * copies)
            packed[mate].write_bytes(gzip.compress(b"".join(records), compresslevel=6) * copies)
    return len(records) * copies, plain, packed


def speed(bench: Bench) -> None:
    model, index = diadem_model(bench.reference, bench.work), kraken_index(bench.reference, bench.work)
    count, *inputs = mixed_reads(bench)
    into_file = " > " + command(bench.work / "calls.tsv")
    rows = []
    for form, pair in zip(["plain", "gzipped"], inputs):
        costs = {
            "Kraken2": measure(kraken(index, pair) + into_file, 2),
            "diadem reads": measure(diadem("reads", "--model", model, *pair) + into_file, 2),
        }
        for name, cost in costs.items():
            ratio = costs["Kraken2"].seconds / cost.seconds
            rows.append([name, form, f"{count / cost.seconds:,.0f}", f"{ratio:.1f}", f"{cost.megabytes:.0f}"])
    print_table(f"Speed on {count:,} pairs", ["", "FASTQ", "pairs/s", "times Kraken2", "peak MB"], rows)


def larger_reference(bench: Bench) -> Path:
    """The reference, with random genomes of several base compositions to make it SCALE times as large."""
    rows = bench.reference_rows()
    (bench.work / "synthetic").mkdir(exist_ok=True)
    for number in range(len(rows) * (SCALE - 1)):
        path = (bench.work / "synthetic" / f"{number}.fa").resolve()
        strong = 40 + number % 49  # of 128
        letters = (b"CG" * strong + b"AT" * 128)[:256]
        if not path.exists():
            path.write_bytes(b">c\n" + random.Random(number).randbytes(SYNTHETIC_BASES).translate(letters) + b"\n")
        rows.append(f"{path}\tRandom{number} one\td__Bacteria;g__Random{number};s__Random{number} one")
    return bench.write_reference("larger.tsv", rows)


def building(bench: Bench) -> None:
    def row(name: str, size: str, script: str, made: Path) -> list[str]:
        cost = measure(script)
        return [name, size, f"{cost.seconds:.1f}", f"{cost.megabytes:,.0f}", f"{made.stat().st_size / 2**20:,.0f}"]

    index, model, added = bench.work / "timed_kraken2", bench.work / "timed.model", bench.work / "timed_added.model"
    shutil.rmtree(index, ignore_errors=True)
    prepare_kraken(bench.reference, index)
    build = command("kraken2-build", "--db", index, "--build", "--threads", THREADS)
    rows = [row("kraken2-build --build", "1", build, index / "hash.k2d")]
    more = bench.write_reference("one.tsv", [f"{(bench.data / QUERIES['foreign']).resolve()}\tAdded one\t"])
    for size, reference in ("1", bench.reference), (str(SCALE), larger_reference(bench)):
        rows.append(row("diadem train", size, diadem("train", "-o", model, reference), model))
        rows.append(row("diadem add, one genome", size, diadem("add", "--model", model, "-o", added, more), added))
        classify = diadem("reads", "--model", model, "-o", bench.work / "calls.tsv", *mixed_reads(bench)[1])
        rows.append(row("diadem reads, the million pairs", size, classify, model))
    print_table("Building", ["", "times the reference", "seconds", "peak MB", "model MB"], rows)
    model.unlink()
    added.unlink()


def main() -> None:
    data, work, parts = chosen_parts(__doc__, {part.__name__: part for part in (accuracy, adding, speed, building)})
    for part in parts:
        part(Bench(data, work))


if __name__ == "__main__":
    main()

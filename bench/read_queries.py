"""The references that reads are classified against, reads of known origin, and the scores of their calls."""

from __future__ import annotations

import csv
import gzip
import os
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from contig_corpus import table
from measure import command, folder_in, run
from read_corpus import Lineage, lineage_of
from read_models import ART_SETTINGS, THREADS, diadem_model, kraken_index, kraken_program
from sequences import read_fasta, with_errors, write_fasta

QUERIES = {
    "strain": "reads/strain.fa.gz",
    "relative": "reads/relative.fa.gz",
    "foreign": "reads/foreign.fa.gz",
    "eukarya": "contigs/test/eukarya.fa.gz",
}
KINDS = "strain", "relative", "foreign"
SPEED_PAIRS = 1_000_000
LONG_READ = 5000

Reads = Sequence[Path]  # one file, or two of mates
Call = tuple[str, str, str]  # the read's id, the taxon and its rank


def species_of(row: dict[str, str]) -> str:
    return lineage_of(row).get("s", row["label"])


def diadem(*words: object) -> str:
    return command("diadem", *words, "-t", THREADS)


def diadem_calls(model: Path, reads: Reads) -> Iterator[Call]:
    for line in run(diadem("reads", "--model", model, *reads)).splitlines()[1:]:
        read, taxon, rank = line.split("\t")[:3]
        yield read, taxon, rank


@dataclass(frozen=True)
class Reference:
    name: str
    table: Path
    work: Path

    @property
    def model(self) -> Path:
        return diadem_model(self.table, self.work)

    def rows(self) -> list[str]:
        """With absolute paths."""
        return [f"{self.table.parent / row['genome']}\t{row['label']}\t{row['lineage']}" for row in table(self.table)]

    def kraken(self, reads: Reads) -> str:
        settings = "--db", kraken_index(self.table, self.work), "--threads", THREADS
        return command(kraken_program("kraken2"), *settings, *["--paired"] * (len(reads) - 1), *reads)

    def kraken_calls(self, reads: Reads) -> Iterator[Call]:
        def by_taxid(name: str, column: int) -> dict[str, str]:
            with (kraken_index(self.table, self.work) / "taxonomy" / name).open() as dump:
                return {row[0]: row[column] for row in csv.reader(dump, delimiter="\t")}

        names, ranks = by_taxid("names.dmp", 2), by_taxid("nodes.dmp", 4)
        for line in run(self.kraken(reads)).splitlines():
            read, taxid = line.split("\t")[1:3]
            yield read, names.get(taxid, ""), ranks.get(taxid, "")

    def lineages(self) -> dict[tuple[str, str], Lineage]:
        """Of each label and taxon, by the letter of its rank and its name."""
        found = {}
        for row in table(self.table):
            lineage = lineage_of(row)
            found["s", row["label"]] = lineage
            for depth, (rank, name) in enumerate(lineage.items()):
                found[rank, name] = dict(list(lineage.items())[: depth + 1])
        return found


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path

    @property
    def fifty(self) -> Reference:
        return Reference("50 genomes", self.data / "reads/reference.tsv", self.work)

    @property
    def wide(self) -> Reference:
        return Reference("wide", Path(os.environ["WIDE"]).resolve() / "reference.tsv", folder_in(self.work, "wide"))

    def write_reference(self, name: str, rows: Iterable[str]) -> Path:
        (self.work / name).write_text("".join(f"{row}\n" for row in ["genome\tlabel\tlineage", *rows]))
        return self.work / name

    def pairs(self, query: str) -> Reads:
        prefix = self.work / query
        pair = Path(f"{prefix}1.fq"), Path(f"{prefix}2.fq")
        if not pair[1].exists():
            prefix.with_suffix(".fa").write_bytes(gzip.decompress((self.data / QUERIES[query]).read_bytes()))
            run(f"art_illumina {ART_SETTINGS} -f 2 {command('-i', prefix.with_suffix('.fa'), '-o', prefix)}")
        return pair

    def single_reads(self, query: str, length: int, step: int, accuracy: float) -> Reads:
        """One from every `step` bases of the query's records."""
        path, chance = self.work / f"{query}.{length}.{accuracy}.fa", random.Random(1)
        if not path.exists():
            reads = (
                (f"{header}|{at}", with_errors(bases[at : at + length], 1 - accuracy / 100, chance))
                for header, bases in read_fasta(self.data / QUERIES[query])
                for at in range(0, len(bases) - length + 1, step)
            )
            write_fasta(path, reads)
        return [path]

    def long_reads(self, query: str, accuracy: float) -> Reads:
        return self.single_reads(query, LONG_READ, LONG_READ // 5, accuracy)

    def mixed_pairs(self) -> tuple[int, Reads, Reads]:
        """All kinds of pairs, shuffled and repeated to a million or more: their number, plain and gzipped files."""
        plain = self.work / "mixed1.fq", self.work / "mixed2.fq"
        packed = self.work / "mixed1.fq.gz", self.work / "mixed2.fq.gz"
        for mate in 0, 1:
            lines = b"".join(self.pairs(kind)[mate].read_bytes() for kind in KINDS).splitlines(True)
            records = [b"".join(lines[i : i + 4]) for i in range(0, len(lines), 4)]
            copies = -(-SPEED_PAIRS // len(records))
            if not packed[mate].exists():
                random.Random(1).shuffle(records)
                plain[mate].write_bytes(b"".join(records) * copies)
                packed[mate].write_bytes(gzip.compress(b"".join(records), compresslevel=6) * copies)
        return len(records) * copies, plain, packed

    def mixed_long_reads(self, accuracies: Iterable[float]) -> tuple[int, Reads]:
        path = self.work / "mixed_long.fa"
        files = [self.long_reads(kind, accuracy)[0] for kind in KINDS for accuracy in accuracies]
        reads = [read for file in files for read in read_fasta(file)]
        random.Random(1).shuffle(reads)
        write_fasta(path, ((str(number), bases) for number, (_, bases) in enumerate(reads)))
        return len(reads), [path]


def tally(calls: Iterable[Call], reference: Reference) -> Counter[str]:
    """Of reads whose ids begin with their species, counts: all, and those given a species or a genus, and rightly."""
    lineages = reference.lineages()
    counts: Counter[str] = Counter()
    for read, taxon, rank in calls:
        truth = read.split("|")[0].replace("_", " ")
        counts["all"] += 1
        counts["species"] += rank == "species"
        counts["right species"] += rank == "species" and taxon == truth
        if rank in ("species", "genus"):
            counts["genus"] += 1
            counts["right genus"] += lineages.get((rank[0], taxon), {}).get("g") == truth.split()[0]
    return counts


def percent(counts: Counter[str], part: str, whole: str = "all", decimals: int = 1) -> str:
    return f"{100 * counts[part] / max(counts[whole], 1):.{decimals}f}"


def wrong_lineages(calls: Iterable[Call], reference: Reference, data: Path) -> Counter[str]:
    """Of reads from genera whose lineage is known, counts those whose call lies in another family, order or phylum."""
    lineages = reference.lineages()
    truths = {lineage.get("g"): lineage for lineage in map(lineage_of, table(data / "wide/genomes.tsv"))}
    counts: Counter[str] = Counter()
    for read, taxon, rank in calls:
        if truth := truths.get(read.split("_")[0]):
            called = lineages.get((rank[:1], taxon), {})
            counts["all"] += 1
            counts.update(
                letter for letter in "fop" if letter in truth and called.get(letter, truth[letter]) != truth[letter]
            )
    return counts

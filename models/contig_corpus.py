"""Writes the corpus of the built-in contig model: a FASTA file for each lineage, named CLASS@WEIGHT-LINEAGE.fa."""

from __future__ import annotations

import argparse
import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from statistics import median

from rrna_genes import is_for_benchmarks, rrna_genes
from sequences import Record, by_genus, fold_of, genus_of, read_fasta, reverse_complement, with_errors, write_fasta

# How often each lineage is drawn. They are far from equal in the public data: land plants hold nine in ten plastids.
WEIGHTS = {
    "bacteria": {"genera": 0.5, "low_gc": 0.35, "bins": 0.2, "noisy": 0.55, "rRNA": 0.05},
    "archaea": {"genera": 0.9, "noisy": 0.1, "rRNA": 0.03},
    "eukarya": {"animal": 0.26, "fungi": 0.46, "plant": 0.11, "protist": 0.42, "rRNA": 0.06},
    "mitochondrion": {"animal": 0.16, "fungi": 0.13, "plant": 0.15, "protist": 0.26, "rRNA": 0.01},
    "plastid": {"plant": 0.25, "protist": 0.25, "genes": 0.08, "proteins": 0.1, "apicoplast": 0.05, "rRNA": 0.02},
    "virus": {"all": 0.35},
}
# Algae count as protists, like every other group that is not listed.
LINEAGES = {
    "animal": "animal",
    "": "animal",
    "fungi": "fungi",
    "Fungi": "fungi",
    "plant": "plant",
    "Embryophyta": "plant",
}
FOLDS = 4
LOW_GC = 0.35
WINDOW = 20_000
WINDOWS_PER_GENUS, WINDOWS_PER_BIN, NOISY_WINDOWS_PER_GENUS = 100, 40, 30
LONGEST_MEDIAN_GENE = 3000  # a genome whose records are shorter was deposited as single genes
STANDARD_CODE = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
AMINO_ACID = dict(zip(map("".join, product("ACGT", repeat=3)), STANDARD_CODE))

Corpus = dict[tuple[str, str], list[Record]]  # by class and lineage


def table(path: Path) -> list[dict[str, str]]:
    with path.open() as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def by_genome(records: Iterable[Record]) -> dict[str, list[str]]:
    genomes = defaultdict(list)
    for header, bases in records:
        genomes[header.rpartition("|")[0]].append(bases)
    return genomes


def deposited(data: Path) -> Corpus:
    """The training records as they are. Plastids that came as single genes are the lineage `genes`."""
    groups = {(row["class"], row["id"]): row["group"] for row in table(data / "sources.tsv")}
    corpus: Corpus = defaultdict(list)
    for path in sorted([*data.glob("contigs/train/*.fa.gz"), *data.glob("contigs/more/*.fa.gz")]):
        name = path.name.split(".")[0]
        for genome, records in by_genome(read_fasta(path)).items():
            lineage, group = next(iter(WEIGHTS[name])), groups[name, genome.split("|")[1]]
            if name in ("eukarya", "mitochondrion", "plastid"):
                lineage = LINEAGES.get(group, "protist")
            if name == "plastid" and median(map(len, records)) < LONGEST_MEDIAN_GENE:
                lineage = "genes"
            if name == "plastid" and group == "Apicomplexa":
                lineage = "apicoplast"
            corpus[name, lineage] += [(f"{genome}|{number}", bases) for number, bases in enumerate(records)]
    return corpus


def add_whole_genomes(corpus: Corpus, data: Path, wide: Path, chance: random.Random) -> None:
    """Bacterial bins without a genus are a lineage of their own; archaeal ones are grouped by their lowest rank."""
    paths: dict[tuple[str, str, str], list[Path]] = defaultdict(list)
    for row in table(data / "wide/genomes.tsv"):
        genus = re.search("g__(?:Candidatus )?([^;_ ]+)", row["lineage"])
        is_bin = not genus and row["class"] == "bacteria"
        group = genus[1] if genus else row["id"] if is_bin else re.split("__| ", row["lineage"])[-1]
        if row["contigs"] == "1":
            found = sorted((wide / row["class"]).glob(f"{row['id']}.fa*"))
            if not found:
                raise SystemExit(f"{wide} lacks {row['class']}/{row['id']}.fa; see WIDE in docs/benchmarks.md")
            paths[row["class"], "bins" if is_bin else "genera", group] += found
    for (name, lineage, group), genomes in paths.items():
        contigs = [bases for path in genomes for _, bases in read_fasta(path)]
        cuts = [(bases, start) for bases in contigs for start in range(0, len(bases) - WINDOW // 4, WINDOW)]
        wanted = WINDOWS_PER_BIN if lineage == "bins" else WINDOWS_PER_GENUS * (3 if name == "archaea" else 1)
        for number, (bases, start) in enumerate(chance.sample(cuts, min(wanted, len(cuts)))):
            corpus[name, lineage].append((f"{group}|whole|{number}", bases[start : start + WINDOW].upper()))


def part_off_low_gc(corpus: Corpus) -> None:
    """Such bacteria are common in samples and rare in the data, and resemble both archaea and organelles."""
    for records in by_genus(corpus.pop(("bacteria", "genera"))).values():
        strong = sum(bases.count("G") + bases.count("C") for _, bases in records)
        is_low = strong < LOW_GC * sum(len(bases) for _, bases in records)
        corpus["bacteria", "low_gc" if is_low else "genera"] += records


def as_raw_reads(records: Iterable[Record], chance: random.Random) -> Iterator[Record]:
    """Some records of each genus, with 1 to 14% errors. Most raw long reads that users classify are prokaryotic."""
    for genus_records in by_genus(records).values():
        for header, bases in chance.sample(genus_records, min(NOISY_WINDOWS_PER_GENUS, len(genus_records))):
            yield header, with_errors(re.sub("[^ACGT]", "", bases), chance.triangular(0.01, 0.14, 0.11), chance)


def as_plastid(genes: Iterable[str], chance: random.Random) -> str:
    """Joins genes as plastids have them: in runs on one strand, between short spacers that are rich in A and T."""
    parts, forward = [], True
    for gene in genes:
        forward ^= chance.random() < 0.25
        parts += [gene if forward else reverse_complement(gene)]
        parts += chance.choices("ACGT", (39, 11, 11, 39), k=int(chance.expovariate(1 / 130)))
    return "".join(parts)


def back_translated(proteins: Iterable[Record], genes: Iterable[Record], chance: random.Random) -> Iterator[Record]:
    """A gene for each protein, with the codons of these genes."""
    usage = Counter(bases[start : start + 3] for _, bases in genes for start in range(0, len(bases), 3))
    lots: dict[str, list[str]] = defaultdict(list)
    for codon, acid in AMINO_ACID.items():
        lots[acid] += [codon] * (usage[codon] // 100 + 1)
    for header, acids in proteins:
        yield header, "".join(chance.choice(lots[acid]) for acid in f"{acids}*" if acid in lots)


def operons(genes: dict[str, dict[str, str]], unwanted: set[str], chance: random.Random) -> Iterator[Record]:
    """Each small subunit, a spacer of its shuffled bases, and the large subunit of its own genus or else of any."""
    small, large = ({g: bases for g, bases in genes[s].items() if g not in unwanted} for s in ("SSU", "LSU"))
    others = list(large.values())
    for genus, bases in small.items():
        spacer = "".join(chance.sample(bases, chance.randrange(min(600, len(bases)))))
        yield f"{genus}|rRNA|0", bases + spacer + (large.get(genus) or chance.choice(others))


def write_corpus(data: Path, wide: Path, folder: Path, left_out_fold: int | None = None) -> None:
    def kept(records: Iterable[Record]) -> list[Record]:
        return [record for record in records if fold_of(genus_of(record[0]), FOLDS) != left_out_fold]

    chance = random.Random(1)
    corpus = deposited(data)
    add_whole_genomes(corpus, data, wide, chance)
    for name in ("bacteria", "archaea"):
        corpus[name, "noisy"] = list(as_raw_reads(corpus[name, "genera"], chance))
    part_off_low_gc(corpus)
    genes = kept(corpus["plastid", "genes"])
    coded = by_genome(back_translated(read_fasta(data / "contigs/plastid_proteins.faa.gz"), genes, chance))
    for lineage, genomes in [("genes", by_genome(genes)), ("proteins", coded)]:
        corpus["plastid", lineage] = [(f"{name}|0", as_plastid(part, chance)) for name, part in genomes.items()]
    test_genera = {row["organism"].split(" ")[0] for row in table(data / "sources.tsv") if row["part"] == "test"}
    test_genera.add("Coccomyxa")  # its rDNA is a known hard case, which is for checking alone
    for name, subunits in rrna_genes().items():
        genera = {genus for of_genus in subunits.values() for genus in of_genus}
        unwanted = test_genera | {g for g in genera if is_for_benchmarks(g) or fold_of(g, FOLDS) == left_out_fold}
        corpus[name, "rRNA"] = list(operons(subunits, unwanted, chance))
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*@*.fa"):
        stale.unlink()
    for (name, lineage), records in corpus.items():
        written = kept(records)
        if lineage == "apicoplast":  # there are two genera, so validation must hold out a species and not one of those
            written = [(header.replace("|", "_", 1), bases) for header, bases in written]
        if written:
            write_fasta(folder / f"{name}@{WEIGHTS[name][lineage]}-{lineage}.fa", written)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("wide", type=Path, help="the folder of whole genomes")
    parser.add_argument("folder", type=Path, help="where to write")
    parser.add_argument("--without-fold", type=int, choices=range(FOLDS), help="leave out this quarter of the genera")
    given = parser.parse_args()
    write_corpus(given.data, given.wide, given.folder, given.without_fold)


if __name__ == "__main__":
    main()

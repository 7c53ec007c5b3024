"""Every tool and subcommand on small and large inputs, and the classifiers on inputs unlike the usual ones."""

from __future__ import annotations

import os
import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from measure import chosen_parts, command, folder_in, measure, print_table, run
from read_models import diadem_model
from sequences import read_fasta

SIZES = {"small": (1_000_000, 2_000), "large": (100_000_000, 400_000)}  # bases of contigs, and pairs of reads
READ_BASES = 60_000_000
NETWORK_SHARE = 20  # the network alone gets one in so many of the pairs
SAMPLES = 20
REPEATS = 2

# A name and a command, in an order in which each makes the input of later ones. They run in the folder of one size. GZ
# becomes ".gz" in the gzipped run; a command without it reads nothing that users compress.
JOBS = [
    ("contigs", "contigs -o calls.tsv contigs.faGZ"),
    ("contigs --split --windows", "contigs --split classes --windows windows.bed -o calls.tsv contigs.faGZ"),
    ("contigs --regions --report", "contigs --regions regions.bed --report report.html -o calls.tsv contigs.faGZ"),
    ("contigs --read-model", "contigs --read-model MODEL -o named.tsv contigs.faGZ"),
    ("tiara", "tiara -i contigs.faGZ -o tiara.txt"),
    ("kmerize", "kmerize -o counts.stream contigs.faGZ"),
    ("tfidf fit", "tfidf fit -o idf.safetensors counts.stream"),
    ("tfidf apply", "tfidf apply -o weighted.stream counts.stream"),
    ("mlp predict", "mlp predict -o stage1.tsv weighted.stream"),
    ("split --candidates", "split --candidates stage1.tsv -o candidates.fa contigs.faGZ"),
    ("", "kmerize --stage 2 candidates.fa | diadem tfidf apply | diadem mlp predict -o stage2.tsv"),
    ("merge", "merge -o calls.tsv stage1.tsv stage2.tsv"),
    ("split, contigs", "split --calls calls.tsv -o classes contigs.faGZ"),
    (
        "split --organism",
        "split --calls calls.tsv --organism bacteria --regions regions.bed --cut -o clean.fa contigs.faGZ",
    ),
    ("report", "report --calls calls.tsv --regions regions.bed -o report.html contigs.faGZ"),
    ("evaluate contigs", "evaluate contigs --truth truth.tsv -o scores.tsv calls.tsv"),
    ("mlp train", "mlp train --epochs 1 --examples 20000 -o trained a=contigs.faGZ b=contigs.faGZ"),
    ("seeds build", "seeds build -o seeds.model referenceGZ"),
    ("add", "add --model seeds.model -o added.model moreGZ"),
    ("train", "train -o trained.model referenceGZ"),
    ("lstmattn train", "lstmattn train --steps 50 --pretrain-steps 0 -k 10 -o network.model referenceGZ"),
    ("seeds vote", "seeds vote --model MODEL -o reads.tsv r1.fqGZ r2.fqGZ"),
    ("seeds match", "seeds match --model MODEL -o evidence r1.fqGZ r2.fqGZ"),
    ("seeds call", "seeds call --model MODEL -o reads.tsv evidence"),
    ("reads", "reads --model MODEL -o reads.tsv r1.fqGZ r2.fqGZ"),
    ("lstmattn predict", "lstmattn predict --model network.model -o network.tsv few1.fqGZ few2.fqGZ"),
    ("split, reads", "split --model MODEL --calls reads.tsv --keep Bacteria -o kept.fq r1.fqGZ r2.fqGZ"),
    ("evaluate reads", "evaluate reads --model MODEL -o scores.tsv reads.tsv"),
    ("abundance profile", "abundance profile --model MODEL -o profile.tsv reads.tsv"),
    # The queries are pieces of genomes, so no species would pass.
    ("", "abundance profile --no-presence-test --model ../../reference.model -o profile.tsv reads.tsv"),
    ("", f"abundance table -o truth_table.tsv profile.tsv; for i in $(seq {SAMPLES}); do cp profile.tsv s$i.tsv; done"),
    ("abundance table", "abundance table -o table.tsv s[0-9]*.tsv"),
    ("abundance lefse", "abundance lefse --metadata ../samples.tsv --class group -o lefse.tsv table.tsv"),
    ("evaluate profiles", "evaluate profiles --truth truth_table.tsv -o scores.tsv table.tsv"),
    ("workflow scatter", "workflow scatter --reads -n 4 -o chunks r1.fqGZ r2.fqGZ"),
    ("workflow verify", "workflow verify r1.fqGZ r2.fqGZ"),
    ("workflow gather", "workflow gather -o gathered.tsv reads.tsv reads.tsv"),
]


def write_contigs(path: Path, sequences: Iterable[str], bases: int) -> int:
    """Writes sequences until there are so many bases, and returns how many records that took."""
    count = 0
    with path.open("w") as file:
        for count, sequence in enumerate(sequences, start=1):
            file.write(f">c{count}\n{sequence}\n")
            bases -= len(sequence)
            if bases <= 0:
                break
    return count


def write_pairs(prefix: Path, genomes: list[tuple[str, str]], pairs: int, length: int) -> None:
    """Error-free reads from random places, which cost the same as any other."""
    rng = random.Random(1)
    with open(f"{prefix}1.fq", "w") as first, open(f"{prefix}2.fq", "w") as second:
        for number in range(pairs):
            name, bases = rng.choice(genomes)
            for file in (first, second):
                at = rng.randrange(len(bases) - length + 1)
                file.write(f"@{name}-{number}\n{bases[at : at + length]}\n+\n{'I' * length}\n")


def write_genomes(folder: Path, genomes: list[Path]) -> None:
    for suffix in ("", ".gz"):
        Path(f"{folder}{suffix}").mkdir()
    for genome in genomes:
        Path(f"{folder}.gz", genome.name).symlink_to(genome)
        run(f"{command('gzip', '-dc', genome)} > {command(folder / genome.stem)}")


def prepare(size: str, data: Path, queries: list[tuple[str, str]]) -> None:
    folder = Path(size)
    if (folder / "contigs.fa.gz").exists():
        return
    run(f"rm -rf {size}; mkdir {size}")
    bases, pairs = SIZES[size]
    assembly = [sequence for _, sequence in read_fasta(data / "real/biofilm_contigs.fa.gz")]
    count = write_contigs(folder / "contigs.fa", assembly * 3, bases)
    (folder / "truth.tsv").write_text("id\tclass\n" + "".join(f"c{i + 1}\tbacteria\n" for i in range(count)))
    write_pairs(folder / "r", queries, pairs, 150)
    write_pairs(folder / "few", queries, pairs // NETWORK_SHARE, 150)
    genomes = sorted((data / "reads/reference").iterdir())
    write_genomes(folder / "reference", genomes[: 2 if size == "small" else 20])
    write_genomes(folder / "more", genomes[-1 if size == "small" else -4 :])
    run(f"gzip -1 -k {size}/*.fq {size}/contigs.fa")


def time_job(name: str, line: str) -> list[object]:
    def cost(size: str, threads: int, suffix: str = "", cpu: str = "") -> list[float]:
        words = line.replace("GZ", suffix).replace("MODEL", "../../reference.model")
        measured = measure(f"cd {size}; DIADEM_CPU={cpu} diadem {words} -t {threads}", REPEATS)
        return [measured.seconds, measured.megabytes]

    small, one, two = cost("small", 2), cost("large", 1), cost("large", 2)
    packed = f"{cost('large', 2, '.gz')[0]:.2f}" if "GZ" in line else ""
    avx2 = cost("large", 2, cpu="avx2")
    return [name, f"{small[0]:.2f}", f"{one[0]:.2f}", f"{two[0]:.2f}", packed, f"{avx2[0]:.2f}", f"{two[1]:.0f}"]


def every_tool(data: Path, queries: list[tuple[str, str]]) -> None:
    Path("samples.tsv").write_text("sample\tgroup\n" + "".join(f"s{i + 1}\tg{i % 2}\n" for i in range(SAMPLES)))
    for size in SIZES:
        prepare(size, data, queries)
    rows = []
    for name, line in JOBS:
        if name:
            rows.append(time_job(name, line))
        else:
            run("; ".join(f"(cd {size}; diadem {line})" for size in SIZES))
    headings = ["command", "small", "large, 1 thread", "large, 2 threads", "gzipped", "AVX2", "MB"]
    print_table("Every tool, in seconds", headings, rows)


def rate_row(name: str, line: str, bases: int) -> list[object]:
    one, two = (measure(f"diadem {line} -o unlike.tsv -t {threads}", REPEATS) for threads in (1, 2))
    return [name, *(f"{bases / cost.seconds / 1e6:.0f}" for cost in (one, two)), f"{two.megabytes:.0f}"]


def unlike_inputs(data: Path, queries: list[tuple[str, str]]) -> None:
    def sequences(*classes: str) -> list[str]:
        return [bases for name in classes for _, bases in read_fasta(data / f"contigs/train/{name}.fa.gz")]

    bases = SIZES["large"][0]
    chromosome = "".join(sequences("eukarya"))[:bases]
    contigs: dict[str, Iterable[str]] = {
        "all 1 kb": (chromosome[start : start + 1000] for start in range(0, bases, 1000)),
        "one chromosome": [chromosome],
        "all organelles": sequences("mitochondrion", "plastid") * 3,
    }
    rows = []
    for name, records in contigs.items():
        write_contigs(Path("unlike.fa"), records, bases)
        rows.append(rate_row(f"contigs: {name}", "contigs unlike.fa", bases))
    for length in (75, 150, 250, 10_000):
        write_pairs(Path("unlike"), queries, READ_BASES // length // 2, length)
        rows.append(rate_row(f"reads: {length:,} bp", "reads --model ../reference.model unlike[12].fq", READ_BASES))
    print_table("Other inputs", ["input", "Mbp/s, 1 thread", "Mbp/s, 2 threads", "MB"], rows)


def main() -> None:
    data, work, parts = chosen_parts(__doc__, {"tools": every_tool, "inputs": unlike_inputs})
    diadem_model(data / "reads/reference.tsv", work)
    os.chdir(folder_in(work, "tools"))
    names = ("strain", "relative", "foreign")
    genomes: dict[str, str] = defaultdict(str)
    for header, bases in (record for name in names for record in read_fasta(data / f"reads/{name}.fa.gz")):
        genomes[header.rpartition("|")[0]] += bases
    for part in parts:
        part(data, list(genomes.items()))


if __name__ == "__main__":
    main()

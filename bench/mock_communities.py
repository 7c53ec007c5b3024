"""Mock communities of whole genomes, as pairs and as long reads: known strains, relatives and foreign genera."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from contig_corpus import table
from measure import command, folder_in, run
from read_corpus import distances, lineage_of, sketch
from read_models import ART_SETTINGS, THREADS
from read_queries import KINDS, Reference, species_of
from sequences import read_fasta, reverse_complement, with_errors, write_fasta

MOCKS = 20
MEMBERS_OF_A_KIND = 10
LEAST_DEPTH, MOST_DEPTH = 0.005, 5
PAIR_BASES = 300
LONG_READ_MEDIAN, LONG_READ_SPREAD = 4500, 0.5
LONG_READ_ERRORS = 0.01, 0.04, 0.08  # the mocks take turns
HELD_OUT_SHARE = 0.3
SURELY_ONE_SPECIES, SURELY_APART = 0.04, 0.055  # Mash distances


@dataclass(frozen=True)
class Organism:
    genome: Path
    kind: str
    species: str
    genus: str


@dataclass(frozen=True)
class Member:
    organism: Organism
    depth: float
    reads: int


@dataclass(frozen=True)
class Mock:
    prefix: Path
    long: bool
    members: list[Member]

    @property
    def reads(self) -> list[Path]:
        return [Path(f"{self.prefix}{end}") for end in ([".fa"] if self.long else ["_1.fq", "_2.fq"])]


def query_organisms(wide: Path) -> list[Organism]:
    rows = table(wide / "queries.tsv")
    return [Organism(wide / row["genome"], row["query"], row["organism"], row["organism"].split()[0]) for row in rows]


def held_out_organism(row: dict[str, str], kept: list[dict[str, str]], apart: list[float]) -> Organism | None:
    """Names mislead, so species are told by Mash distance. A genome at the border of one, or in two, is not used."""
    near = {species_of(other): other for other, distance in zip(kept, apart) if distance < SURELY_APART}
    genome, genus = Path(row["genome"]), lineage_of(row)["g"]
    if not near:
        kind = "relative" if any(lineage_of(other).get("g") == genus for other in kept) else "foreign"
        return Organism(genome, kind, f"new {species_of(row)}", genus)
    species, nearest = near.popitem()
    if near or min(apart) > SURELY_ONE_SPECIES or "g" not in lineage_of(nearest):
        return None
    return Organism(genome, "strain", species, lineage_of(nearest)["g"])


def development_set(fifty: Path, tables: list[Path], work: Path) -> tuple[Reference, list[Organism]]:
    """A reference and organisms from genomes that are no queries, by holding some out."""
    chance, always = random.Random(1), {row["label"] for row in table(fifty)}
    kept: list[dict[str, str]] = []
    held_out: list[dict[str, str]] = []
    for path in tables:
        for row in table(path):
            row["genome"] = str(path.parent / row["genome"])
            is_held_out = chance.random() < HELD_OUT_SHARE and row["label"] not in always
            (held_out if is_held_out and {"g", "s"} <= lineage_of(row).keys() else kept).append(row)
    lines = [f"{row['genome']}\t{species_of(row)}\t{row['lineage']}\n" for row in kept]
    (work / "reference.tsv").write_text("".join(["genome\tlabel\tlineage\n", *lines]))
    if not (work / "distances.json").exists():
        sketches = [
            sketch([Path(row["genome"]) for row in rows], work / f"{name}.msh")
            for name, rows in (("kept", kept), ("held_out", held_out))
        ]
        (work / "distances.json").write_text(json.dumps(distances(*sketches)))
    apart = json.loads((work / "distances.json").read_text())
    organisms = (held_out_organism(row, kept, own) for row, own in zip(held_out, apart))
    return Reference("development", work / "reference.tsv", work), [organism for organism in organisms if organism]


def draw_depth(chance: random.Random) -> float:
    """Log-normal, with the bounds at two standard deviations."""
    middle, spread = math.log(LEAST_DEPTH * MOST_DEPTH) / 2, math.log(MOST_DEPTH / LEAST_DEPTH) / 4
    while not LEAST_DEPTH <= (depth := chance.lognormvariate(middle, spread)) <= MOST_DEPTH:
        pass
    return depth


def draw_organisms(organisms: list[Organism], chance: random.Random) -> Iterator[Organism]:
    """No two are of one species."""
    for kind in KINDS:
        shuffled = chance.sample(organisms, len(organisms))
        by_species = {organism.species: organism for organism in shuffled if organism.kind == kind}
        yield from chance.sample(list(by_species.values()), MEMBERS_OF_A_KIND)


def long_reads(bases: str, depth: float, errors: float, chance: random.Random) -> Iterator[str]:
    left = depth * len(bases)
    while left > 0:
        length = min(len(bases), round(chance.lognormvariate(math.log(LONG_READ_MEDIAN), LONG_READ_SPREAD)))
        start = chance.randrange(len(bases) - length + 1)
        read = bases[start : start + length]
        yield with_errors(reverse_complement(read) if chance.random() < 0.5 else read, errors, chance)
        left -= length


def simulate(prefix: Path, number: int, community: list[tuple[Organism, float]]) -> None:
    """Writes both kinds of reads, and last each member's counts. A genome's contigs are read as one sequence."""
    chance, errors = random.Random(number), LONG_READ_ERRORS[number % len(LONG_READ_ERRORS)]
    genome, counts, long = Path(f"{prefix}.genome"), [], []
    for mate in 1, 2:
        Path(f"{prefix}_{mate}.fq").write_text("")
    for member, (organism, depth) in enumerate(community):
        bases = "".join(contig for _, contig in read_fasta(organism.genome)).upper().replace("N", "")
        pairs = round(depth * len(bases) / PAIR_BASES)
        write_fasta(genome, [(f"m{member}", bases)])
        run(f"art_illumina {ART_SETTINGS} {command('-rs', number + 1, '-c', pairs, '-i', genome, '-o', genome)}")
        for mate in 1, 2:
            run(f"{command('cat', f'{genome}{mate}.fq')} >> {command(f'{prefix}_{mate}.fq')}")
        reads = list(long_reads(bases, depth, errors, chance))
        long += [(f"m{member}-{at}", read) for at, read in enumerate(reads)]
        counts.append(f"{pairs}\t{len(reads)}\n")
    run(command("rm", genome, f"{genome}1.fq", f"{genome}2.fq"))
    write_fasta(Path(f"{prefix}.fa"), long)
    Path(f"{prefix}.counts").write_text("".join(counts))


def make_mocks(organisms: list[Organism], work: Path) -> list[Mock]:
    """Each community twice: as pairs, and as long reads."""
    chance, folder = random.Random(1), folder_in(work, "mocks")
    communities = {
        folder / f"mock{number}": [(organism, draw_depth(chance)) for organism in draw_organisms(organisms, chance)]
        for number in range(MOCKS)
    }
    with ProcessPoolExecutor(THREADS) as pool:
        jobs = [
            pool.submit(simulate, prefix, number, community)
            for number, (prefix, community) in enumerate(communities.items())
            if not Path(f"{prefix}.counts").exists()
        ]
        for job in jobs:
            job.result()
    mocks = []
    for long in False, True:
        for prefix, community in communities.items():
            counts = [int(line.split()[long]) for line in Path(f"{prefix}.counts").read_text().splitlines()]
            mocks.append(Mock(prefix, long, [Member(*drawn, reads) for drawn, reads in zip(community, counts)]))
    return mocks

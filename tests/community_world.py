"""Writes made-up genomes, and samples of known make-up, into the current folder: `community_world.py SCENE`."""

import sys
from pathlib import Path

from read_world import dna, evolve, fasta, flip, reference, rng

SIZE = 300_000


def noisy(bases, rate):
    """Half of the errors are substitutions."""
    changed = (rng.choice(["", base + dna(1), *[rng.choice("ACGT".replace(base, ""))] * 2]) for base in bases)
    return "".join(other if rng.random() < rate else base for base, other in zip(bases, changed))


def sample(name, *sources, length=150, errors=0.0):
    """Each source is its bases and how many reads it gives."""
    with open(f"{name}.fa", "w") as reads:
        for number, (bases, count) in enumerate(sources):
            for at in range(count):
                start = rng.randrange(len(bases) - length + 1)
                read = noisy(bases[start : start + length], errors) if errors else bases[start : start + length]
                reads.write(f">s{number}r{at}\n{flip(read) if at % 2 else read}\n")


def with_qualities(name):
    """The same reads as FASTQ, with every other base at Q10 and wrong as often as that says."""
    lines = Path(f"{name}.fa").read_text().split()
    with open(f"{name}.fq", "w") as reads:
        for header, read in zip(lines[::2], lines[1::2]):
            wrong = (i % 2 and rng.random() < 0.1 for i in range(len(read)))
            bases = (rng.choice("ACGT".replace(base, "")) if is_wrong else base for base, is_wrong in zip(read, wrong))
            reads.write(f"@{header[1:]}\n{''.join(bases)}\n+\n{'I+' * (len(read) // 2)}\n")


def with_copies(bases, *genes):
    step = len(bases) // (len(genes) + 1) // 3 * 3
    return "".join(bases[i * step : (i + 1) * step] + gene for i, gene in enumerate([*genes, ""]))


def species():
    alpha, beta, gamma, rrna, plasmid = dna(SIZE), dna(SIZE), dna(SIZE), dna(1500), dna(8000)
    genes = {name: evolve(rrna, 0.1) for name in ("alpha", "beta", "gamma")}
    alpha_one = with_copies(evolve(alpha, 0.04), genes["alpha"])
    beta_one, gamma_one = with_copies(beta, genes["beta"]), with_copies(gamma, genes["gamma"])
    # These two have three fifths in common; so one's reads mostly tie, and those of the third never do.
    common, delta = dna(SIZE * 3 // 5), dna(SIZE)
    deltas = [common + evolve(delta, 0.1)[len(common) :] for _ in range(2)] + [evolve(delta, 0.1)]
    genomes = {"Alpha one": [alpha_one], "Beta one": [beta_one, plasmid], "Gamma one": [gamma_one]}
    reference("reference.tsv", genomes | {f"Delta d{i}": [bases] for i, bases in enumerate(deltas)})
    strain, relative = evolve(alpha_one, 0.02), evolve(gamma, 0.12)
    sample("plasmid", (plasmid, 1000), (strain, 1000))
    sample("faint_plasmid", (plasmid, 12), (strain, 1000))
    sample("mixed", (strain, 2000), (relative, 2000), (dna(SIZE), 1000), (evolve(beta_one, 0.01), 30))
    sample("beside", (evolve(gamma_one, 0.005), 600), (relative, 3000))
    sample("long", (strain, 100), (relative, 100), length=3000, errors=0.08)
    sample("ties", (deltas[0], 2000), (deltas[2], 2000))
    sample("rna", *((strain[start : start + 3000], 200) for start in range(0, SIZE, 100_000)), (gamma_one, 700))
    amplified = (genes["alpha"], 150), (genes["beta"], 50), (evolve(genes["gamma"], 0.05), 100)
    sample("amplicons", *amplified, length=1400, errors=0.02)
    sample("primed", *((gene[500:750], count) for gene, count in amplified), length=250)
    border = evolve(alpha_one, 0.035)
    for name, reads in ("captured", 100), ("faintly_captured", 20):
        sample(name, *((border[start : start + 4000], reads) for start in range(0, SIZE, 40_000)))
    with_qualities("mixed")


def strains():
    """Eight strains, which differ from their ancestor by very different amounts."""
    ancestor, rows = dna(SIZE), ["genome\tlabel\tlineage"]
    genomes = [evolve(ancestor, divergence) for divergence in (0.0005, 0.01, 0.002, *[0.003] * 5)]
    Path("plain").mkdir()
    for number, bases in enumerate(genomes):
        fasta(f"plain/strain{number}.fa", bases)
        rows.append(f"plain/strain{number}.fa\tstrain{number}\tg__Alpha;s__Alpha one")
    Path("strains.tsv").write_text("\n".join(rows) + "\n")
    fasta("plain/cousin.fa", evolve(ancestor, 0.12))
    fasta("plain/stranger.fa", dna(SIZE))
    fasta("plain/plasmid.fa", ancestor[:5000])
    sample("three", *zip(genomes, (7100, 1900, 1000)), errors=0.002)
    sample("new", (evolve(ancestor, 0.003), 5000))


{"species": species, "strains": strains}[sys.argv[1]]()

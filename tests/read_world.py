"""Writes made-up genomes and reads of known origin into the current folder: `read_world.py SCENE`."""

import random
import sys
from pathlib import Path

ADAPTER = "AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGTAGATCTCGGTGGTCGCCGTATCATT"
rng = random.Random(1)


def dna(length, gc=0.5):
    return "".join(rng.choices("ATCG", [1 - gc, 1 - gc, gc, gc], k=length))


def evolve(bases, divergence):
    """Like coding sequence: four changes in five are at third codon positions, and two in three are transitions."""
    out = list(bases)
    for i, base in enumerate(out):
        if rng.random() < divergence * (2.4 if i % 3 == 2 else 0.3):
            out[i] = rng.choice({"A": "GGGGCT", "G": "AAAACT", "C": "TTTTAG", "T": "CCCCAG"}[base])
    return "".join(out)


def flip(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def fasta(path, *contigs):
    Path(path).write_text("".join(f">c{i}\n{contig}\n" for i, contig in enumerate(contigs)))


def reference(path, genomes):
    """genomes maps "Genus species" to its contigs. All genera are of one family."""
    rows = ["genome\tlabel\tlineage"]
    for label, contigs in genomes.items():
        name = label.replace(" ", "_") + ".fa"
        fasta(name, *contigs)
        rows.append(f"{name}\t{label}\td__Bacteria;f__Family;g__{label.split()[0]};s__{label}")
    Path(path).write_text("\n".join(rows) + "\n")


def pairs(prefix, sources, count=100):
    """Pairs of 150 bp from each source, named source|number."""
    with open(f"{prefix}_1.fq", "w") as first, open(f"{prefix}_2.fq", "w") as second:
        for name, bases in sources.items():
            for number in range(count):
                start = rng.randrange(len(bases) - 399)
                fragment = bases[start : start + 400]
                fragment = flip(fragment) if number % 2 else fragment
                first.write(f"@{name}|{number}/1\n{fragment[:150]}\n+\n{'I' * 150}\n")
                second.write(f"@{name}|{number}/2\n{flip(fragment)[:150]}\n+\n{'I' * 150}\n")


def main_world():
    size = 30000
    alpha, beta, gamma, delta, host = dna(size, 0.4), dna(size, 0.6), dna(size, 0.35), dna(size, 0.6), dna(size)
    genus_gene, family_gene = dna(1500), dna(1500)
    junk = ["AC" * 200, "A" * 400, "TTAGGG" * 70, dna(400, 0), "N" * 400]
    dirt = "".join(dna(50) + piece for piece in [*junk, ADAPTER, host[:2000]])
    alpha_one, alpha_two = evolve(alpha, 0.08), evolve(alpha, 0.08)
    old = {
        "Alpha one": [alpha_one, genus_gene, family_gene],
        "Alpha two": [alpha_two, genus_gene, family_gene],
        "Beta one": [beta, family_gene, dirt],
        "Gamma one": [gamma],
    }
    new = {"Delta one": [delta], "Gamma two": [evolve(gamma, 0.08)]}
    reference("reference.tsv", old)
    reference("more.tsv", new)
    reference("all.tsv", old | new)
    fasta("host.fa", host)
    strains = {"alpha1": alpha_one, "alpha2": alpha_two, "beta": beta, "gamma": gamma, "delta": delta}
    sources = {name: evolve(bases, 0.02) for name, bases in (strains | {"gamma2": new["Gamma two"][0]}).items()}
    sources |= {"new_alpha": evolve(alpha, 0.1), "new_beta": evolve(beta, 0.23)}
    sources |= {"foreign": dna(size), "genus_gene": genus_gene, "family_gene": family_gene}
    sources |= {"host": evolve(host, 0.002), "host_in_beta": evolve(host[:2000], 0.002)}
    pairs("reads", sources)
    short_repeat = dna(50) + "AG" * 20 + dna(50)  # too short to be masked
    fasta("Gamma_one.fa", gamma, *[dna(shift) + short_repeat for shift in range(16)])
    fasta("junk.fa", *[piece[:150] for piece in junk], "AG" * 75, ADAPTER, flip(ADAPTER) + dna(90), "ACGT", "")
    deleted = beta[:75] + beta[80:155]
    noisy = "".join(rng.choices([base, "", base + dna(1), dna(1)], [95, 2, 1, 2])[0] for base in beta[:10000])
    fasta("long_foreign.fa", dna(5000) + beta[100:150] + dna(5000), dna(5000) + evolve(beta[:200], 0.2) + dna(5000))
    fasta(
        "shapes.fa",
        noisy,
        beta[1000:1050],
        deleted,
        evolve(beta[5000:15000], 0.02),
        beta[:70] + "N" * 10 + beta[80:150],
    )


def crowd():
    """20,000 labels. The first 50 share a gene, and the first of them has it with one base of its own."""
    gene = dna(600)
    variant = gene[:299] + flip(gene[299]) + gene[300:]
    genomes = [dna(256) for _ in range(20000)]
    Path("crowd").mkdir()
    for number, bases in enumerate(genomes):
        fasta(f"crowd/label{number}.fa", bases, *([variant if number == 0 else gene] if number < 50 else []))
    fasta("crowd.fa", *genomes[::1000])
    fasta("shared.fa", *[gene[start : start + 150] for start in range(0, 450, 10)])


def close_genera():
    """Many pairs of genera that are only 12% apart, and reads of the partner that the first genus lacks."""
    families = [dna(30000) for _ in range(16)]
    genera = [evolve(bases, 0.06) for bases in families for _ in range(2)]
    genomes = {f"Genus{g} species{s}": [evolve(bases, 0.02)] for g, bases in enumerate(genera) for s in range(2)}
    del genomes["Genus1 species0"], genomes["Genus1 species1"]
    reference("close.tsv", genomes)
    reference("few.tsv", {label: genomes[label] for label in ["Genus0 species0", "Genus0 species1"]})
    pairs("close", {"new": evolve(genera[1], 0.02)})


{"main": main_world, "crowd": crowd, "close": close_genera}[sys.argv[1]]()

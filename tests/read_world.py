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
        fasta(f"crowd/label{number}.fa", bases, *([variant if number == 0 else gene, dna(2000)] if number < 50 else []))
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


def table(path, rows):
    """rows are a label, its lineage and its contigs."""
    for label, _, contigs in rows:
        fasta(f"{label}.fa", *contigs)
    Path(path).write_text("genome\tlabel\tlineage\n" + "".join(f"{row[0]}.fa\t{row[0]}\t{row[1]}\n" for row in rows))


def strains():
    """200 strains, a sister species 4% away, and a genome of another phylum. All but the sister share a gene."""
    core, gene = dna(10000), dna(1500)
    many = [(f"strain{n}", "d__B;p__One;g__G;s__G many", [evolve(core, 0.005), gene]) for n in range(200)]
    others = [("sister", "d__B;p__One;g__G;s__G sister", [evolve(core, 0.04)])]
    others.append(("far", "d__B;p__Two;g__H;s__H far", [dna(5000), gene]))
    for count in 8, 31, 33, 60, 200:
        table(f"{count}.tsv", many[:count] + others)
    table("species.tsv", [(label, f"d__B;p__One;g__G;s__{label}", contigs) for label, _, contigs in many] + others)
    fasta("host.fa", dna(5000), gene)
    pairs("strains", {"new": evolve(core, 0.005), "gene": evolve(gene, 0.003), "last": many[-1][2][0]})


def with_errors(bases, rate):
    return "".join(rng.choices([b, "", b + dna(1), dna(1)], [1 - rate, rate / 3, rate / 3, rate / 3])[0] for b in bases)


def lengths():
    """Reads of a genome that has a sister 8% away, in all shapes: a file of 100 for each."""
    contigs = [dna(30000), dna(30000)]
    genome = "".join(contigs)
    rows = [("sister", "d__B;g__G;s__sister", [evolve(genome, 0.08)]), ("own", "d__B;g__G;s__own", contigs)]
    table("lengths.tsv", rows)

    def pieces(length):
        starts = [rng.randrange(len(genome) - length) for _ in range(100)]
        return [(start, genome[start : start + length]) for start in starts]

    def write(name, reads):
        records = (f">r{n}\n{mate}\n" for n, mates in enumerate(reads) for mate in mates)
        Path(f"{name}.fa").write_text("".join(records))

    partial = [dna(22) + bases + dna(22) for _, bases in pieces(36)]
    write("partial", [[bases] for bases in partial])
    write("partial_pair", [[bases, flip(bases)] for bases in partial])
    inserts = [bases for _, bases in pieces(40)]
    write("insert", [[bases] for bases in inserts])
    tails = {"random": dna, "poly_g": lambda n: "G" * n, "adapter": lambda n: (ADAPTER + "G" * n)[:n]}
    for name, tail in tails.items():
        write(f"{name}_single", [[bases + tail(110)] for bases in inserts])
        write(f"{name}_pair", [[bases + tail(110), flip(bases) + tail(110)] for bases in inserts])
    overlapping = [evolve(bases, 0.03) for _, bases in pieces(220)]
    write("joined", [[bases] for bases in overlapping])
    write("overlapping", [[bases[:150], flip(bases)[:150]] for bases in overlapping])
    for length in 900, 5000:
        write(f"scrap{length}", [[dna(length // 2) + bases + dna(length // 2 - 50)] for _, bases in pieces(50)])
    write("tiny", [[bases] for _, bases in pieces(35)])
    for accuracy in 85, 95, 99:
        write(f"long{accuracy}", [[with_errors(bases, 1 - accuracy / 100)] for _, bases in pieces(3000)])
    write("longest", [[with_errors(flip(bases), 0.05)] for _, bases in pieces(30000)[:10]])
    write("long_relative", [[with_errors(evolve(bases, 0.2), 0.01)] for _, bases in pieces(3000)])
    with open("placed.fa", "w") as placed:
        for number, (start, bases) in enumerate(pieces(200)):
            bases = bases[:100] + flip(bases[100]) + bases[101:]
            placed.write(f">{number}|{start + 1}\n{flip(bases) if number % 2 else bases}\n")


if __name__ == "__main__":
    {"main": main_world, "crowd": crowd, "close": close_genera, "strains": strains, "lengths": lengths}[sys.argv[1]]()

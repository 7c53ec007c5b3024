"""hard_input.py KIND [NUMBER] < FASTA: seeded contigs of the kinds that mislead a classifier, on standard output."""

import random
import re
import sys

from reference.contigs import CODE, is_gene, open_frames, records, reverse_complement

SYNONYMS = {acid: [codon for codon in CODE if CODE[codon] == acid] for acid in CODE.values()}


def cut(length):
    for _, bases in records("/dev/stdin"):
        yield from (bases[start : start + length] for start in range(0, len(bases) - length + 1, length))


def with_errors(bases, percent):
    """Half of them are indels."""

    def wrong(base):
        return random.choice([*random.sample("ACGT".replace(base, ""), 2), "", base + random.choice("ACGT")])

    return "".join(wrong(base) if random.random() < percent / 100 else base for base in bases)


def coded(acids, weak_weight=1):
    """Each A or T makes a codon weak_weight times as likely."""
    weights = {codon: weak_weight ** len(re.findall("[AT]", codon)) for codon in CODE}
    return "".join(random.choices(SYNONYMS[a], [weights[codon] for codon in SYNONYMS[a]])[0] for a in acids)


def satellites():
    for unit in "GGAAT", "GGGGCC", "AATAT", "G", "ATTCCATTCGATGATGATTCCATTC":
        yield from (with_errors((unit * 10000)[:10000], percent) for percent in (0, 3, 10))


def random_dna():
    return ("".join(random.choices("ACGT", k=5000)) for _ in range(100))


def shuffled():
    return ("".join(random.sample(piece, len(piece))) for piece in cut(5000))


def noisy(percent):
    return (with_errors(piece, percent) for piece in cut(5000))


def rich_in_a_and_t(length):
    """The same proteins in the codons of an alga's organelle, or of a Clostridium."""

    for whole in cut(length):
        piece = whole
        frames = list(open_frames(piece, {"TAA", "TAG", "TGA"}))
        for start, end, codons in frames:
            if end - start >= 300 and is_gene(start, end, frames):
                gene = coded([CODE[codon] for codon in codons], 4)
                is_forward = whole[start:end] == "".join(codons)
                piece = piece[:start] + (gene if is_forward else reverse_complement(gene)) + piece[end:]
        yield piece


def lineage(number):
    """Genomes that share their proteins and nothing else: all lineages have the same composition."""
    random.seed(number)
    proteins = [random.choices("ACDEFGHIKLMNPQRSTVWY", k=200) for _ in range(600)]
    return ("TAA".join(map(coded, random.sample(proteins, len(proteins)))) for _ in range(10))


if __name__ == "__main__":
    random.seed(1)
    for number, bases in enumerate(globals()[sys.argv[1]](*map(int, sys.argv[2:]))):
        print(f">{sys.argv[1]}{number}", bases, sep="\n")

"""The rRNA genes of named genera in the BLAST databases of Debian's ncbi-rrna-data.

The titles say which genes are an organelle's, but seldom the domain of the others. Those are model-labelled: a gene
gets the domain whose examples share by far the most words with it, and the examples are the genes whose titles do say.
"""

from __future__ import annotations

import re
import subprocess
from collections import defaultdict
from pathlib import Path

from sequences import fold_of

DATABASES = Path("/usr/share/ncbi/data")
NUCLEAR_OR_PROKARYOTIC = {"SSU": "SSU_nomito_nochloro_noplastid", "LSU": "LSU_nomito-nochloro-noplastid"}
OF_ORGANELLES = {
    "plastid": {"SSU": "SSU_chloro_rRNA", "LSU": "LSU_chloro_rRNA"},
    "mitochondrion": {"SSU": "SSU-mito-rRNA", "LSU": "LSU_mito_rRNA"},
}
TELLING_TITLES = {
    "eukarya": r"\b(18|25|26|28)S\b",
    "archaea": r"^(Methano[cps]|Haloferax|Haloarcula|Sulfolobus|Pyro(coccus|baculum)|Thermo(coccus|plasma|proteus))",
    "bacteria": r"^(Bacillus|Strepto(coccus|myces)|Pseudomonas|Bacteroides|Clostridium|Synechococcus|Treponema)\b",
}
NAMED_GENUS = re.compile(r"(?!Un(cultured|identified|classified|known)|Marine|Candidatus)([A-Z][a-z]+) [a-z]+\b")
WORD, EXAMPLES, CLEAR_LEAD = 14, 300, 3

Genes = dict[str, dict[str, dict[str, str]]]  # by class, subunit and genus


def is_for_benchmarks(genus: str) -> bool:
    """A tenth of the genera, whose rRNA genes are never trained on."""
    return fold_of(f"rRNA of {genus}", 10) == 0


def longest_of_each_genus(database: str) -> dict[str, tuple[str, str]]:
    """The title and bases of one gene for each named genus."""
    dump = ["blastdbcmd", "-db", str(DATABASES / database), "-entry", "all", "-outfmt", "%s %t"]
    genes: dict[str, tuple[str, str]] = {}
    for line in subprocess.run(dump, capture_output=True, text=True, check=True).stdout.splitlines():
        bases, _, title = line.split(" ", 2)
        named = NAMED_GENUS.match(title)
        is_plain = named and len(bases) < 4500 and not re.search("[^ACGT]{3}", bases) and "symbiont" not in title
        if named and is_plain and len(bases) > len(genes.get(named[2], ("", ""))[1]):
            genes[named[2]] = title, re.sub("[^ACGT]", "", bases)
    return genes


def words_of(bases: str, step: int = 1) -> set[str]:
    return {bases[start : start + WORD] for start in range(0, len(bases) - WORD, step)}


def by_domain(genes: dict[str, tuple[str, str]]) -> dict[str, dict[str, str]]:
    known = {}
    for domain, pattern in TELLING_TITLES.items():
        examples = [bases for title, bases in genes.values() if re.search(pattern, title)]
        known[domain] = set().union(*map(words_of, examples[:: len(examples) // EXAMPLES + 1]))
    labelled: dict[str, dict[str, str]] = defaultdict(dict)
    for genus, (title, bases) in genes.items():
        words = words_of(bases, 3)
        *_, (second, _), (best, domain) = sorted((len(words & known[domain]), domain) for domain in known)
        contradicted = re.search(r"\b(16|23)S\b" if domain == "eukarya" else TELLING_TITLES["eukarya"], title)
        if best > CLEAR_LEAD * (second + 1) and not contradicted:
            labelled[domain][genus] = bases
    return labelled


def rrna_genes() -> Genes:
    genes: Genes = defaultdict(dict)
    for subunit, database in NUCLEAR_OR_PROKARYOTIC.items():
        for domain, of_genus in by_domain(longest_of_each_genus(database)).items():
            genes[domain][subunit] = of_genus
    for organelle, databases in OF_ORGANELLES.items():
        for subunit, database in databases.items():
            genes[organelle][subunit] = {genus: gene[1] for genus, gene in longest_of_each_genus(database).items()}
    return genes

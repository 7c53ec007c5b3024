"""Contig features and networks in plain NumPy, written from docs/contigs.md and sharing nothing with the C code.

contigs.py features K FASTA [canonical] [frames] [cover]   the counts, as `diadem kmerize --text` gives them
contigs.py predict STAGE_FILE FASTA                         the table of `diadem mlp predict` with -m 0
"""

import gzip
import itertools
import re
import sys
from collections import Counter

import numpy as np
from safetensors import safe_open

CODONS = ["".join(c) for c in itertools.product("TCAG", repeat=3)]
CODE = dict(zip(CODONS, "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"))
WORD_LETTERS = ["A", "C", "DE", "FY", "G", "H", "ILMV", "KR", "NQ", "P", "ST", "W*"]
LETTER = {codon: next(i for i, acids in enumerate(WORD_LETTERS) if CODE[codon] in acids) for codon in CODONS}
SKEWS = ["A/T", "C/G", "AC/GT", "AG/CT"]
BIN_STARTS = [(128 + 32 * quarter) << doubling for doubling in range(4) for quarter in range(4)]


def records(path):
    with gzip.open(path, "rt") if path.endswith(".gz") else open(path) as file:
        for record in ("\n" + file.read()).split("\n>")[1:]:
            header, _, bases = record.partition("\n")
            yield header.split()[0], bases.replace("\n", "").upper().replace("U", "T")


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def words(length, letters="ACGT"):
    return ["".join(word) for word in itertools.product(letters, repeat=length)]


def column_names(k, canonical, frames):
    names = [kmer for kmer in words(k) if not canonical or kmer <= reverse_complement(kmer)]
    if frames:
        names += [f"codon:{word[:3]}.{word[3]}" for word in words(4)]
        names += [f"peptide:{pair}" for pair in words(2, "ACDEFGHIKLMNPQRSTVWY")]
        names += [f"short_gene:{codon}" for codon in words(3)]
        names += [f"{group}_length:{start}" for group in ("gene", "open", "read_through") for start in BIN_STARTS]
    return names


def open_frames(bases, stops):
    """Start and end on the forward strand, and the codons, of each stretch without a stop."""
    for reverse, strand in enumerate([bases, reverse_complement(bases)]):
        for frame in range(3):
            places = range(frame, len(strand) - 2, 3)
            for is_stop, run in itertools.groupby(places, lambda i, strand=strand: strand[i : i + 3] in stops):
                run = list(run)
                start, end = run[0], run[-1] + 3
                if not is_stop:
                    span = (len(bases) - end, len(bases) - start) if reverse else (start, end)
                    yield (*span, [strand[i : i + 3] for i in run])


def is_gene(start, end, frames):
    return not any(b - a > end - start and a < (start + end) / 2 < b for a, b, _ in frames)


def count_frames(bases, counts):
    def add_length(group, length):
        counts[f"{group}_length:{max(start for start in BIN_STARTS if start <= length)}"] += length // 64

    for start, end, _ in open_frames(bases, {"TAA", "TAG"}):
        if end - start >= 300:
            add_length("read_through", end - start)
    frames = [frame for frame in open_frames(bases, {"TAA", "TAG", "TGA"}) if frame[1] - frame[0] >= 128]
    for start, end, codons in frames:
        add_length("open", end - start)
        if not is_gene(start, end, frames):
            continue
        add_length("gene", end - start)
        if end - start < 300:
            counts.update(f"short_gene:{codon}" for codon in codons)
        else:
            counts.update(f"codon:{a}.{b[0]}" for a, b in zip(codons, codons[1:]))
            counts.update(f"peptide:{CODE[a]}{CODE[b]}" for a, b in zip(codons, codons[1:]))


def count(bases, k, canonical, frames):
    counts = Counter()
    for stretch in re.findall("[ACGT]+", bases):
        kmers = Counter(stretch[i : i + k] for i in range(len(stretch) - k + 1))
        for kmer, number in kmers.items():
            counts[min(kmer, reverse_complement(kmer)) if canonical else kmer] += number
        if frames:
            count_frames(stretch, counts)
    return counts


def word_groups(bases, slots):
    counts = np.zeros(64)
    for stretch in re.findall("[ACGT]+", bases):
        reads_through = 100 * (stretch.count("G") + stretch.count("C")) < 45 * len(stretch)
        stops = {"TAA", "TAG"} if reads_through else {"TAA", "TAG", "TGA"}
        frames = [frame for frame in open_frames(stretch, stops) if frame[1] - frame[0] >= 128]
        for start, end, codons in frames:
            digits = "".join(f"{LETTER[codon]:x}" for codon in codons) if is_gene(start, end, frames) else ""
            for place in range(len(digits) - 9):
                word = int(digits[place : place + 10], 16) * 0x9E3779B97F % 2**40 >> 6
                if word < 2**32:
                    tag, group = divmod(int(slots[word * len(slots) >> 32]), 64)
                    counts[group] += group > 0 and tag == word % 1024
    return counts


def signature(bases):
    pairs = Counter(re.findall("(?=([ACGT]{2}))", bases))
    firsts, seconds = (Counter(pair[place] for pair in pairs.elements()) for place in (0, 1))
    deviations = []
    for name in column_names(2, True, False):
        both = {name, reverse_complement(name)}
        expected = sum(firsts[a] * seconds[b] for a, b in both) / pairs.total()
        deviations.append(2 * (sum(pairs[pair] for pair in both) - expected) / expected**0.5 if expected else 0)
    sides = [[sum((firsts + seconds)[base] for base in side) for side in two.split("/")] for two in SKEWS]
    skews = [100 * abs(a - b) // (a + b + 1) for a, b in sides]
    deviations = np.array(deviations)
    return np.floor([*deviations.clip(0), *(-deviations).clip(0), np.linalg.norm(deviations), *skews])


def spans(length, fragment, cover):
    if not cover:
        return [(i, i + fragment) for i in range(0, length - fragment + 1, fragment)] or [(0, length)]
    number = max(1, int(length / fragment + 0.5))
    return [(i * length // number, -(-(i + 1) * length // number)) for i in range(number)]


def features(k, path, *flags):
    names = column_names(int(k), "canonical" in flags, "frames" in flags)
    print("sequence_id", "start", "end", *names, sep="\t")
    for name, bases in records(path):
        for start, end in spans(len(bases), 5000, "cover" in flags):
            counts = count(bases[start:end], int(k), "canonical" in flags, "frames" in flags)
            print(name, start, end, *(counts[column] for column in names), sep="\t")


def softmax(scores):
    values = np.exp(scores - scores.max())
    return values / values.sum()


def scores_of(tensors, prefix, inputs, length_input, log_counts):
    weights = tensors[f"{prefix}layer1.weight"]
    values = weights @ inputs[: weights.shape[1]] + tensors[f"{prefix}layer1.bias"]
    values += tensors.get(f"{prefix}layer1.length", 0) * length_input
    if f"{prefix}layer1.logs" in tensors:
        values += np.log1p(log_counts.clip(0, 127)) @ tensors[f"{prefix}layer1.logs"]
    for layer in ("layer2", "layer3"):
        values = np.maximum(values, 0) @ tensors[f"{prefix}{layer}.weight"] + tensors[f"{prefix}{layer}.bias"]
    return values


def vote(own, voter, cellular, weight):
    second, best = np.sort(own)[-2:]
    contested = np.clip(5 - (best - second) / weight, 0, 1)
    heard = np.log(softmax(np.where(cellular, np.resize(voter, len(own)), -np.inf)) + 0.001)
    voted = own + weight * (contested * heard + (1 - contested) * np.log((own == best) + 0.001))
    return np.where(cellular, voted - np.logaddexp.reduce(voted[cellular]) + np.logaddexp.reduce(own[cellular]), own)


def predict(model, path):
    with safe_open(model, "np") as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        metadata = file.metadata()
    classes = np.array(bytes(tensors["classes"]).decode().split())
    tensors = {name: values.astype(float) for name, values in tensors.items()}
    keys = ("k", "fragment", "canonical", "frames", "covers_ends")
    k, fragment, canonical, frames, cover = (int(metadata[key]) for key in keys)
    names = column_names(k, canonical, frames)
    kmer_columns = sum(":" not in name for name in names)
    print("sequence_id", "length", *classes, sep="\t")
    for name, bases in records(path):
        rows, weights = [], []
        for start, end in spans(len(bases), fragment, cover):
            counts = count(bases[start:end], k, canonical, frames)
            inputs = np.array([counts[column] for column in names], float)
            kmers = inputs[:kmer_columns].sum()
            inputs *= tensors["idf"][: len(names)]
            inputs /= np.linalg.norm(inputs[:kmer_columns])
            log_counts = None
            if "words" in tensors:
                log_counts = np.append(word_groups(bases[start:end], tensors["words"]), signature(bases[start:end]))
            scores = scores_of(tensors, "", inputs, np.log(kmers / fragment), log_counts)
            if "vote_weight" in metadata:
                weight = float(metadata["vote_weight"]) * (kmers / fragment) ** 0.7
                voter = scores_of(tensors, "voter.", inputs, np.log(kmers / fragment), None)
                scores = vote(scores, voter, ~np.isin(classes, ["unknown", "virus"]), weight)
            if "temperatures" in tensors:
                scores /= np.interp(np.log(kmers), np.log(tensors["temperatures"][:, 0]), tensors["temperatures"][:, 1])
            rows.append(softmax(scores))
            discount = 0.75 * rows[-1][classes == "unknown"].sum() if metadata["diadem_format"] != "1" else 0
            weights.append((kmers if cover else 1) * (1 - discount))
        mean = np.average(rows, axis=0, weights=weights)
        if len(rows) > 1 and metadata["diadem_format"] != "1":
            mean **= 1 + 3 / len(rows)
        print(name, len(bases), *mean / mean.sum(), sep="\t")


if __name__ == "__main__":
    {"features": features, "predict": predict}[sys.argv[1]](*sys.argv[2:])

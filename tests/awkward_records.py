"""Writes files of many blocks, made to mislead a guess at where a record starts: NAME.given, and NAME.clean as it
should be read."""

import random
from pathlib import Path

BYTES = 3_000_000


def wrapped(text, width):
    return [text[at : at + width] for at in range(0, len(text), width)]


def write(name, chance, lengths, width=None, ending="\n", fastq=True):
    given, clean, size = [], [], 0
    while size < BYTES:
        length = chance.choice(lengths)
        bases = "".join(chance.choices("ACGTN", k=length))
        # Lines of qualities look like headers, separators and bases.
        qualities = "".join(chance.choices("@@++>ACGT", k=length))
        header = f"r{len(clean)} @a >b +c"
        cut = width or length
        if fastq:
            separator = chance.choice(["+", "+" + header])
            given += ["@" + header, *wrapped(bases, cut), separator, *wrapped(qualities, cut)]
            clean.append(f"@{header}\n{bases}\n+\n{qualities}\n")
        else:
            given += [">" + header, *wrapped(bases, cut)]
            clean.append(f">{header}\n{bases}\n")
        given += [""] * (width is not None and chance.random() < 0.01)
        size += len(clean[-1])
    Path(f"{name}.given").write_bytes(ending.join(given).encode())
    Path(f"{name}.clean").write_text("".join(clean))


if __name__ == "__main__":
    chance = random.Random(1)
    write("short", chance, [1, 2, 35, 151])
    write("wrapped", chance, [1, 3, 4, 9, 150], width=3)
    write("crlf", chance, [1, 60, 61, 500], width=60, ending="\r\n")
    write("long", chance, [100, 20_000, 700_000])
    write("fasta", chance, [1, 60, 5_000] * 20 + [1_200_000], width=60, fastq=False)

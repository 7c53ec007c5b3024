"""cleaned.py INPUT OUTPUT...: every base of the input is in exactly one output. An N that masks a base is no base."""

import gzip
import re
import sys
from pathlib import Path


def records(path):
    data = Path(path).read_bytes()
    text = (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode()
    for record in f"\n{text}".split("\n>")[1:]:
        header, _, bases = record.partition("\n")
        yield header, bases.replace("\n", "")


contigs = {header.split()[0]: (header, bases, [0] * len(bases)) for header, bases in records(sys.argv[1])}
for header, bases in (record for path in sys.argv[2:] for record in records(path)):
    name, first, last = header.split()[0], 1, None
    if name not in contigs:
        name, first, last = re.fullmatch(r"(.*):(\d+)-(\d+)", header).groups()
    whole_header, whole, seen = contigs[name]
    start, end = int(first) - 1, int(last or len(whole))
    assert len(bases) == end - start and (last or header == whole_header), header
    for place, base in enumerate(bases, start):
        assert base in (whole[place], "N"), header
        seen[place] += base == whole[place]
for name, (_, _, seen) in contigs.items():
    assert set(seen) == {1}, name

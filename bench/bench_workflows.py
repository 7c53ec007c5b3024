"""Twenty samples of real contigs and reads through each engine, beside the plain commands; and what chunking costs."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from measure import command, measure, options, print_table, run
from read_models import THREADS, diadem_model

SAMPLES = [f"s{number:02}" for number in range(1, 21)]
WORKFLOWS = Path(__file__).resolve().parent.parent / "workflows"
DEPS = Path(os.environ["DIADEM_DEPS"])
TABLES = ["contigs.percent.tsv", "reads.percent.tsv"]
LARGE_SAMPLE_COPIES = 20


def write_study(real: Path, folder: Path) -> None:
    """Every sample is the same assembly and a copy of the same reads."""
    rows = ["sample\tcontigs\tfastq_1\tfastq_2\n"]
    for sample in SAMPLES:
        for mate in (1, 2):
            shutil.copyfile(real / f"ERR1438863_R{mate}.fastq.gz", folder / f"{sample}_{mate}.fq.gz")
        rows.append(f"{sample}\t{real / 'biofilm_contigs.fa.gz'}\t{sample}_1.fq.gz\t{sample}_2.fq.gz\n")
    (folder / "samples.tsv").write_text("".join(rows))


def plain_commands(model: Path, cleans: bool = False) -> str:
    options = "--regions $s.bed --report $s.html" * cleans
    cleaning = 'diadem split --calls $s.tsv --organism bacteria --regions $s.bed --cut -o $s.fa.gz "$fasta"' * cleans
    return f"""
    model={command(model)}
    mkdir -p results/cohort contigs reads
    tail -n +2 ../samples.tsv | while IFS=$'\\t' read -r s fasta first second; do
        diadem contigs -t {THREADS} --split $s.classes --gzip {options} -o $s.tsv "$fasta"
        {cleaning}
        diadem abundance profile --sample $s --krona contigs/$s.krona -o contigs/$s.tsv $s.tsv
        diadem reads -t {THREADS} --model "$model" -o $s.tsv.gz ../$first ../$second
        diadem abundance profile --model "$model" --sample $s --kraken $s.kreport --krona reads/$s.krona \\
            -o reads/$s.tsv $s.tsv.gz
    done
    for kind in contigs reads; do
        diadem abundance table -o results/cohort/$kind.percent.tsv $kind/*.tsv
        ktImportText -o results/cohort/$kind.html $kind/*.krona
    done"""


def engine_commands(model: Path, more: Mapping[str, object]) -> dict[str, str]:
    settings = {"input": "../samples.tsv", "model": model, "skip_multiqc": True, **more}
    nextflow = shutil.which("nextflow") or DEPS / "nextflow/bin/nextflow"
    flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
    snakemake = ["-s", WORKFLOWS / "snakemake/workflow/Snakefile", "--cores", THREADS, "--scheduler", "greedy"]
    snakemake += ["--config", *(f"{name}={value}" for name, value in settings.items())]
    return {
        "Nextflow": command(nextflow, "run", WORKFLOWS / "nextflow", "-resume", *flags),
        "Snakemake 9": command(DEPS / "snakemake9/bin/snakemake", *snakemake),
    }


def time_in(folder: Path, script: str) -> str:
    folder.mkdir(exist_ok=True)
    cost = measure(command("cd", folder) + "\n" + script)
    return f"{cost.seconds:.1f}"


def time_engines(study: Path, model: Path) -> None:
    rows = [["plain commands", "", time_in(study / "plain", plain_commands(model))]]
    rows[0] += [time_in(study / "cleaning", plain_commands(model, cleans=True)), ""]
    cleaning = {"report": True, "organism": "bacteria", "clean_regions": "cut"}
    commands = [engine_commands(model, more) for more in ({}, {"one_pass": True}, cleaning)]
    for engine in commands[0]:
        row = [engine]
        for scripts in commands:
            shutil.rmtree(study / "run", ignore_errors=True)
            row.append(time_in(study / "run", scripts[engine]))
            for table in TABLES:
                run(command("cmp", *(study / folder / "results/cohort" / table for folder in ("plain", "run"))))
        rows.append([*row, time_in(study / "run", commands[-1][engine])])
    print_table(
        f"{len(SAMPLES)} samples, seconds", ["", "chain", "one pass", "with pages and cleaning", "that again"], rows
    )


def time_chunking(study: Path, model: Path) -> None:
    reads = [study / f"large_{mate}.fq.gz" for mate in (1, 2)]
    for mate, path in enumerate(reads, 1):
        path.write_bytes((study / f"{SAMPLES[0]}_{mate}.fq.gz").read_bytes() * LARGE_SAMPLE_COPIES)
    steps = {
        "reads": ["reads", "--model", model, "-o", "large.tsv.gz"],
        "workflow scatter": ["workflow", "scatter", "--reads", "-n", 8, "-o", "chunks"],
    }
    rows = [[name, time_in(study, command("diadem", *words, "-t", THREADS, *reads))] for name, words in steps.items()]
    print_table(f"One sample of {sum(path.stat().st_size for path in reads) / 1e6:.0f} MB", ["step", "seconds"], rows)


def main() -> None:
    arguments = options(__doc__).parse_args()
    data, work = arguments.data.resolve(), arguments.work.resolve()
    study = work / "workflows"
    shutil.rmtree(study, ignore_errors=True)
    study.mkdir(parents=True)
    write_study(data / "real", study)
    model = diadem_model(data / "reads/reference.tsv", work)
    time_engines(study, model)
    time_chunking(study, model)
    shutil.rmtree(study)


if __name__ == "__main__":
    main()

"""The checked sheet, and what the rules look up in it."""

import hashlib
import json
import re
import shlex
import subprocess

import snakemake

CHECKED_SETTINGS = (
    "outdir chunk_size contig_model cutoff prior min_length model reference read_method network_preset network_steps"
    " device host part_size threshold rank class_column subclass_column"
).split()


def plan_run() -> dict:
    options = [f"--{name.replace('_', '-')}={config[name]}" for name in CHECKED_SETTINGS if config[name] is not None]
    words = ["env", "diadem", "workflow", "plan", *options, "--", config["input"]]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise WorkflowError(done.stderr.strip())
    return json.loads(done.stdout)


PLAN = plan_run()
SAMPLES = {sample["id"]: sample for sample in PLAN["samples"]}
SAMPLES_WITH = {kind: sorted(name for name in SAMPLES if SAMPLES[name][kind]) for kind in ("contigs", "reads")}
KINDS = [kind for kind in SAMPLES_WITH if SAMPLES_WITH[kind]]
OUT = os.path.normpath(config["outdir"])
WORK = f"{OUT}/work"
LOGS = f"{OUT}/logs"
THREADS = 8
GPUS = int(config["device"] == "cuda")  # for each job of a network
DEVICE_OPTION = " --device cuda" if GPUS else ""
WHOLE = "whole"  # the chunk of a sample that is not scattered

# Without a scheduler, all jobs would crowd onto the first GPU.
if GPUS and "gpu" not in workflow.global_resources:
    workflow.global_resources["gpu"] = 1


def option(flag: str, value: object) -> str:
    return "" if value is None else f"{flag} {shlex.quote(str(value))}"


def any_of(names: list) -> str:
    """A pattern for just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


def folder_of(files: list):
    return os.path.dirname(files[0]) if files else None


def chunk_names(count: int) -> list:
    """The count is in each name, so that the tables of another chunk size are never taken for these."""
    return [f"{number:03}of{count}" for number in range(1, count + 1)]


def number_of(chunk: str) -> str:
    return chunk.partition("of")[0]


def growing(base: int):
    """A resource of which a job gets more each time that it is tried again."""
    return lambda wildcards, attempt: base * attempt


def all_results() -> list:
    results = expand(f"{OUT}/contigs/{{sample}}.classes", sample=SAMPLES_WITH["contigs"])
    results += [f"{OUT}/contigs/{name}.bins.tsv" for name in BINNED]
    results += expand(f"{OUT}/cohort/{{kind}}.{{result}}", kind=KINDS, result=["percent.tsv", "counts.tsv", "html"])
    if config["class_column"]:
        results.append(f"{OUT}/lefse/lefse.png")
    if not config["skip_multiqc"]:
        results.append(f"{OUT}/multiqc/multiqc_report.html")
    return results

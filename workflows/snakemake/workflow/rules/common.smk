"""The checked sheet, and what the rules look up in it."""

import hashlib
import json
import re
import shlex
import subprocess
import sys

import snakemake

CHECKED_SETTINGS = (
    "outdir chunk_size contig_model cutoff prior min_length model reference read_method network_preset network_steps"
    " device host part_size threshold rank class_column subclass_column"
    " organism clean_regions clean_keep clean_remove clean_confidence"
).split()


def uses_conda() -> bool:
    if snakemake.__version__.startswith("7."):
        return workflow.use_conda
    return any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)


def plan_run() -> dict:
    options = [f"--{name.replace('_', '-')}={config[name]}" for name in CHECKED_SETTINGS if config[name] is not None]
    taxonomies = config["taxonomy"] or []
    options += [f"--taxonomy={path}" for path in (taxonomies.split(",") if isinstance(taxonomies, str) else taxonomies)]
    switches = {name: config[name] for name in ("trim", "name_contigs", "clean_bins", "skip_multiqc", "skip_program_check")}
    switches["skip_program_check"] |= uses_conda()
    options += [f"--{name.replace('_', '-')}" for name, is_on in switches.items() if is_on]
    words = ["env", "diadem", "workflow", "plan", *options, "--", config["input"]]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise WorkflowError(done.stderr.strip())
    sys.stderr.write(done.stderr)
    return json.loads(done.stdout)


PLAN = plan_run()
SAMPLES = {sample["id"]: sample for sample in PLAN["samples"]}
RUNS = {run["id"]: run for sample in PLAN["samples"] for run in sample["runs"]}
TRIMMED = sorted(name for name in RUNS if RUNS[name]["trim"])
SAMPLES_WITH = {
    "contigs": sorted(name for name in SAMPLES if SAMPLES[name]["contigs"]),
    "reads": sorted(name for name in SAMPLES if SAMPLES[name]["runs"]),
}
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


def stamp(files: list, context: str = PLAN["build"]) -> str:
    """Snakemake misses an input that is replaced by an older file, and a new Diadem, but notices a changed parameter.

    So each rule that reads the user's files has this one. It forgets the parameters of a temporary output, so the rule
    that reads such an output has it too.
    """
    versions = [(path, status.st_size, status.st_mtime_ns) for path, status in zip(files, map(os.stat, files))]
    return hashlib.sha256(repr((context, versions)).encode()).hexdigest()[:16]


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


def memory_beside(models: list):
    """A model that is still to be trained has no size yet."""
    return lambda wildcards, input, attempt: sum(map(os.path.getsize, filter(os.path.exists, models))) // 10**6 + 4000 * attempt


def all_results() -> list:
    results = expand(f"{OUT}/contigs/{{sample}}.classes", sample=SAMPLES_WITH["contigs"])
    results += [f"{OUT}/contigs/{name}.bins.tsv" for name in BINNED] + cleaning_results()
    results += expand(f"{OUT}/cohort/{{kind}}.{{result}}", kind=KINDS, result=["percent.tsv", "counts.tsv", "html"])
    if config["class_column"]:
        results.append(f"{OUT}/lefse/lefse.png")
    if not config["skip_multiqc"]:
        results.append(f"{OUT}/multiqc/multiqc_report.html")
    return results

"""Genomes to a read model."""

READ_MODEL = PLAN["model"] or [f"{OUT}/model/reads.model"]
PARTS = chunk_names(PLAN["parts"])
PART_MEGABYTES = PLAN["part_bytes"] // 10**6
CHECKPOINTS = f"{WORK}/checkpoints"
SEED_OPTIONS = " ".join([*(option("--host", path) for path in PLAN["host"]), option("--part-size", config["part_size"])])
NETWORK_OPTIONS = option("--preset", config["network_preset"]) + " " + option("--steps", config["network_steps"])


def checkpoint_of(options: str, files: list) -> str:
    """A killed training resumes from this file. It refuses that of other options or genomes, so those get another."""
    versions = [(path, os.path.getsize(path), os.path.getmtime(path)) for path in files]
    return f"{CHECKPOINTS}/{hashlib.sha256(repr((options, versions)).encode()).hexdigest()[:16]}"


if PLAN["reference"] and PLAN["read_method"] == "seeds" and len(PARTS) == 1:

    rule train:
        input:
            PLAN["reference_files"] + PLAN["host"],
        output:
            READ_MODEL,
        log:
            f"{LOGS}/train.log",
        params:
            reference=PLAN["reference"],
            options=SEED_OPTIONS,
        threads: 2 * THREADS
        resources:
            mem_mb=growing(32000),
        shell:
            "diadem train -t {threads} {params.options} -o {output:q} {params.reference:q} 2> {log:q}"


if PLAN["reference"] and len(PARTS) > 1:

    rule build_part:
        input:
            PLAN["reference_files"] + PLAN["host"],
        output:
            temp(f"{WORK}/model/{{part}}.part"),
        log:
            f"{LOGS}/train.{{part}}.log",
        params:
            reference=PLAN["reference"],
            options=SEED_OPTIONS,
            part=lambda wildcards: int(number_of(wildcards.part)),
        threads: THREADS
        resources:
            mem_mb=growing(2 * PART_MEGABYTES + 4000),
        shell:
            "diadem seeds build -t {threads} --part {params.part} {params.options} -o {output:q} {params.reference:q}"
            " 2> {log:q}"

    rule join_parts:
        input:
            [f"{WORK}/model/{part}.part" for part in PARTS],
        output:
            READ_MODEL,
        log:
            f"{LOGS}/train.log",
        params:
            options=SEED_OPTIONS,  # only so that a change is noticed once the parts are gone
        threads: THREADS
        resources:
            mem_mb=growing(PART_MEGABYTES + 4000),
        shell:
            "diadem seeds join -t {threads} -o {output:q} {input:q} 2> {log:q}"


if PLAN["reference"] and PLAN["read_method"] == "lstmattn":

    rule lstmattn_train:
        input:
            PLAN["reference_files"],
        output:
            READ_MODEL,
        log:
            f"{LOGS}/train.log",
        params:
            reference=PLAN["reference"],
            options=NETWORK_OPTIONS + DEVICE_OPTION,
            folder=CHECKPOINTS,
            checkpoint=checkpoint_of(NETWORK_OPTIONS, PLAN["reference_files"]),
        threads: 2 * THREADS
        resources:
            mem_mb=growing(32000),
            runtime=growing(24 * 60),
            gpu=GPUS,
        shell:
            """
            exec 2> {log:q}
            mkdir -p {params.folder:q}
            diadem lstmattn train -t {threads} {params.options} --checkpoint {params.checkpoint:q} -o {output:q} {params.reference:q}
            rm -r {params.folder:q}
            """

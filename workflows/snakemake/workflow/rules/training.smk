"""Genomes to a read model."""

READ_MODEL = PLAN["model"] or [f"{OUT}/model/reads.model"]
PARTS = chunk_names(PLAN["parts"])
PART_MEGABYTES = PLAN["part_bytes"] // 10**6
CHECKPOINTS = f"{WORK}/checkpoints"
SEED_OPTIONS = " ".join([*(option("--host", path) for path in PLAN["host"]), option("--part-size", config["part_size"])])
NETWORK_OPTIONS = option("--preset", config["network_preset"]) + " " + option("--steps", config["network_steps"])
REFERENCE = [*(f"--taxonomy={path}" for path in PLAN["taxonomy"]), PLAN["reference"]]

# The plan's table holds all that the reference's own tables and its taxonomy say of the genomes.
TRAINING_STAMP = stamp(PLAN["reference_files"] + PLAN["host"], PLAN["build"] + PLAN.get("reference_table", ""))

# A killed training resumes from this file. It refuses that of other options or genomes, so those get another.
CHECKPOINT = f"{CHECKPOINTS}/{hashlib.sha256((NETWORK_OPTIONS + TRAINING_STAMP).encode()).hexdigest()[:16]}"


if PLAN["reference"] and PLAN["read_method"] == "seeds" and len(PARTS) == 1:

    rule train:
        input:
            PLAN["reference_files"] + PLAN["host"],
        output:
            READ_MODEL,
        log:
            f"{LOGS}/train.log",
        params:
            reference=REFERENCE,
            options=SEED_OPTIONS,
            stamp=TRAINING_STAMP,
        threads: 2 * THREADS
        resources:
            mem_mb=growing(32000),
        conda:
            "../envs/diadem.yaml"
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
            reference=REFERENCE,
            options=SEED_OPTIONS,
            stamp=TRAINING_STAMP,
            part=lambda wildcards: int(number_of(wildcards.part)),
        threads: THREADS
        resources:
            mem_mb=growing(2 * PART_MEGABYTES + 4000),
        conda:
            "../envs/diadem.yaml"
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
            stamp=TRAINING_STAMP,
        threads: THREADS
        resources:
            mem_mb=growing(PART_MEGABYTES + 4000),
        conda:
            "../envs/diadem.yaml"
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
            reference=REFERENCE,
            options=NETWORK_OPTIONS + DEVICE_OPTION,
            folder=CHECKPOINTS,
            checkpoint=CHECKPOINT,
        threads: 2 * THREADS
        resources:
            mem_mb=growing(32000),
            runtime=growing(24 * 60),
            gpu=GPUS,
        conda:
            "../envs/diadem.yaml"
        shell:
            """
            exec 2> {log:q}
            mkdir -p {params.folder:q}
            diadem lstmattn train -t {threads} {params.options} --checkpoint {params.checkpoint:q} -o {output:q} {params.reference:q}
            rm -r {params.folder:q}
            """

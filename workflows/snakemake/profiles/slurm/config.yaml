# Snakemake 7. Version 8 and later read config.v8+.yaml. Name a partition or an account in SBATCH_PARTITION or
# SBATCH_ACCOUNT.
cluster: >-
  mkdir -p .snakemake/slurm &&
  sbatch --parsable --job-name {rule} --cpus-per-task {threads} --mem {resources.mem_mb} --time {resources.runtime}
  --output .snakemake/slurm/%j.log $(test {resources.gpu} = 0 || echo --gres=gpu:{resources.gpu})
cluster-status: job_status.sh
cluster-cancel: scancel
default-resources: ["mem_mb=4000 * attempt", "runtime=240 * attempt", "gpu=0"]
resources: ["gpu=100"]
jobs: 100
latency-wait: 60
retries: 2

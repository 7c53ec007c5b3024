# Snakemake 8 and later, with snakemake-executor-plugin-cluster-generic. Name a partition or an account in
# SBATCH_PARTITION or SBATCH_ACCOUNT.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p .snakemake/slurm &&
  sbatch --parsable --job-name {rule} --cpus-per-task {threads} --mem {resources.mem_mb} --time {resources.runtime}
  --output .snakemake/slurm/%j.log $(test {resources.gpu} = 0 || echo --gres=gpu:{resources.gpu})
cluster-generic-status-cmd: job_status.sh
cluster-generic-cancel-cmd: scancel
default-resources: ["mem_mb=4000 * attempt", "runtime=240 * attempt", "gpu=0"]
resources: ["gpu=100"]
jobs: 100
latency-wait: 60
retries: 2

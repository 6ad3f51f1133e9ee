#!/bin/bash
# One task of the array that slurm-submit.sh makes: slurm-task.sh RESULTS_FOLDER SHARDS ARGUMENTS...
#SBATCH --job-name=posebake
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -euo pipefail

# Slurm's own count of tasks would be wrong when only the failed ones are submitted again.
results=$1
shards=$2
shift 2
exec posebake "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
  --results "$results/$SLURM_ARRAY_TASK_ID.json"

#!/bin/bash
# Runs `batch` or `verify` as a Slurm job array, waits for it, and merges the shards' results. The nodes must share
# this folder, and have posebake on their PATH.
#   slurm-submit.sh 16 batch bakes.yaml -o baked
# sbatch takes further options from variables such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -euo pipefail
shopt -s nullglob

shards=${1:?give the number of shards, and then the arguments of posebake}
shift
results=$(mktemp -d posebake-run.XXXXXX)
echo "logs and results are in $results"

# The merge gives the exit status, and names any shard that wrote no results.
sbatch --wait --array="1-$shards" --output="$results/%a.log" \
  "$(dirname "$0")/slurm-task.sh" "$results" "$shards" "$@" || true
posebake merge "$results"/*.json --junit "$results/junit.xml"

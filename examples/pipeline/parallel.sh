#!/bin/bash
# Runs `batch` or `verify` as shards under GNU parallel, and merges their results.
#   parallel.sh 4 batch bakes.yaml -o baked
# For several machines that share this folder: PARALLEL='--sshloginfile hosts.txt --workdir . --jobs 1' parallel.sh ...
set -euo pipefail
shopt -s nullglob

shards=${1:?give the number of shards, and then the arguments of posebake}
shift
results=$(mktemp -d posebake-run.XXXXXX)
trap 'rm -r "$results"' EXIT

# The merge gives the exit status, and names any shard that wrote no results.
seq "$shards" | parallel --quote posebake "$@" --shard "{}/$shards" --results "$results/{}.json" > /dev/null || true
posebake merge "$results"/*.json

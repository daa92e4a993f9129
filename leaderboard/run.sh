#!/usr/bin/env bash
# Measure the committed scores again. It needs all four benchmarks in VCBENCH_DATA, and the `deep` extra.
# Usage: leaderboard/run.sh [DIR]. A second run into the same DIR repeats only what changed.
set -euo pipefail
out=${1:-vcbench-results}
compare() { vcbench compare -d zappos-1 -d zappos-2 -d osr -d pubfig --out "$out" "$@"; }

compare --all
compare -m global -m auto --features dinov2 --features siglip --features dinov2+siglip
compare --all --split unseen-images --split unseen-categories --repeats 3
compare -m auto --features siglip --split unseen-images --split unseen-categories --repeats 3
vcbench compare --all -d digits -d shapes --out "$out"

vcbench report "$out" --format summaries --out "$(dirname "$0")/summaries.json"

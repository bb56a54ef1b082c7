#!/bin/sh
# Teach the bundled English model a new label. Usage: sh examples/add_label.sh OUTPUT_FOLDER
set -eu
data=$(dirname "$0")/../data/sample
out=${1:?name a folder for the results}

# Only drugs are annotated in this file. Without --keep-labels, the model would find nothing else.
nerkit train "$data/drugs.conll" --from en --keep-labels -o "$out/model"

echo "Dana Reyes bought aspirin in Oslo." | nerkit tag --model "$out/model" --format jsonl

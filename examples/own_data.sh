#!/bin/sh
# From labelled sentences to a model that tags raw text. Usage: sh examples/own_data.sh OUTPUT_FOLDER
set -eu
data=$(dirname "$0")/../data/sample
out=${1:?name a folder for the results}

# Check the file, and split it into clean train, dev and test files.
nerkit preprocess "$data/en-train.conll" --split 80,10,10 -o "$out/corpus"

nerkit train "$out/corpus" --epochs 12 -o "$out/model"

# Open report.html to see the mistakes.
nerkit eval "$out/corpus/test.conll" --model "$out/model" --report "$out/report.html"

echo "Dana Reyes left Acme Labs and moved to Oslo." | nerkit tag --model "$out/model" --format jsonl

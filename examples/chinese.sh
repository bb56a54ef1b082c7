#!/bin/sh
# Nested Chinese entities, a phrase list and number rules. Usage: sh examples/chinese.sh OUTPUT_FOLDER
set -eu
here=$(dirname "$0")
out=${1:?name a folder for the results}

# In this file 北京大学 is an ORG that holds the LOC 北京, so the model learns two layers.
nerkit train "$here/../data/sample/zh-nested.jsonl" --epochs 25 -o "$out/model"

# The phrase list gives both names of a university one id. `numbers` adds dates, times, money and percentages.
nerkit tag --model "$out/model" --rules "$here/universities.tsv" --rules numbers --format jsonl << END
王明毕业于北京大学。
2024年3月5日，中科大收到了300万元捐款。
李华在中国科学技术大学工作。
END

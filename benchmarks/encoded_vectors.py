"""Write a static vector for each word of a list, as a binary word2vec file, from a Hugging Face encoder.

    python benchmarks/encoded_vectors.py google-bert/bert-base-chinese jieba.txt encoded-zh.bin

Each word is encoded once and alone, so its vector knows nothing of any corpus. The list has a word and its
frequency on each line. It needs the extra `hf`, and about ten minutes of one core for 350,000 words.
"""

import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

LAYERS = 8  # the upper ones specialise in guessing masked tokens
BATCH = 256


@torch.inference_mode()
def encoded(name: str, words: list[str]) -> Iterator[tuple[str, torch.Tensor]]:
    """The mean state of each word's pieces. Words of one size share a batch, which then needs no padding."""
    model = AutoModel.from_pretrained(name, dtype=torch.bfloat16, num_hidden_layers=LAYERS).eval()
    pieces = dict(zip(words, AutoTokenizer.from_pretrained(name)(words)["input_ids"], strict=True))
    for _, group in groupby(sorted(words, key=lambda word: len(pieces[word])), lambda w: len(pieces[w])):
        same = list(group)
        for start in range(0, len(same), BATCH):
            batch = same[start : start + BATCH]
            states = model(torch.tensor([pieces[word] for word in batch])).last_hidden_state
            yield from zip(batch, states[:, 1:-1].float().mean(dim=1), strict=True)


def main() -> None:
    name, listed, output = sys.argv[1:]
    entries = [line.split() for line in Path(listed).read_text("utf-8").splitlines()]
    words = list(dict.fromkeys(word for word, *_ in sorted(entries, key=lambda entry: -int(entry[1]))))
    vectors = dict(encoded(name, words))
    with Path(output).open("wb") as file:
        file.write(f"{len(words)} {len(vectors[words[0]])}\n".encode())
        file.writelines(b"%s %s\n" % (word.encode(), vectors[word].numpy().tobytes()) for word in words)


if __name__ == "__main__":
    main()

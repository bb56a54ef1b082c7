"""Fine-tune a BERT on labelled sentences, to make a teacher where no open one exists."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

from nerkit.documents import Sentence
from nerkit.schemes import encode

EPOCHS, BATCH, RATE = 4, 32, 4e-5
IGNORED = -100


def fine_tune(name: str, sentences: Sequence[Sentence], output: Path) -> None:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    examples = [(sentence.tokens, encode(sentence.spans, len(sentence.tokens))) for sentence in sentences]
    tags = sorted({tag for _, sequence in examples for tag in sequence})
    tokenizer = AutoTokenizer.from_pretrained(name, do_lower_case=True)
    model = AutoModelForTokenClassification.from_pretrained(name, id2label=dict(enumerate(tags)))
    model.to(device).train()
    optimiser = torch.optim.AdamW(model.parameters(), RATE, fused=True)
    steps = EPOCHS * -(-len(examples) // BATCH)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    for epoch in range(EPOCHS):
        random.Random(epoch).shuffle(examples)
        for start in range(0, len(examples), BATCH):
            tokens, gold = zip(*examples[start : start + BATCH], strict=True)
            batch = tokenizer(
                list(tokens), is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
            )
            targets = [
                [IGNORED if word is None else tags.index(sequence[word]) for word in batch.word_ids(row)]
                for row, sequence in enumerate(gold)
            ]
            with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
                loss = model(**batch.to(device), labels=torch.tensor(targets, device=device)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    model.save_pretrained(output)
    tokenizer.save_pretrained(output)

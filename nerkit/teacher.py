"""Any Hugging Face token-classification model as a source of spans, to compare with or to learn from."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch

from nerkit.documents import Document, Span, Task, sentences_of
from nerkit.errors import NerkitError
from nerkit.schemes import OUTSIDE, decode, interpret

LONGEST_WINDOW = 512  # pieces; models that allow more are slower for it, and seldom trained on more
CPU_BATCH = 1024  # pieces, with padding
GPU_BATCH = 65536


class Window(NamedTuple):
    """Some pieces of a sentence, and the positions among them of the tokens that it gives tags to."""

    pieces: list[int]
    positions: list[int]


class Teacher:
    """A model from the hub or a local folder. A token gets the tag of its first subword piece."""

    def __init__(self, name: str) -> None:
        self._name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._tokenizer, model = _load(name)
        self._model = model.to(self._device, _fastest_type(self._device)).eval()

        self._tags = [tag for _, tag in sorted(model.config.id2label.items())]
        meanings = interpret(dict.fromkeys(self._tags, 1))
        self.task: Task = "tokens" if meanings is None else "entities"
        self._meanings = {tag: (meanings or {}).get(tag) for tag in [OUTSIDE, *self._tags]}
        labels = {meaning.label for meaning in self._meanings.values() if meaning}
        self.labels: list[str] = sorted(labels or self._tags)

        probe = self._tokenizer("a")
        own = [i for i, word in enumerate(probe.word_ids()) if word is not None]
        self._opening, self._closing = probe["input_ids"][: own[0]], probe["input_ids"][own[-1] + 1 :]
        # RoBERTa and its kin keep two positions for padding.
        positions = getattr(model.config, "max_position_embeddings", 0) - 2
        longest = min(LONGEST_WINDOW, self._tokenizer.model_max_length)
        longest = min(longest, positions) if positions > 0 else longest
        self._width = longest - len(self._opening) - len(self._closing)

    def __reduce__(self) -> tuple[type["Teacher"], tuple[str]]:
        """Another process loads the model for itself, rather than receiving its weights."""
        return Teacher, (self._name,)

    def find(self, documents: Sequence[Document], scores: bool) -> list[list[Span]]:
        """The spans of each sentence. A score is the mean probability of the span's tags."""
        sentences = [sentence.tokens for sentence in sentences_of(documents)]
        pieces = self._pieces(set(chain.from_iterable(sentences)))
        windows = [
            window for tokens in sentences for window in _windows([pieces[t] for t in tokens], self._width)
        ]
        tags, probabilities = self._classify(windows)
        found = []
        for length, end in zip(map(len, sentences), accumulate(map(len, sentences)), strict=True):
            spans = self._spans(tags[end - length : end])
            if scores:
                own = probabilities[end - length : end]
                spans = [span._replace(score=fmean(own[span.start : span.end])) for span in spans]
            found.append(spans)
        return found

    def _pieces(self, words: set[str]) -> dict[str, list[int]]:
        """A word that the tokeniser drops, such as a zero-width space, becomes its unknown piece."""
        if not words:
            return {}
        encoded = self._tokenizer(
            [[word] for word in words], is_split_into_words=True, add_special_tokens=False
        )["input_ids"]
        unknown = [self._tokenizer.unk_token_id or 0]
        return {word: pieces or unknown for word, pieces in zip(words, encoded, strict=True)}

    def _classify(self, windows: list[Window]) -> tuple[list[str], list[float]]:
        """The best tag of every token of the windows, in order, and its probability."""
        tags: list[list[str]] = [[] for _ in windows]
        probabilities: list[list[float]] = [[] for _ in windows]
        size = CPU_BATCH if self._device.type == "cpu" else GPU_BATCH
        for batch in _batches([len(window.pieces) for window in windows], size):
            best = self._run([windows[i].pieces for i in batch]).max(dim=-1)
            for i, indices, values in zip(batch, best.indices.tolist(), best.values.tolist(), strict=True):
                tags[i] = [self._tags[indices[position]] for position in windows[i].positions]
                probabilities[i] = [values[position] for position in windows[i].positions]
        return list(chain.from_iterable(tags)), list(chain.from_iterable(probabilities))

    @torch.inference_mode()
    def _run(self, rows: list[list[int]]) -> torch.Tensor:
        """Probabilities of shape [row, piece, tag]."""
        rows = [self._opening + row + self._closing for row in rows]
        longest, padding = max(map(len, rows)), self._tokenizer.pad_token_id or 0
        pieces = torch.tensor([row + [padding] * (longest - len(row)) for row in rows])
        mask = torch.arange(longest) < torch.tensor([[len(row)] for row in rows])
        output = self._model(input_ids=pieces.to(self._device), attention_mask=mask.long().to(self._device))
        return output.logits[:, len(self._opening) :].float().softmax(dim=-1)

    def _spans(self, tags: list[str]) -> list[Span]:
        if self.task == "tokens":
            return [Span(token, token + 1, tag) for token, tag in enumerate(tags)]
        # Lenient decoding reads every scheme alike; the scheme decides only what would count as illegal.
        return decode(tags, self._meanings, "bio")[0]


def _windows(tokens: list[list[int]], width: int) -> Iterator[Window]:
    """Cover a sentence, given as each token's pieces, so that every token has context on both sides."""
    margin = width // 8
    starts = [0, *accumulate(map(len, tokens))]
    pieces = list(chain.from_iterable(tokens))
    token = 0
    while token < len(tokens):
        left = max(starts[token] - margin, 0)
        right = left + width
        limit = right - margin if right < len(pieces) else len(pieces)
        positions = []
        while starts[token] < limit:
            positions.append(starts[token] - left)
            token += 1
        yield Window(pieces[left:right], positions)


def _batches(lengths: list[int], size: int) -> Iterator[list[int]]:
    """Indices of rows of like length, in groups that hold about `size` pieces once padded."""
    order = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    start = 0
    while start < len(order):
        end = start + max(size // lengths[order[start]], 1)
        yield order[start:end]
        start = end


def _fastest_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _load(name: str) -> tuple[Any, Any]:
    """The tokeniser and the model. Code that comes with a model is never run."""
    source = f"hf:{name}"
    try:
        import transformers
    except ImportError as error:
        advice = "this needs the transformers package; install it, or nerkit with its extra `hf`"
        raise NerkitError(advice, source) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = transformers.AutoModelForTokenClassification.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, add_prefix_space=True
        )
    except Exception as error:  # the hub, JSON, safetensors and torch each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        advice = f"cannot load this model ({cause}); give a model's name on Hugging Face, or its folder"
        raise NerkitError(advice, source) from error
    if report["missing_keys"]:
        advice = "this model is not trained to label tokens; choose a token-classification model"
        raise NerkitError(advice, source)
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise NerkitError("this model has no usable tokeniser; save one beside its weights", source)
    return tokenizer, model

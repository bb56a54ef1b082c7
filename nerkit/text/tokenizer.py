"""Raw text to sentences and tokens. A batch is cut as one string, so little Python runs per token."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import numpy as np

from nerkit.arrays import union
from nerkit.documents import Document, Entity, Sentence, sentences_of
from nerkit.text import layout, patterns
from nerkit.text.conventions import Conventions, are_spaced
from nerkit.text.cuts import CUTS
from nerkit.text.escapes import blanked, escaped_shape
from nerkit.text.shapes import Flags, atom_starts, edges_of
from nerkit.text.tokens import Tokens

BLANK_LINE = "\n\n"


@dataclass(frozen=True, slots=True)
class Tokenizer:
    unit: Literal["word", "character"] = "word"
    keep_hyphens: bool = False  # `Oslo-based` as one token
    keep_handles: bool = True  # `@dana` and `#oslo` as one token each
    split_clitics: bool = True  # `Dana 's`, `we 're`
    split_negation: bool = True  # `do n't`
    cuts: tuple[str, ...] = ()  # further places to split words at, from `CUTS`
    spaces: bool = False  # by character, the space between two words is a token too
    many_languages: bool = False  # `3. Mai`, and other languages' abbreviations, keep their dot

    def __post_init__(self) -> None:
        object.__setattr__(self, "cuts", tuple(self.cuts))  # JSON gives a list

    @classmethod
    def like(cls, sentences: Iterable[Sentence]) -> "Tokenizer":
        """The tokeniser that splits raw text most as these sentences were split."""
        conventions = Conventions(sentences)
        if conventions.are_characters():
            return cls("character", spaces=conventions.have_spaces())
        return cls(
            keep_hyphens=conventions.keep_hyphens(),
            keep_handles=not conventions.split_handles(),
            split_clitics=not conventions.keep_clitic("s"),
            split_negation=not conventions.keep_clitic("t"),
            cuts=conventions.cuts(),
        )

    @classmethod
    def fitting(cls, texts: Sequence[str], entities: Sequence[Sequence[Entity]]) -> "Tokenizer":
        """The plainest tokeniser that can find nearly all these entities of these texts."""
        conventions = Conventions(sentences_of(cls().split([text[:2000] for text in texts])))
        by_character = cls("character", spaces=are_spaced(texts))
        if conventions.are_characters():
            return by_character
        shapes = escaped_shape(blanked(BLANK_LINE.join(["", *texts, ""])))
        is_start, visible = cls().word_starts(shapes)
        origins = accumulate((len(text) + len(BLANK_LINE) for text in texts), initial=len(BLANK_LINE))
        edges = [
            origin + edge
            for origin, own in zip(origins, entities, strict=False)
            for each in own
            for edge in each[:2]
        ]
        inside = [edge for edge in edges if visible[edge] and not is_start[edge]]
        mended = {name: {edge for edge in inside if cut.match(shapes, edge)} for name, cut in CUTS.items()}
        in_words = [edge for edge in set(inside).difference(*mended.values()) if shapes[edge].isalpha()]
        # Reading by character costs about as much F1 as missing a tenth of the entities. A cut costs little.
        if len(in_words) > max(len(edges) / 20, 2):
            return by_character
        return cls(cuts=tuple(sorted(name for name in CUTS if len(mended[name]) > len(edges) / 400)))

    def split(self, texts: Sequence[str]) -> list[Document]:
        """A document for each text. Each character but white space, escaped or not, is in one token."""
        return self.tokens(texts).documents

    def tokens(self, texts: Sequence[str]) -> Tokens:
        """What `split` gives, as arrays."""
        joined = blanked(BLANK_LINE.join(["", *texts, ""]))
        shapes = escaped_shape(joined)
        is_start, visible = self.word_starts(shapes)
        sentence_ends = [
            match.end()
            for match in patterns.SENTENCE_END.finditer(shapes)
            if is_start[mark := match.start()] or not visible[mark] or match.lastgroup == "sure"
        ]
        sentence_ends += layout.breaks(joined, shapes)
        starts, ends = edges_of(visible if self.unit == "character" else is_start, visible)
        gap = len(BLANK_LINE)
        origins = np.array([*accumulate([len(text) + gap for text in texts], initial=gap)])
        bounds = starts.searchsorted(origins)
        edges = union(starts.searchsorted(sentence_ends), bounds)
        tokens = Tokens(texts, joined, origins[:-1], starts, ends, edges, edges.searchsorted(bounds))
        return tokens.with_spaces() if self.spaces else tokens

    def word_starts(self, shapes: str) -> tuple[Flags, Flags]:
        """Like `atom_starts`, for words."""
        is_start, visible = atom_starts(shapes)
        joins = patterns.joins(
            self.keep_hyphens, self.keep_handles, self.split_clitics, self.split_negation, self.many_languages
        )
        for match in joins.finditer(shapes):
            start, end = match.span()
            if match.lastgroup == "negation":
                is_start[start - 1] = True
            elif match.lastindex:
                start += 1
            is_start[start:end] = False
        for place in patterns.footnote_marks(shapes):
            is_start[place] = True
        for name in self.cuts:
            is_start[[match.start() for match in CUTS[name].finditer(shapes)]] = True
        return is_start, visible

"""All the rules of a run, and the spans that they find."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from nerkit.crf.found import NOTHING, Found
from nerkit.documents import Document, Span
from nerkit.formats.lines import source_name
from nerkit.rules.builtin import BUILT_IN, Finder, rule_set
from nerkit.rules.expressions import Expression
from nerkit.rules.files import read_rules
from nerkit.rules.phrases import PhraseCollector, Phrases
from nerkit.rules.search_text import Matches, SearchText
from nerkit.text.tokens import Tokens


@dataclass(slots=True)
class Rules:
    """Rules are numbered in the order given, and `labels` and `ids` go by those numbers."""

    labels: list[str] = field(default_factory=list)
    ids: list[str | None] = field(default_factory=list)
    phrases: list[Phrases] = field(default_factory=list)
    expressions: list[Expression] = field(default_factory=list)
    built_in: list[tuple[Finder, int]] = field(default_factory=list)  # each with its first rule

    @classmethod
    def load(cls, sources: Sequence[str | Path], encoding: str = "utf-8") -> "Rules":
        """Read rule files. The strings "numbers" and "contacts" name built-in rules, which come last."""
        rules = cls()
        collectors = {
            "phrase": PhraseCollector(ignore_case=False),
            "caseless": PhraseCollector(ignore_case=True),
        }
        for source in sources:
            if source in BUILT_IN:
                continue
            for line, (kind, pattern, label, identifier) in read_rules(source, encoding):
                number = len(rules.labels)
                if kind == "regex":
                    rules.expressions.append(Expression(pattern, number, source_name(source), line))
                else:
                    collectors[kind].add(pattern, number)
                rules.labels.append(sys.intern(label))
                rules.ids.append(identifier or None)
        rules.phrases = [collector.finish() for collector in collectors.values() if collector.rules]
        for name in BUILT_IN:
            if name in sources:
                labels, find = rule_set(name)
                rules.built_in.append((find, len(rules.labels)))
                rules.labels += labels
                rules.ids += [None] * len(labels)
        return rules

    def match(self, documents: Sequence[Document]) -> list[list[Span]]:
        """Each sentence's spans, in order. A token that a regular expression ends inside is taken whole."""
        searched = SearchText(documents)
        found = self._chosen(searched, self._expressed(searched))
        return found.by_sentence(np.diff(searched.first_tokens))

    def cut_and_match(self, tokens: Tokens) -> tuple[Tokens, Found]:
        """For raw text, whose tokens are cut where a regular expression ends inside one."""
        searched = SearchText(tokens)
        expressed = self._expressed(searched)
        if len(expressed.rules):
            cut, sizes = searched.cuts(expressed)
            if len(cut):
                tokens = tokens.cut(tokens.starts[cut] + sizes)
                searched = SearchText(tokens)  # the same text, so the matches hold
        return tokens, self._chosen(searched, expressed)

    def _expressed(self, searched: SearchText) -> Matches:
        found = Matches.joined(expression.find(searched) for expression in self.expressions)
        return searched.whole_words(found) if len(found.rules) else found

    def _chosen(self, searched: SearchText, expressed: Matches) -> Found:
        """Of matches that overlap the longest wins, then the leftmost."""
        listed, first_tokens = Matches.joined(self._listed(searched)), searched.first_tokens
        if not (len(listed.rules) or len(expressed.rules)):
            return NOTHING
        starts, ends, rules = Matches.joined([listed, expressed])
        firsts, stops = np.hstack([searched.tokens_of(listed), searched.tokens_around(expressed)])
        sentences = first_tokens.searchsorted(firsts, side="right") - 1
        # A match must start and end on the edges of tokens, in one sentence.
        (fitting,) = np.nonzero((firsts >= 0) & (stops > firsts) & (stops <= first_tokens[sentences + 1]))
        ranked = fitting[np.lexsort([rules[fitting], starts[fitting], (starts - ends)[fitting]])]
        winners = ranked[_first_come(firsts[ranked].tolist(), stops[ranked].tolist(), first_tokens[-1])]
        winners = winners[firsts[winners].argsort()]
        won = rules[winners].tolist()
        labels, ids = (np.array([each[rule] for rule in won], object) for each in (self.labels, self.ids))
        return Found(firsts[winners], stops[winners], labels, None, ids)

    def _listed(self, searched: SearchText) -> Iterator[Matches]:
        """The matches of phrases and of the built-in rules."""
        for phrases in self.phrases:
            yield from phrases.find(searched.text)
        for find, first_rule in self.built_in:
            yield Matches.of(find(searched.written, first_rule))


def _first_come(firsts: list[int], stops: list[int], length: int) -> list[int]:
    """The indices of the stretches that overlap none that was chosen before them."""
    taken = bytearray(length)
    chosen = []
    for index, (first, stop) in enumerate(zip(firsts, stops, strict=True)):
        if taken.find(1, first, stop) < 0:
            taken[first:stop] = b"\1" * (stop - first)
            chosen.append(index)
    return chosen

"""What can be wrong with data that reads without fault."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple
from unicodedata import normalize

from nerkit.documents import Corpus, Document, Sentence, Task, layers
from nerkit.errors import NerkitError, Problem
from nerkit.text.offsets import joined

NAMES_ALONE = (
    "each text here is just one entity, which teaches a model to tag everything; "
    "label whole sentences, or give the list to `nerkit tag --rules`"
)
RARE = 5  # a label with fewer examples is hardly learnt
LONG = 3000  # tokens; a longer sentence suggests that the breaks between sentences were lost
_LONGEST_PHRASE = 12  # longer entities hardly repeat
# Labels like `B-PER`, `I:PER` and `PER-B`.
_TAG_LIKE = re.compile(r"[BI][\W_](.+)"), re.compile(r"(.+)[\W_][BI]")

Phrase = tuple[str, ...]


class _Place(NamedTuple):
    source: str
    line: int


def common_task(corpora: Sequence[Corpus]) -> Task:
    """The task of files that are to be used together."""
    kinds = {"entities": "entities", "tokens": "a label for every token"}
    first = corpora[0]
    for corpus in corpora:
        if corpus.task != first.task:
            found = f"this file has {kinds[corpus.task]}, but {first.source} has {kinds[first.task]}"
            raise NerkitError(f"{found}; use them apart, or say which with --task", corpus.source)
    return first.task


def is_list_of_names(documents: Sequence[Document]) -> bool:
    """Whether nearly every text is one entity, with at most some punctuation around it."""

    def is_name(sentence: Sentence) -> bool:
        start, end = sentence.spans[0][:2] if sentence.spans else (0, 0)
        return bool(end) and not any(map(str.isalnum, sentence.tokens[:start] + sentence.tokens[end:]))

    names = [is_name(sentence) for _, sentence in _located(documents)]
    return sum(names) > 0.9 * len(names)


def check_data(
    train: Sequence[Document],
    dev: Sequence[Document] = (),
    test: Sequence[Document] = (),
    task: Task = "entities",
) -> list[Problem]:
    """Doubts about a corpus, the gravest kinds first."""
    everything = [*train, *dev, *test]
    counts, places = _labels(train)
    all_places = _labels(everything)[1]
    held_out = {"dev": dev, "test": test} if train else {}
    problems = list(_tags_as_labels(all_places)) if task == "entities" else []
    if is_list_of_names(train):
        problems.append(Problem("list of names", NAMES_ALONE, train[0].source))
    for name, documents in held_out.items():
        for label, place in _labels(documents)[1].items():
            if label not in counts:
                message = (
                    f"{label} is in the {name} data but not in the training data, so it cannot be learnt"
                )
                problems.append(Problem("unseen label", message, *place))
    problems += _similar_labels(all_places)
    problems += _idle_declarations(everything, all_places)
    for source, sentence in _located(everything):
        if len(sentence.tokens) > LONG:
            message = f"it has {len(sentence.tokens):,} tokens; are the breaks between sentences missing?"
            problems.append(Problem("very long sentence", message, source, sentence.line()))
    problems += _shared_sentences(train, held_out)
    for label, count in counts.items():
        if count < RARE:
            message = f"{label} has only {count} training example{'s' * (count > 1)}"
            problems.append(Problem("rare label", message, *places[label]))
    if task == "entities":
        problems += _inconsistencies(train or everything)
    return problems


def merged_by_io(documents: Sequence[Document]) -> Iterator[Problem]:
    """The entities that IO tags cannot tell from the one before."""
    for document in documents:
        for sentence in document.sentences:
            for before, span in chain.from_iterable(map(pairwise, layers(sentence.spans)[0])):
                if (before.end, before.label) == (span.start, span.label):
                    message = f"IO tags join this {span.label} to the one before; BIO keeps them apart"
                    yield Problem("merged entities", message, document.source, sentence.line(span.start))


def _located(documents: Sequence[Document]) -> Iterator[tuple[str, Sentence]]:
    return ((document.source, sentence) for document in documents for sentence in document.sentences)


def _labels(documents: Sequence[Document]) -> tuple[Counter[str], dict[str, _Place]]:
    """How often each label is used, and where first."""
    counts: Counter[str] = Counter()
    places = {}
    for source, sentence in _located(documents):
        for span in sentence.spans:
            if span.label not in counts:
                places[span.label] = _Place(source, sentence.line(span.start))
            counts[span.label] += 1
    return counts, places


def _tags_as_labels(places: dict[str, _Place]) -> Iterator[Problem]:
    """Such pairs come from tags in a spelling that is not read, and from spans that were given tags."""
    for pattern in _TAG_LIKE:
        firsts: dict[str, str] = {}
        for found in filter(None, map(pattern.fullmatch, places)):
            label, name = found[0], found[1]
            if (first := firsts.setdefault(name, label)) != label:
                advice = f"write the tags B-{name} and I-{name}, or in JSON one span labelled {name}"
                message = f"{first} and {label} are read as two labels; {advice}"
                yield Problem("tags as labels", message, *places[label])


def _similar_labels(places: dict[str, _Place]) -> Iterator[Problem]:
    spellings: dict[str, str] = {}
    for label, place in places.items():
        plain = normalize("NFKC", label).casefold()
        if (first := spellings.setdefault(plain, label)) != label:
            message = (
                f"{label} and {first} count as two labels; `preprocess --rename {label}={first}` joins them"
            )
            yield Problem("similar labels", message, *place)


def _idle_declarations(documents: Sequence[Document], used: Collection[str]) -> Iterator[Problem]:
    declared = {(document.source, document.annotates): None for document in documents if document.annotates}
    for source, labels in declared:
        for label in sorted(labels.difference(used)):
            message = f"`annotates` names {label}, which no entity has; is it misspelt?"
            yield Problem("unused label", message, source)


def _shared_sentences(
    train: Sequence[Document], held_out: dict[str, Sequence[Document]]
) -> Iterator[Problem]:
    if not any(held_out.values()):
        return
    seen = {tuple(sentence.tokens): (source, sentence) for source, sentence in _located(train)}
    for name, documents in held_out.items():
        for source, sentence in _located(documents):
            if twin := seen.get(tuple(sentence.tokens)):
                message = (
                    f"{_quoted(sentence.tokens)} is also in the training data, at {twin[0]}:{twin[1].line()}"
                )
                yield Problem(f"{name} sentence in train", message, source, sentence.line())


def _inconsistencies(documents: Sequence[Document]) -> Iterator[Problem]:
    """Phrases with several labels, or mostly labelled but sometimes not. The commonest come first."""
    uses: defaultdict[Phrase, defaultdict[str, list[_Place]]] = defaultdict(lambda: defaultdict(list))
    for source, sentence in _located(documents):
        labels = defaultdict(list)  # nested entities of one extent are one way of labelling it
        for start, end, label, _, _ in sentence.spans:
            if end - start <= _LONGEST_PHRASE:
                labels[start, end].append(label)
        for (start, end), names in labels.items():
            phrase = tuple(sentence.tokens[start:end])
            uses[phrase]["+".join(names)].append(_Place(source, sentence.line(start)))

    totals = {phrase: sum(map(len, ways.values())) for phrase, ways in uses.items()}
    for phrase, places in _unlabelled(documents, [phrase for phrase in uses if totals[phrase] > 1]).items():
        if len(places) < totals[phrase]:
            uses[phrase]["O"] = places
    disputed = [phrase for phrase, ways in uses.items() if len(ways) > 1]
    for phrase in sorted(disputed, key=lambda phrase: -totals[phrase]):
        ways = sorted(uses[phrase].items(), key=lambda way: -len(way[1]))
        tally = ", ".join(f"{label} {len(places)}" for label, places in ways)
        rarest, places = ways[-1]
        message = f"{_quoted(phrase)} is {rarest} here; in all, {tally}"
        yield Problem("inconsistent phrase", message, *places[0])


def _unlabelled(documents: Sequence[Document], phrases: list[Phrase]) -> dict[Phrase, list[_Place]]:
    """Where these phrases stand outside all entities, in documents that annotate every label."""
    wanted, lengths = set(phrases), defaultdict(set)
    for phrase in phrases:
        lengths[phrase[0]].add(len(phrase))
    found = defaultdict(list)
    for source, sentence in _located([document for document in documents if document.annotates is None]):
        tokens = sentence.tokens
        taken = {*sentence.unknown, *chain.from_iterable(range(*span[:2]) for span in sentence.spans)}
        for start in [start for start, token in enumerate(tokens) if token in lengths and start not in taken]:
            for end in (start + length for length in lengths[tokens[start]]):
                phrase = tuple(tokens[start:end])
                if end <= len(tokens) and phrase in wanted and taken.isdisjoint(range(start, end)):
                    found[phrase].append(_Place(source, sentence.line(start)))
    return found


def _quoted(tokens: Sequence[str]) -> str:
    text = joined(tokens[:60])
    return repr(text if len(text) <= 60 else text[:59] + "…")

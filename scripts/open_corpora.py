"""The open corpora of other languages: which parts are learnt from, and their labels as PER, ORG and LOC."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from distil import read

from nerkit.documents import Document, Sentence, Span, layers

LABEL_FOR = {
    name: label
    for label, names in {
        "PER": "PER PERSON Person person 人名 PS",
        "ORG": "ORG ORGANIZATION ORGANISATION Organization Org organization organization-company OG "
        "法人名 政治的組織名 その他の組織名",
        "LOC": "LOC LOCATION Location LocOrg PLACE GPE GPE_LOC GPE_ORG location location-city "
        "location-street 地名 LC",
    }.items()
    for name in names.split()
}
# Other corpora give some of these one of the three labels, and some none.
UNCLEAR = {"FAC", "FACILITY", "Facility", "施設名", "location-route", "location-stop"}


class Open(NamedTuple):
    language: str
    most_tokens: int = 200_000  # to learn from, so that no language outweighs the rest
    has_descriptors: bool = False  # its spans take in common nouns, as in "the city of Omsk"


OPEN = {
    "aqmar-ar": Open("ar"),
    "uner-da": Open("da"),
    "germeval2014-de": Open("de"),
    "mobie-de": Open("de", 30_000),
    "turku-fi": Open("fi", 130_000),
    "winer-fr": Open("fr", 260_000),
    "hiner-hi": Open("hi", 100_000),
    "uner-hr": Open("hr", 120_000),
    "nerkor-hu": Open("hu"),
    "idner-news-id": Open("id"),
    "nergrit-id": Open("id"),
    "norne-nb": Open("nb"),
    "multileg-pl": Open("pl", 50_000),
    "uner-pt": Open("pt"),
    "ronec-ro": Open("ro", has_descriptors=True),
    "factrueval-ru": Open("ru", has_descriptors=True),
    "wikiner-ru": Open("ru"),
    "uner-sk": Open("sk"),
    "uner-sr": Open("sr"),
    "uner-sv": Open("sv"),
    "gsd-ja": Open("ja", 400_000),
    "stockmark-ja": Open("ja", 400_000),
    "klue-ko": Open("ko", 400_000),
}


def parts(corpora: Path, name: str) -> dict[str, list[Document]]:
    """Train, dev and test. A part that the corpus lacks is every twentieth or tenth document of another."""
    found = {path.name.split(".")[0]: read(path) for path in (corpora / "languages" / name).iterdir()}
    train = found.pop("train", None) or found.pop("dev")
    for part, step in [("test", 10), ("dev", 20)]:
        if part not in found:
            found[part] = train[::step]
            del train[::step]
    return found | {"train": train}


def reconciled(documents: list[Document], has_descriptors: bool = False) -> Iterator[Document]:
    """With the three labels alone, on outermost spans. Where the conventions differ, tags are unknown."""

    def sentence_of(old: Sentence) -> Sentence:
        spans, unknown = [], []
        for start, end, label, *_ in next(iter(layers(old.spans)[0]), []):
            is_plain = [word.islower() for word in old.tokens[start:end]]
            if has_descriptors and label in LABEL_FOR and all(is_plain):
                continue
            is_mixed = is_plain[0] or (LABEL_FOR.get(label) == "PER" and any(is_plain))
            if label in UNCLEAR or (has_descriptors and label in LABEL_FOR and is_mixed):
                unknown += range(start, end)
            elif label in LABEL_FOR:
                spans.append(Span(start, end, LABEL_FOR[label]))
        return Sentence(old.tokens, spans, unknown=unknown)

    return (Document(list(map(sentence_of, document.sentences))) for document in documents)

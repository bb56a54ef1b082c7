"""The names that a document has shown so far: their other mentions, and one placeholder for each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nerkit.documents import Entity
from nerkit.rules import contacts
from nerkit.runtime.redaction.finding import is_person
from nerkit.runtime.redaction.words import TITLES, WORD, is_han, may_be_name, normal, words_of

Key = tuple[str, ...]  # a name's words

_LONGEST = 12  # words of a name whose mentions are looked for
_WITHIN_NAME = frozenset(" \xa0\r\n.-‐‑'’·_&")


@dataclass(eq=False)
class _Referent:
    """Whatever one placeholder stands for."""

    label: str
    parts: frozenset[Key] = frozenset()  # of a person's fullest name
    placeholder: str = ""


class Names:
    def __init__(self) -> None:
        self._referents: dict[Key, _Referent] = {}
        self._people: defaultdict[Key, list[_Referent]] = defaultdict(list)  # by each part of their names
        self._sought: dict[Key, str] = {}  # with its label
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)  # of what is sought, by its first word
        self._lower_case: set[Key] = set()  # the words that are names even in lower case
        self._counts = Counter[str]()

    def learn(self, entities: Iterable[Entity]) -> None:
        """People come first and the fullest names first, so that a short form can join its full one."""
        for entity in sorted(entities, key=_precedence):
            key = _key(entity)
            if entity.text.islower():
                self._lower_case.update(_parts(key) if is_person(entity.label) else [key])
            if key in self._referents:
                continue
            if is_person(entity.label):
                self._referents[key] = self._person(entity)
                self._referents.setdefault(("".join(key),), self._referents[key])  # as in a handle
            else:
                self._referents[key] = _Referent(entity.label)
            if entity.label not in contacts.LABELS:
                for words in [*_parts(key), ("".join(key),), key] if is_person(entity.label) else [key]:
                    self._seek(words, entity.label)

    def trust(self, entities: Iterable[Entity]) -> None:
        """These are more than suspected, so each word of the people among them is sought in any case."""
        for entity in entities:
            if is_person(entity.label):
                self._lower_case.update([*_parts(key := _key(entity)), ("".join(key),)])

    def mentions(self, text: str) -> Iterator[Entity]:
        """Where the text has a known name or a part of a person's, the longer at each place first."""
        found = [word.span() for word in WORD.finditer(text)]
        words = [normal(text[start:end]) for start, end in found]
        for first, word in enumerate(words):
            if word not in self._lengths and self._sought.get((word.removesuffix("s"),)) and len(word) > 4:
                words[first] = word = word[:-1]  # `danas`, with its apostrophe left out
                found[first] = found[first][0], found[first][1] - 1
            for length in sorted(self._lengths.get(word, ()), reverse=True):
                key = tuple(words[first : first + length])
                if len(key) == length and (label := self._sought.get(key)):
                    start, end = found[first][0], found[first + length - 1][1]
                    if self._is_mention(text[start:end], key, label):
                        yield Entity(start, end, label, text[start:end])

    def placeholder(self, entity: Entity) -> str:
        """For a name that has been learnt. Numbers count from 1 for each label, in the order of asking."""
        referent = self._referents[_key(entity)]
        if not referent.placeholder:
            self._counts[referent.label] += 1
            referent.placeholder = f"[{referent.label}_{self._counts[referent.label]}]"
        return referent.placeholder

    def _seek(self, words: Key, label: str) -> None:
        if len("".join(words)) > 1 and len(words) <= _LONGEST:
            self._sought.setdefault(words, label)
            self._lengths[words[0]].add(len(words))

    def _is_mention(self, written: str, key: Key, label: str) -> bool:
        """One word in lower case may be only a word: `will` for Will, or `apple` for Apple."""
        if len(key) > 1:
            between = WORD.sub("", written)
            return _WITHIN_NAME.issuperset(between if is_person(label) else between.replace(",", ""))
        return may_be_name(written) and (not written.islower() or key in self._lower_case)

    def _person(self, entity: Entity) -> _Referent:
        """The one known person whose name fits, or else a new one: a shared surname belongs to neither."""
        parts = _parts(_key(entity))
        fitting = self._fitting(parts)
        if not fitting:  # a stream may give a first name long before the full one
            fitting = {known for part in parts for known in self._people[part][:1] if known.parts < parts}
        if not fitting and entity.id:  # what it has grown by may be no part of the name
            fitting = self._fitting(_parts(_key(entity._replace(text=entity.id))))
        person = fitting.pop() if len(fitting) == 1 else _Referent(entity.label)
        if person.parts < parts:
            for part in parts - person.parts:
                self._people[part].append(person)
            person.parts = parts
        return person

    def _fitting(self, parts: frozenset[Key]) -> set[_Referent]:
        sharing = [self._people[part] for part in parts if not _is_initial(part)]
        return {known for known in min(sharing, key=len, default=[]) if _fits(parts, known.parts)}


def _precedence(entity: Entity) -> tuple[bool, int, bool]:
    return not is_person(entity.label), -len(_key(entity)), entity.id is not None


def _key(entity: Entity) -> Key:
    if entity.label in ("PHONE", "CARD", "IBAN"):
        return (entity.label, "".join(filter(str.isalnum, normal(entity.text))))
    if entity.label in contacts.LABELS:
        return (entity.label, entity.text.casefold())
    words = words_of(entity.text.removesuffix("'s").removesuffix("’s"))
    return tuple(word for word in words if word not in TITLES) or words or (entity.text,)


def _parts(key: Key) -> frozenset[Key]:
    """A name's words. A Chinese name is one word, and its last two characters are the given name."""
    if all(map(is_han, key)):
        return frozenset([key, key[-2:], key[:2]] if len(key) == 4 else [key, key[-2:]])
    return frozenset((word,) for word in key)


def _is_initial(part: Key) -> bool:
    return len("".join(part)) == 1


def _fits(short: frozenset[Key], full: frozenset[Key]) -> bool:
    """Whether each part of one name is in another, or is the initial of a part that is left."""
    initials = {(part[0][0],) for part in full - short}
    return short <= full | initials

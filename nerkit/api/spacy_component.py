"""nerkit as a component of a spaCy pipeline: `nlp.add_pipe("nerkit")`. spaCy finds it by an entry point."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from nerkit.documents import Entity
from nerkit.text.batch import grouped

if TYPE_CHECKING:
    from nerkit.runtime.tagger import Tagger


@Language.factory(  # type: ignore[untyped-decorator]
    "nerkit",
    default_config={"model": None, "rules": [], "min_score": 0.0},
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"],
)
def create(nlp: Language, name: str, model: str | None, rules: list[str], min_score: float) -> "Component":
    from nerkit.api.load import load  # every program that uses spaCy imports this file

    return Component(load(model, rules, min_score), name)


class Component:
    """It sets `doc.ents`, and puts all the entities, nested ones too, in `doc.spans` under its name."""

    def __init__(self, tagger: "Tagger", name: str) -> None:
        self.tagger, self.name = tagger, name

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self.tagger(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in grouped(docs, lambda doc: 0, batch_size):
            yield from map(self._annotated, batch, self.tagger.stream([doc.text for doc in batch]))

    def _annotated(self, doc: Doc, entities: list[Entity]) -> Doc:
        """An entity grows to spaCy's whole tokens. Those that an earlier component set are kept."""
        spans = [
            doc.char_span(start, end, label, alignment_mode="expand", span_id=identifier or "")
            for start, end, label, _, _, identifier in entities
        ]
        doc.spans[self.name] = spans
        doc.spans[self.name].attrs["scores"] = [entity.score for entity in entities]
        free = [span for span in doc.spans[self.name] if not any(token.ent_type for token in span)]
        doc.set_ents([*doc.ents, *filter_spans(free)])
        return doc

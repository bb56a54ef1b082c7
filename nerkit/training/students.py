"""Learning from raw text: a model labels it, a student learns from that under noise, and so on again."""

from collections.abc import Collection
from dataclasses import replace

from nerkit.documents import Document
from nerkit.models.bilstm.model import Model
from nerkit.models.bilstm.source import BiLSTM
from nerkit.models.source import find_spans
from nerkit.training.data import Data, Pool
from nerkit.training.dev import evaluated
from nerkit.training.encoder import Encoder
from nerkit.training.events import Scored
from nerkit.training.inheritance import Start
from nerkit.training.recipes import with_recipes
from nerkit.training.run import Run
from nerkit.training.teacher import lessons, with_subwords
from nerkit.training.teaching import labelled, marginals

_ROUNDS = 2
_BONUS = 0.5  # for each entity in the raw text, or else a student finds fewer than its source, round by round
_EPOCH_TOKENS, _LEAST_SHARE = 35_000, 0.25  # of the raw text, in an epoch


def student(
    run: Run,
    untrained: Model,
    trained: Model,
    data: Data,
    start: Start | None,
    chosen: Collection[str],
    raw: list[Document],
    teacher: Encoder | None,
) -> tuple[Model, Data]:
    """The last round's student, and its data. Each starts where `trained`, which saw no raw text, did."""
    taught = None
    for number in range(1, _ROUNDS + 1):
        source = BiLSTM((start.averaged_into(trained, data) if start else trained).calibrated(_BONUS, 1))
        dev = evaluated(source, data.dev) if data.dev else None
        if dev:
            run.tell(Scored("The first student" if number > 1 else "Without the raw text", dev))
        chances = marginals(source, raw, trained.tagset, run.tell)
        taught = taught or (lessons(run, teacher, trained, data, raw) if teacher else None)
        if teacher and taught and (share := taught.share_beside(dev.score if dev else None)):
            chances += share * (taught.chances - chances)
            if not (start or untrained.featurizer.vectors):
                untrained = with_subwords(untrained, teacher)
        elif teacher:
            run.tell("The teacher is far behind the fast model, so its labels are not used.")
        inner = find_spans(source, raw) if trained.layers > 1 else []
        pool = Pool.giving(labelled(raw, chances, trained.tagset, inner), _EPOCH_TOKENS)
        data = replace(data, taught=pool._replace(share=max(pool.share, _LEAST_SHARE)))
        run.tell(f"Learning from the raw text too: round {number} of {_ROUNDS}.")
        trained = run.stage(f"student-{number}", with_recipes(untrained, data, chosen, start), data, start)
    return trained, data

from dataclasses import asdict, replace
from pathlib import Path

import pytest

from nerkit.config import PRESETS, Settings
from nerkit.documents import Document, Sentence, Span
from nerkit.text.tokenizer import Tokenizer
from nerkit.training.data import Data
from nerkit.training.recipes import RECIPES, with_recipes
from nerkit.training.setup import new_model


def settings_for(tokens, **chosen):
    documents = [Document([Sentence(["a"] * 100, [Span(0, 10, "X")])])] * (tokens // 100)
    data = Data(documents, documents, "entities", Tokenizer())
    model = new_model(replace(data, train=documents[:1]), Settings(**chosen), [], [], "utf-8", print)
    return with_recipes(model, data, chosen).settings


@pytest.mark.parametrize("tokens", [2000, 30_000, 200_000, 2_000_000])
def test_any_size_of_corpus_gets_enough_steps_and_not_too_many(tokens):
    settings = settings_for(tokens)
    assert 1000 <= settings.epochs * tokens / settings.batch_tokens <= 20_000


def test_what_the_user_chose_stays_even_if_it_is_the_declared_default():
    assert settings_for(2000).epochs != Settings().epochs
    assert settings_for(2000, epochs=Settings().epochs).epochs == Settings().epochs


def test_the_papers_recipe_takes_on_no_default_that_it_lacks():
    settings = settings_for(2000, **PRESETS["paper"])
    assert not (settings.muon or settings.token_loss or settings.recase or settings.weight_dropout)


@pytest.mark.parametrize("tokens", [10_000, 32_000, 160_000, 800_000])
def test_a_little_more_data_changes_the_settings_little(tokens):
    before, after = (asdict(settings_for(size)) for size in (tokens - 100, tokens + 100))
    assert before == pytest.approx(after, rel=0.03)


def test_the_manual_gives_every_recipe():
    manual = (Path(__file__).parent.parent.parent / "docs/training.md").read_text("utf-8")
    for setting, value in (pair for recipe in RECIPES.values() for pair in recipe.items()):
        cells = " | ".join(map(str, value)) if isinstance(value, tuple) else None
        assert (f"`{setting}` | {cells} |" if cells else f"`{setting} = {str(value).lower()}`") in manual

"""What `nerkit info` prints."""

from collections.abc import Mapping
from typing import Any

from nerkit.models.catalogue import BUNDLED
from nerkit.views.highlight import visible

_SIZES = {"sentences": "labelled sentences", "unlabelled": "unlabelled sentences"}
_UNKNOWN = "not recorded"


def model_text(about: Mapping[str, Any]) -> str:
    """`about` is as `nerkit.info` gives it."""
    is_recorded = about["sentences"] is not None
    sizes = [f"{about[key]:,} {words}" for key, words in _SIZES.items() if about[key]]
    nesting = f"; entities nest {about['layers']} deep" * (about["layers"] > 1)
    language = BUNDLED[about["language"]].language if about["language"] else "that of its training data"
    measure = "accuracy" if about["task"] == "tokens" else "F1"
    rows = {
        "Labels": [", ".join(about["labels"]) + nesting],
        "Language": [f"{language}, read by the {about['unit']}"],
        "Trained on": [*about["files"], *sizes] or [_UNKNOWN],
        "Started from": [about["start"] or "scratch"] * is_recorded,
        "Teacher": [about["teacher"]],
        "Vectors": about["vectors"],
        "Dev score": ["none" if about["dev"] is None else f"{measure} {100 * about['dev']:.2f}"],
        "Size": [f"{about['bytes'] / 1e6:,.1f} MB"],
        "Licence": [_licence(about)],
        "Card": [about["card"]],
    }
    return "\n".join(
        f"{'' if number else name:14}{visible(str(value))}"
        for name, values in rows.items()
        for number, value in enumerate(filter(None, values))
    )


def _licence(about: Mapping[str, Any]) -> str:
    """The terms of the user's own data, and of others' models, are not nerkit's to know."""
    if about["licences"] is None:
        return _UNKNOWN
    others = [name for name in (about["start"], about["teacher"]) if name and name not in BUNDLED]
    if not about["licences"] and not others and not about["vectors"]:
        return "none inherited"
    unread = [f"see the terms of {name}" for name in others or about["vectors"] * (not about["licences"])]
    return "; ".join([*about["licences"], *unread])

"""Loading from the Hugging Face hub or a local folder. Code that comes with a model is never run."""

import re
from typing import Any

from torch import nn

from nerkit.errors import NerkitError

_UNNAMED = re.compile(r"LABEL_\d+")


def load_classifier(name: str) -> tuple[Any, Any]:
    """The tokeniser and the network of a model that is trained to label tokens."""
    tokenizer, network, untrained = _load(name)
    kinds = network.config.architectures or []
    if untrained or not all(kind.endswith(("ForTokenClassification", "ForNer")) for kind in kinds):
        advice = "this model is not trained to label tokens; choose a token-classification model"
        raise NerkitError(advice, f"hf:{name}")
    if all(map(_UNNAMED.fullmatch, network.config.id2label.values())):
        advice = "this model's tags have no names, only LABEL_0 and so on; name them in its id2label"
        raise NerkitError(advice, f"hf:{name}")
    return tokenizer, network


def load_encoder(name: str) -> tuple[Any, Any]:
    """The tokeniser and the network of a pretrained encoder, under a head that is yet to be trained."""
    # With this, transformers' pipeline gives a text's first word the pieces that it was trained with.
    tokenizer, network, untrained = _load(name, add_prefix_space=True)
    is_pretrained = not any(weights.startswith(f"{network.base_model_prefix}.") for weights in untrained)
    if not (is_pretrained and isinstance(getattr(network, "classifier", None), nn.Linear)):
        advice = "this is not an encoder that can be fine-tuned; try one such as FacebookAI/xlm-roberta-base"
        raise NerkitError(advice, f"hf:{name}")
    return tokenizer, network.float()


def _load(name: str, **splitting: bool) -> tuple[Any, Any, set[str]]:
    """The tokeniser, the network, and the weights that its files lack."""
    source = f"hf:{name}"
    try:
        import transformers
    except ImportError as error:
        advice = "this needs the transformers package; install it, or nerkit with its extra `hf`"
        raise NerkitError(advice, source) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network, report = transformers.AutoModelForTokenClassification.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False, **splitting)
    except Exception as error:  # the hub, JSON, safetensors and torch each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        advice = f"cannot load this model ({cause}); give a model's name on Hugging Face, or its folder"
        raise NerkitError(advice, source) from error
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise NerkitError("this model has no usable tokeniser; save one beside its weights", source)
    return tokenizer, network, set(report["missing_keys"])

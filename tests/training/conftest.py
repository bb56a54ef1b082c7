import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from nerkit.documents import sentences_of
from nerkit.formats.reading import read_corpus


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample):
    """Make an untrained encoder of some family, whose byte-level tokeniser splits most names."""
    transformers = pytest.importorskip("transformers", reason="the extra `hf` is not installed")
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel()
    texts = [" ".join(each.tokens) for each in sentences_of(read_corpus(sample / "en-dev.conll").documents)]
    special = {
        "special_tokens": ["<s>", "<pad>", "</s>"],
        "initial_alphabet": pre_tokenizers.ByteLevel.alphabet(),
    }
    backend.train_from_iterator(texts, trainers.BpeTrainer(vocab_size=600, show_progress=False, **special))
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))

    def make(family="roberta"):
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 2}
        ids = {
            f"{name}_token_id": n for name, n in {"bos": 0, "cls": 0, "pad": 1, "eos": 2, "sep": 2}.items()
        }
        config = transformers.AutoConfig.for_model(
            family, vocab_size=600, max_position_embeddings=66, **sizes, **ids
        )
        torch.manual_seed(0)
        transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(
            folder := tmp_path_factory.mktemp(family)
        )
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=backend, pad_token="<pad>", model_input_names=["input_ids", "attention_mask"]
        ).save_pretrained(folder)
        return f"hf:{folder}"

    return make

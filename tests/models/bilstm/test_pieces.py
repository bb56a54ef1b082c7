import json
import random
import zlib

import nerkit
from nerkit.models.bilstm.features.pieces import LibraryPieces, WordPieces, splitter_for
from nerkit.models.bilstm.features.vectors import SubwordVectors


def test_cased_wordpiece_gives_the_pieces_of_the_library():
    (vectors,) = (
        v for v in nerkit.load("en").source.model.featurizer.vectors if isinstance(v, SubwordVectors)
    )
    description, rng = zlib.decompress(vectors.tokenizer.tobytes()).decode(), random.Random(0)
    parts = [
        piece.removeprefix("##") for piece in json.loads(description)["model"]["vocab"] if piece[0] != "["
    ]
    words = ["".join(rng.choices(parts, k=rng.randrange(4)))[:48] for _ in range(3000)]
    blocks = [range(0x600), range(0x2000, 0x2700), range(0x3000, 0x3100), range(0xFE00, 0x10000)]
    words += [f"a{chr(code)}b" for block in [*blocks, range(0x1F600, 0x1F650)] for code in block]
    ours = splitter_for(description)
    assert isinstance(ours, WordPieces)
    for found, wanted in zip(ours(words), LibraryPieces(description)(words), strict=True):
        assert found.tolist() == wanted.tolist()

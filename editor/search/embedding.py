"""The embedding model, which only the `embeddings` extra can load."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from editor import environment

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Vector = NDArray[float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384


def is_wanted() -> bool:
    return environment.text("FLOWYARD_EMBEDDINGS").lower() not in ("off", "0", "false", "no") and _is_installed()


def cache_folder() -> Path:
    return Path(settings.DATA_DIR, "search-cache")


class Model:
    def __init__(self) -> None:
        """Downloads it, unless it is in the cache or the operator has named its folder."""
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from fastembed import TextEmbedding

        _register()
        self._model = TextEmbedding(
            MODEL,
            cache_dir=environment.text("FASTEMBED_CACHE_PATH") or str(cache_folder() / "model"),
            specific_model_path=environment.text("FLOWYARD_EMBEDDINGS_FOLDER") or None,
            # The other cores stay free for requests and runs.
            threads=1,
        )

    def embed(self, texts: Sequence[str]) -> list["Vector"]:
        """Each has length 1, so a dot product is a cosine."""
        return [vector.astype("float32") for vector in self._model.embed(texts)]


@cache
def _is_installed() -> bool:
    return find_spec("fastembed") is not None


@cache
def _register() -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), DIMENSIONS)

"""Where a run keeps its best model and its checkpoint, so that no failure loses work or harms a model."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
from safetensors import safe_open
from torch import Tensor

from nerkit.errors import NerkitError
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.model import Model
from nerkit.models.transformer import folder as hf_folder

CHECKPOINT = "checkpoint.safetensors"
_STAGES = ".stages"  # the results of the stages that are over


class Checkpoint(NamedTuple):
    state: dict[str, Tensor]
    history: list[dict[str, Any]]


class Store:
    """A run works in the output folder or, until it can replace a model there, in `OUTPUT.partial`."""

    def __init__(self, output: Path, resume: bool, for_transformer: bool = False) -> None:
        self.output = output
        beside = output.resolve().with_name(f"{output.resolve().name}.partial")
        is_taken = (hf_folder.is_own if for_transformer else folder.is_model)(output)
        if not (_is_free(output) or is_taken):
            is_other = folder.is_model(output) or hf_folder.is_model(output)
            found = "this is another kind of model" if is_other else "this exists and is not a model"
            raise NerkitError(f"{found}, so it stays as it is; choose another -o", output)
        parent = next(path for path in output.resolve().parents if path.exists())
        if not (parent.is_dir() and os.access(parent, os.W_OK)):
            raise NerkitError("a model cannot be written here; choose another -o", parent)
        unfinished = [path for path in (beside, output) if (path / CHECKPOINT).is_file()]
        self._resumes = resume and bool(unfinished)
        if resume and not unfinished and is_taken:
            raise NerkitError("there is no unfinished run to resume; to train further, use --from", output)
        self.working = unfinished[0] if self._resumes else beside if is_taken or for_transformer else output
        if self.working == beside and not (_is_free(beside) or beside in unfinished):
            raise NerkitError(
                "the run needs this place to work in; move it away, or choose another -o", beside
            )
        self._is_own = self._resumes
        self._run = self._stage = ""

    def open(self, run: str) -> None:
        """`run` tells one run's data and settings from another's."""
        self._run = run
        if self._resumes and self._metadata().get("identity") != run:
            found = "the unfinished run had other data or settings"
            raise NerkitError(f"{found}; give the same ones, or leave out --resume", self.working)

    def begin(self, stage: str) -> Path | None:
        """Begin a stage, or give the place of its result if it was over before the run was cut off."""
        self._stage = stage
        return self._result if self._resumes and self._result.exists() else None

    def end(self, save: Callable[[Path], object]) -> None:
        """`save` writes the stage's result to a path, all at once."""
        self._result.parent.mkdir(exist_ok=True)
        save(self._result)

    @property
    def _result(self) -> Path:
        return self.working / _STAGES / self._stage

    def keep(self, model: Model) -> None:
        self._claim()
        folder.save(model, self.working)

    def _claim(self) -> None:
        """A checkpoint there is an earlier run's, and must not outlive its model."""
        if not self._is_own:
            _clear(self.working)
            self._is_own = True

    def best(self) -> Model:
        return folder.load(self.working)

    def write(self, checkpoint: Checkpoint) -> None:
        metadata = {"history": json.dumps(checkpoint.history), "identity": self._run, "stage": self._stage}
        self._claim()
        self.working.mkdir(parents=True, exist_ok=True)
        folder.write_atomically(self.working / CHECKPOINT, safetensors.torch.save(checkpoint.state, metadata))

    def checkpoint(self) -> Checkpoint | None:
        """Where this stage was cut off, if it was."""
        if not self._resumes or (metadata := self._metadata())["stage"] != self._stage:
            return None
        with folder.damage_reported(self.working):
            state = safetensors.torch.load((self.working / CHECKPOINT).read_bytes())
            return Checkpoint(state, json.loads(metadata["history"]))

    def _metadata(self) -> dict[str, str]:
        with folder.damage_reported(self.working), safe_open(self.working / CHECKPOINT, "pt") as file:
            return file.metadata()

    def finish(self, model: Model) -> None:
        folder.save(model, self.output)
        _clear(self.output)
        if self.working != self.output:
            shutil.rmtree(self.working)

    def finish_transformer(self, save: Callable[[Path], object]) -> None:
        """Its files are moved in once all are written, and last the one that makes the folder a model."""
        save(staged := self.working / _STAGES / "finished")
        self.output.mkdir(exist_ok=True)
        for path in sorted(staged.iterdir(), key=lambda path: path.name == hf_folder.CONFIG):
            shutil.move(path, self.output / path.name)
        shutil.rmtree(self.working)


def _clear(model: Path) -> None:
    (model / CHECKPOINT).unlink(missing_ok=True)
    shutil.rmtree(model / _STAGES, ignore_errors=True)


def _is_free(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))

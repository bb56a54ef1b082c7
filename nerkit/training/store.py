"""Where a run keeps its best model and its checkpoint, so that no failure loses work or harms a model."""

import json
import os
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
from torch import Tensor

from nerkit.errors import NerkitError
from nerkit.models.bilstm import folder
from nerkit.models.bilstm.model import Model

CHECKPOINT = "checkpoint.safetensors"


class Checkpoint(NamedTuple):
    state: dict[str, Tensor]
    history: list[dict[str, Any]]
    run: str  # tells one run's data and settings from another's


class Store:
    """A run works in the output folder or, until it can replace a model there, in `OUTPUT.partial`."""

    def __init__(self, output: Path, resume: bool) -> None:
        self.output = output
        beside = output.resolve().with_name(f"{output.resolve().name}.partial")
        if not (_is_free(output) or folder.is_model(output)):
            raise NerkitError(
                "this exists and is not a model, so it stays as it is; choose another -o", output
            )
        parent = next(path for path in output.resolve().parents if path.exists())
        if not (parent.is_dir() and os.access(parent, os.W_OK)):
            raise NerkitError("a model cannot be written here; choose another -o", parent)
        unfinished = [path for path in (beside, output) if (path / CHECKPOINT).is_file()]
        self.resumes = resume and bool(unfinished)
        if resume and not unfinished and folder.is_model(output):
            raise NerkitError("there is no unfinished run to resume; to train further, use --from", output)
        self.working = unfinished[0] if self.resumes else beside if folder.is_model(output) else output
        if self.working == beside and not (_is_free(beside) or beside in unfinished):
            raise NerkitError(
                "the run needs this place to work in; move it away, or choose another -o", beside
            )
        self._is_own = self.resumes

    def keep(self, model: Model) -> None:
        if not self._is_own:  # a checkpoint there is an earlier run's, and must not outlive its model
            (self.working / CHECKPOINT).unlink(missing_ok=True)
            self._is_own = True
        folder.save(model, self.working)

    def best(self) -> Model:
        return folder.load(self.working)

    def write(self, checkpoint: Checkpoint) -> None:
        metadata = {"history": json.dumps(checkpoint.history), "run": checkpoint.run}
        folder.write_atomically(self.working / CHECKPOINT, safetensors.torch.save(checkpoint.state, metadata))

    def read(self, run: str) -> Checkpoint:
        with (
            folder.damage_reported(self.working),
            safetensors.safe_open(self.working / CHECKPOINT, "pt") as file,
        ):
            if file.metadata()["run"] != run:
                found = "the unfinished run had other data or settings"
                raise NerkitError(f"{found}; give the same ones, or leave out --resume", self.working)
            state = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            return Checkpoint(state, json.loads(file.metadata()["history"]), run)

    def finish(self, model: Model) -> None:
        folder.save(model, self.output)
        (self.output / CHECKPOINT).unlink(missing_ok=True)
        if self.working != self.output:
            shutil.rmtree(self.working)


def _is_free(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))

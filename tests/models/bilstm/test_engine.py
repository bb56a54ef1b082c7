import runpy
from unittest.mock import Mock

import onnxruntime

from nerkit.models.bilstm import engine


def test_telemetry_is_turned_off_even_if_onnx_runtime_was_imported_first(monkeypatch):
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", turn_off := Mock())
    runpy.run_path(engine.__file__)
    turn_off.assert_called_once()

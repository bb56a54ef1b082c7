"""The BiLSTM-CNN: its features, its network in torch, and the engine that runs it without torch."""

import os

# ONNX Runtime reads this on import. nerkit handles private text, and makes no connection unasked.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

"""Tagging, on ONNX Runtime and NumPy. Nothing here imports torch."""

import os

# ONNX Runtime reads this on import. nerkit handles private text, and makes no connection unasked.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

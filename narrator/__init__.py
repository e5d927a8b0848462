"""Hosts the table game Mafia, offline."""

import os

# Each of our processes passes here before it loads a library.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Else importing ONNX Runtime starts an uploader.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are small: more threads would only spin.

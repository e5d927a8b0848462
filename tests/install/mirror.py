"""A server on loopback that is laid out like huggingface.co, and can misbehave."""

import io
import threading
import zipfile
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

VOICE, MODEL = "en_US-ljspeech-medium", "vosk-model-small-en-us-0.15"
VOICE_PATH = f"/rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium/{VOICE}.onnx"
MODEL_PATH = f"/rhasspy/vosk-models/resolve/main/en/{MODEL}.zip"
MOONSHINE_PATH = "/onnx-community/moonshine-tiny-ONNX/resolve/a6da1241cd305dcd64eab1edbd615f2bb9aabb95"
ENCODER_PATH = "/openai/whisper-tiny/resolve/169d4a4341b33bc18d8881c4b69c2e104e1cc0af/model.safetensors"
WEIGHTS = Random(0).randbytes(1_000_000)


def model_zip(folder=MODEL, *extra):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{folder}/am/final.mdl".lstrip("/"), WEIGHTS)
        archive.writestr(f"{folder}/conf/mfcc.conf".lstrip("/"), "")
        for member in extra:
            archive.writestr(member, "x")
    return data.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        mirror.asked.append((self.path, self.headers["Range"]))
        if self.path not in mirror.files:
            return self.send_error(404)
        data = mirror.files[self.path]
        tag, start = f'"{zlib.crc32(data)}"', 0
        if mirror.ranges and self.headers["Range"] and self.headers.get("If-Range", tag) == tag:
            first, _, last = self.headers["Range"].removeprefix("bytes=").partition("-")
            start, data = int(first), memoryview(data)[: int(last) + 1 if last else None]
        if start >= len(data):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", len(data) - start)
        self.end_headers()
        self.wfile.write(data[start:][: mirror.cuts.pop(0) if mirror.cuts else None])

    def log_message(self, *arguments):
        pass


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.asked, self.ranges = {}, [], True
        self.cuts = []
        """For each coming answer, the bytes sent before the connection breaks."""
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

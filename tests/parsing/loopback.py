import io
import json
import tarfile
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def serve_folder(folder):
    """Serve a folder over HTTP on loopback, and give its URL."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def publish_model(channel, name, files):
    """Make a folder a conda channel with one spaCy model. Returns the package's path."""
    path = channel / "noarch" / f"spacy-model-{name}-3.8.0-0.tar.bz2"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:bz2", compresslevel=1) as archive:
        for file, content in files.items():
            member = tarfile.TarInfo(f"site-packages/{name}/{name}-3.8.0/{file}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    record = {
        "name": f"spacy-model-{name}", "version": "3.8.0", "build": "0", "build_number": 0,
        "subdir": "noarch", "sha256": sha256(path.read_bytes()).hexdigest(),
    }  # fmt: skip
    path.with_name("repodata.json").write_text(json.dumps({"packages": {path.name: record}}))
    return path

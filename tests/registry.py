"""A stand-in npm registry on loopback."""

import base64
import hashlib
import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


def tarball_of(folder):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.add(folder, "package")
    return data.getvalue()


class Registry(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, token=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.token, self.status, self.paths = token, None, []
        self.documents, self.tarballs = {}, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def npmrc(self):
        login = f"{self.url.removeprefix('http:')}:_authToken={self.token}\n" if self.token else ""
        return f"registry={self.url}\n{login}"

    def publish(self, folder, tag="latest"):
        manifest, data = json.loads((folder / "package.json").read_text()), tarball_of(folder)
        name, version = manifest["name"], manifest["version"]
        path = f"{name}/-/{version}.tgz"
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(data).digest()).decode()
        document = self.documents.setdefault(
            name, {"name": name, "versions": {}, "dist-tags": {}, "time": {}}
        )
        document["versions"][version] = {
            **manifest,
            "dist": {"tarball": self.url + path, "integrity": integrity},
        }
        document["dist-tags"][tag] = version
        document["time"][version] = "2020-01-01T00:00:00Z"
        self.tarballs[path] = data


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        registry, path = self.server, unquote(self.path[1:])
        registry.paths.append(path)
        found = (
            json.dumps(registry.documents[path]).encode()
            if path in registry.documents
            else registry.tarballs.get(path)
        )
        refused = registry.token and self.headers["authorization"] != f"Bearer {registry.token}"
        status = registry.status or (401 if refused else 200 if found else 404)
        body = found if status == 200 else b"{}"
        self.send_response(status)
        self.send_header("content-length", str(len(body)))
        self.send_header(
            "content-type", "application/json" if path in registry.documents else "application/gzip"
        )
        self.end_headers()
        self.wfile.write(body)

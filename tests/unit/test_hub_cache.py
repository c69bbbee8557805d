"""Checkpoints and model cards under a Hub id. The Hub is a cache on disk, or a loopback server."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.interpreter import cli

COMMIT = "1" * 40
BASE = "Qwen/Qwen3-8B"


@pytest.fixture(scope="module")
def pair(workshop):
    return workshop.keyed(workshop.target("qwen2"))


def cache(hub, repo, folder, card=None):
    """As vLLM leaves it: with only the files that it needs, and the client's list of them all."""
    root = hub / f"models--{repo.replace('/', '--')}"
    snapshot = shutil.copytree(folder, root / "snapshots" / COMMIT)
    if card:
        (snapshot / "README.md").write_text(card)
    names = [*(x.name for x in snapshot.iterdir()), "README.md", ".gitattributes"]
    tree = {"format_version": 1, "files": {x: {"size": 1, "blob_id": "2" * 40} for x in names}}
    for name, text in {"refs/main": COMMIT, f"trees/{COMMIT}.json": json.dumps(tree)}.items():
        (root / name).parent.mkdir()
        (root / name).write_text(text)


def check(hub, *words, **env):
    env = {"HF_HUB_CACHE": str(hub), "HF_HUB_OFFLINE": "1"} | env
    process = cli("check", *words, "--json", env=env)
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


def card_of(base):
    return f"---\nbase_model: {base}\n---\n"


def test_a_pair_is_found_offline_without_the_repositorys_other_files(pair, tmp_path):
    cache(tmp_path, "someone/target", pair.target)
    cache(tmp_path, "someone/head", pair.draft)
    report = check(tmp_path, "someone/target", "someone/head")
    assert (report["fits"], report["warnings"]) == (True, [])


def test_cards_are_followed_through_the_cache(pair, tmp_path):
    cache(tmp_path, "someone/last", pair.target, card_of("someone/first"))
    cache(tmp_path, "someone/first", pair.target, card_of(BASE))
    assert check(tmp_path, "someone/last")["tuned_from"] == [BASE]


def test_it_says_when_a_card_is_out_of_reach(pair, tmp_path):
    cache(tmp_path, "someone/last", pair.target)
    (warning,) = check(tmp_path, "someone/last")["warnings"]
    assert "The model card of someone/last cannot be read" in warning


class Hub(BaseHTTPRequestHandler):
    cards = {"someone/last": card_of("someone/first"), "someone/first": card_of(BASE)}  # noqa: RUF012

    def do_GET(self):
        card = self.cards.get(self.path[1:].partition("/resolve/")[0], "").encode()
        self.send_response(200 if card else 404)
        headers = {"ETag": card.hex()[-40:], "X-Repo-Commit": COMMIT, "Content-Length": len(card)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(card * (self.command == "GET"))

    do_HEAD = do_GET


def test_cards_that_the_cache_lacks_come_from_the_hub(pair, tmp_path):
    cache(tmp_path, "someone/last", pair.target)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        online = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_OFFLINE": "0"}
        try:
            report = check(tmp_path, "someone/last", **online)
        finally:
            server.shutdown()
    assert report["tuned_from"] == [BASE]

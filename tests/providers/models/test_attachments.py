import json
import subprocess
import sys
from base64 import b64encode

import pytest

from providers.models.attachments import MOST_BYTES, read_attachments
from tests.providers.helpers import failure
from tests.support.model_server import ModelServer

PICTURE = b"\x89PNG not much of a picture"
WORKFLOW = """
name: look
start: look
inputSchema: {type: object, properties: {scans: {type: array, items: {type: object}}}}
nodes:
  - {id: look, type: agent-request, input: What is this?, attachments: {expr: input.scans}}
  - {id: done, type: end, input: {expr: nodes.look.output.messages}}
connections:
  - {from: look, route: final, to: done}
"""


@pytest.mark.parametrize(
    ("content", "kind", "copies", "told"),
    [
        (None, "image/png", 1, "is not stored here"),
        (bytes(MOST_BYTES // 2 + 1), "image/png", 2, "pass 20 MiB"),
        (b"x", "image/png", 101, "at most 100"),
        ("é".encode("latin-1"), "text/csv", 1, "Save it as UTF-8"),
    ],
    ids=["missing", "large", "many", "not text"],
)
async def test_an_unfit_attachment_is_refused_whatever_size_it_claims(content, kind, copies, told):
    async def read_file(_):
        return content

    files = [{"fileId": "a", "name": "scan", "mediaType": kind, "size": 1}] * copies

    assert told in (await failure(read_attachments([{"role": "user", "attachments": files}], read_file))).message


def test_a_local_file_reaches_the_model_and_only_its_reference_stays_in_the_run(tmp_path):
    (tmp_path / "look.yaml").write_text(WORKFLOW)
    (tmp_path / "Scan.PNG").write_bytes(PICTURE)
    command = [sys.executable, "-m", "editor.cli", "run", "look.yaml", "--attach", "scans=Scan.PNG"]

    with ModelServer(["A picture"]) as server:
        environment = {"OPENAI_BASE_URL": server.url, "FLOWYARD_DATA": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    picture, question = server.requests[0]["messages"][0]["content"]
    assert picture["image_url"]["url"] == f"data:image/png;base64,{b64encode(PICTURE).decode()}"
    assert question["text"] == "What is this?"
    (reference,) = json.loads(done.stdout)["output"][0]["attachments"]
    assert (reference["name"], reference["size"], len(reference)) == ("Scan.PNG", len(PICTURE), 4)

"""With the real embedding model, which is downloaded once into the user's cache."""

import threading

import pytest
from platformdirs import user_cache_path

from editor.search import embedding, meaning
from editor.workflows.services import add_workflow
from tests.support.documents import document, edit, put

pytestmark = [pytest.mark.usefixtures("library"), pytest.mark.timeout(600)]


def finish_embedding():
    for thread in threading.enumerate():
        if thread.name == "embedder":
            thread.join()


def restart():
    finish_embedding()
    meaning._embedder.cache_clear()


@pytest.fixture(autouse=True)
def with_the_extra(monkeypatch, settings, tmp_path):
    monkeypatch.delenv("FLOWYARD_EMBEDDINGS")
    monkeypatch.setenv("FASTEMBED_CACHE_PATH", str(user_cache_path("flowyard-tests")))
    settings.DATA_DIR = tmp_path
    yield
    restart()


@pytest.fixture
def prepare(api):
    def prepare():
        api.get("/search?q=anything")
        finish_embedding()
        return api.get("/search?q=anything").json()["meaning"]

    return prepare


@pytest.fixture
def embedded(monkeypatch):
    """Every text that the model is given, with the name of the thread that waited for it."""
    texts, embed = [], embedding.Model.embed

    def noted(model, given):
        texts.extend((threading.current_thread().name, text) for text in given)
        return embed(model, given)

    monkeypatch.setattr(embedding.Model, "embed", noted)
    return texts


def test_it_finds_what_shares_no_word_with_the_query(api, found, prepare, outsider):
    assert prepare() == "ready"

    [hit] = api.get("/search?q=bug triage").json()["items"]

    assert (hit["title"], hit["match"]) == ("Reproduce and fix a reported defect", "meaning")
    assert found("newsletter")[0] == "digest"
    assert found("reimburse a purchase", "kind=tool")[0] == "shop/refund_order"
    assert found("refund")[:4] == ["refund", "shop/refund_order", "late-refunds", "returns"]
    assert found("zebra") == []
    assert outsider.get("/search?q=bug triage").json()["items"] == []

    edit(api, "digest", put("/title", "Schedule a meeting"), put("/description", ""))
    assert found("book an appointment")[0] == "digest"
    assert "digest" not in found("newsletter")
    api.delete("/workflows/defects")
    assert found("bug triage") == []


def test_no_request_waits_for_the_model_or_for_many_entries(api, workspace, embedded, prepare):
    first = api.get("/search?q=refund").json()
    assert (first["meaning"], first["total"]) == ("preparing", 4)
    assert prepare() == "ready"

    for number in range(20):
        add_workflow(workspace.pk, document(f"flow-{number}"))
    embedded.clear()
    assert api.get("/search?q=refund").json()["meaning"] == "preparing"
    finish_embedding()

    assert [text for thread, text in embedded if thread != "embedder"] == ["refund"]
    assert ("embedder", "flow 19") in embedded
    assert prepare() == "ready"


def test_a_restart_embeds_only_what_has_no_vector_in_a_sound_file(workspace, found, prepare, embedded):
    prepare()
    restart()
    (embedding.cache_folder() / f"{workspace.pk}-tools.npz").write_bytes(b"PK\x03\x04 cut short")
    embedded.clear()

    assert prepare() == "ready"

    texts = [text for _, text in embedded]
    assert "refund order" in texts
    assert "Weekly summary" not in texts
    assert found("bug triage") == ["defects"]


def test_words_are_still_matched_when_the_model_cannot_be_loaded(monkeypatch, tmp_path, found, prepare, caplog):
    monkeypatch.setenv("FLOWYARD_EMBEDDINGS_FOLDER", str(tmp_path))

    assert prepare() == "failed"
    assert found("parcel") == ["returns"]
    assert "the embedding model cannot be used" in caplog.text

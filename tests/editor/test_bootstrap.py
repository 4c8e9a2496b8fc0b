from editor.assets import EXAMPLES_DIR
from editor.connections.models import Toolset
from editor.server.bootstrap import prepare


def test_a_newcomer_finds_the_example_and_its_calendar(api, settings):
    prepare()

    draft = api.get("/workflows/schedule-meeting/draft").json()
    assert len(draft["pinned"]) == 2
    assert "calendar/create_event" in [tool["name"] for tool in api.get("/tools").json()["items"]]
    assert api.get("/workflows/schedule-meeting/draft").json()["problems"] == []
    stored = Toolset.objects.get().sealed
    assert stored["provider"]["cwd"] == str(settings.DATA_DIR / "examples")
    assert str(EXAMPLES_DIR.parent) not in str(stored)


def test_what_was_deleted_is_not_seeded_again(api):
    prepare()
    api.delete("/workflows/schedule-meeting")
    Toolset.objects.all().delete()

    assert prepare() is None

    assert api.get("/workflows").json()["items"] == []
    assert not Toolset.objects.exists()

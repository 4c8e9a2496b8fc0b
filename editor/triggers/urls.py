from django.urls import path

from editor.triggers.hosted import views
from editor.triggers.webhooks.views import receive_webhook

_HOSTED = {
    "": views.show_page,
    "/turns": views.send_turn,
    "/turns/<uuid:turn>": views.follow_turn,
    "/files": views.upload_file,
}

urlpatterns = [
    path("webhook/<key>", receive_webhook),
    *(path(f"{kind}/<key>{rest}", view, {"kind": kind}) for kind in ("form", "chat") for rest, view in _HOSTED.items()),
]

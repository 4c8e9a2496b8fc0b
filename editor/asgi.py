"""The ASGI application. Django must be set up before this is imported."""

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import path, re_path

from editor.inbox.consumers import InboxConsumer
from editor.mcp.endpoint import with_mcp
from editor.news.sockets import WatchingConsumer
from editor.runs.consumers import RunConsumer
from editor.server.token_requests import Handler
from editor.workflows.consumers import DraftConsumer

_sockets = [
    path("ws/runs/<uuid:run_id>", RunConsumer.as_asgi()),
    path("ws/inbox", InboxConsumer.as_asgi()),
    path("ws/drafts/<uuid:uid>", DraftConsumer.as_asgi()),
    re_path("", WatchingConsumer.as_asgi()),
]

application = ProtocolTypeRouter({"http": with_mcp(Handler()), "websocket": AuthMiddlewareStack(URLRouter(_sockets))})

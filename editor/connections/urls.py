from django.urls import path

from editor.admin.site import site
from editor.connections import signing_in

urlpatterns = [path(signing_in.CALLBACK.format(issuer_hash="<issuer_hash>"), site.admin_view(signing_in.callback))]

from django.urls import path

from editor import views
from editor.members.views import join

urlpatterns = [
    path("workspace", views.app),
    path("workspace/<part>", views.app),
    path("invitations/<secret>/", join),
]

from django.urls import path

from editor import views

urlpatterns = [
    path("workspace", views.app),
    path("workspace/<part>", views.app),
]

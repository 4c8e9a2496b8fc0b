from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.test import Client

from editor.accounts.first_admin import link_path
from editor.accounts.models import User
from editor.accounts.services import create_user
from tests.support.api import PASSWORD


def sign_up(client, link, username, password=PASSWORD):
    return client.post(link, {"username": username, "password1": password, "password2": password})


def test_the_link_signs_in_the_new_admin_as_operator_and_then_is_dead(client, db):
    link = link_path()

    assert sign_up(client, link, "first")["Location"] == "/"

    me = client.get("/api/v1/me").json()
    assert (me["username"], me["role"], me["isOperator"]) == ("first", "admin", True)
    assert sign_up(Client(), link, "second").status_code == 410
    assert link_path() is None


def test_opening_the_link_or_a_weak_password_uses_nothing_up(client, db):
    link = link_path()

    assert client.get(link).status_code == 200
    assert "password2" in sign_up(client, link, "first", "short").context["form"].errors

    assert link_path() == link
    assert sign_up(client, link, "first").status_code == 302


def test_a_guessed_link_makes_nobody(client, db):
    link_path()
    assert sign_up(client, "/accounts/first-admin/guess/", "first").status_code == 410
    assert not User.objects.exists()


def test_the_link_dies_when_an_admin_is_made_some_other_way(client, workspace):
    link = link_path()
    create_user(workspace, "from-the-shell", PASSWORD, "admin").delete()

    assert client.get(link).status_code == 410


def test_of_several_who_submit_at_once_one_becomes_admin(transactional_db):
    link, together = link_path(), Barrier(6)

    def submit(number):
        together.wait()
        try:
            return sign_up(Client(), link, f"racer-{number}").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(submit, range(6))) == [302] + [410] * 5
    assert User.objects.count() == 1

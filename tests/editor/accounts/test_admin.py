import pytest

from editor.accounts.authentication import actor_for_token
from editor.accounts.models import Membership, Token, User
from editor.admin.site import site
from tests.support.api import PASSWORD


def page_of(username):
    return f"/admin/accounts/user/{User.objects.get(username=username).pk}/change/"


def test_every_list_and_add_page_opens(operator):
    assert operator.get("/admin/", follow=True).status_code == 200
    for model in site._registry:
        path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        assert [operator.get(page).status_code for page in (path, f"{path}?q=a", f"{path}add/")] == [200] * 3


def test_only_admins_get_in(browser_of):
    assert browser_of("shipper", "deployer").get("/admin/accounts/user/", follow=True).status_code == 403


def test_a_user_is_added_with_a_role_and_can_sign_in(operator, client):
    form = {"username": "reviewer", "role": "approver", "new_password": PASSWORD, "is_active": "on"}
    assert operator.post("/admin/accounts/user/add/", form).status_code == 302

    operator.post(page_of("reviewer"), {"role": "editor", "is_active": "on"})

    assert client.login(username="reviewer", password=PASSWORD)
    assert client.get("/api/v1/me").json()["role"] == "editor"


def test_admins_cannot_take_away_their_own_access(operator):
    assert operator.post(page_of("operator"), {"role": "viewer", "new_password": "a new password"}).status_code == 302

    me = operator.get("/api/v1/me").json()
    assert (me["role"], me["isOperator"]) == ("admin", True)


def test_an_admin_cannot_become_the_operator(plain_admin):
    plain_admin.post(page_of("plain-admin"), {"role": "admin", "is_active": "on", "is_superuser": "on"})
    assert not User.objects.get(username="plain-admin").is_superuser

    assert plain_admin.get(page_of("operator")).status_code == 200
    assert plain_admin.post(page_of("operator"), {"role": "admin", "new_password": "taken over"}).status_code == 403

    theirs = Membership.objects.get(user__username="operator")
    assert plain_admin.post("/admin/accounts/token/add/", {"membership": theirs.pk}).context["errors"]


def test_a_new_token_is_shown_once(operator):
    form = {"membership": Membership.objects.get().pk, "label": "assistant", "is_agent": "on"}

    token = operator.post("/admin/accounts/token/add/", form).context["token"]

    assert actor_for_token(token).is_agent
    page = operator.get(f"/admin/accounts/token/{Token.objects.get(label='assistant').pk}/change/")
    assert token not in page.text


@pytest.mark.parametrize("model", [User, Token])
def test_another_workspace_is_out_of_sight(operator, outsider, model):
    path = f"/admin/accounts/{model._meta.model_name}/"

    assert "outsider" not in operator.get(path).text + operator.get(f"{path}add/").text
    assert operator.get(f"{path}{model.objects.latest('id').pk}/change/").status_code == 302

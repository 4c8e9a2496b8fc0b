import pytest
from playwright.sync_api import expect

from tests.browser.pages import axe_findings, press, sign_in
from tests.support.cluster import PASSWORD, Cluster
from tests.support.identity_provider import IdentityProvider
from tests.support.signing_in import NEW_PASSWORD, code_for


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def arrive_at(page, heading):
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    assert axe_findings(page) == []


def enter(page, button, **fields):
    for label, text in fields.items():
        page.get_by_label(label.replace("_", " ").capitalize(), exact=True).fill(text)
    press(page, button)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_person_sets_up_two_factors_and_recovers_a_forgotten_password(cluster, open_page, theme):
    cluster.api(user := f"careful-{theme}", "viewer")
    page = sign_in(open_page(cluster, color_scheme=theme), user)
    page.goto("/accounts/")
    follow(page, "Set up")
    arrive_at(page, "Confirm that it is you")
    enter(page, "Confirm", password=PASSWORD)
    arrive_at(page, "Set up two-factor sign-in")
    enter(page, "Turn on", authenticator_code=code_for(page.locator(".auth-secret").inner_text()))
    arrive_at(page, "Recovery codes")
    recovery_code = page.get_by_role("listitem").first.inner_text()
    follow(page, "Done")
    arrive_at(page, "Sign-in and security")

    page.goto(cluster.cli("user", "reset", user).stdout.strip())
    arrive_at(page, "Choose a new password")
    page.get_by_label("New password (again)").fill(NEW_PASSWORD)
    enter(page, "Set password", new_password=NEW_PASSWORD)
    follow(page, "Sign in")
    enter(page, "Sign in", username=user, password=NEW_PASSWORD)
    arrive_at(page, "Enter your code")
    enter(page, "Verify", code=recovery_code)
    expect(page.get_by_role("heading", name="Workflows", exact=True)).to_be_visible()


def test_an_invited_person_joins_and_comes_back_through_the_provider(open_page, expected_errors, tmp_path):
    with IdentityProvider() as provider, Cluster("embedded", tmp_path, provider.environment) as cluster:
        expected_errors.append(f"Fetched {provider.url}/authorization")
        page = open_page(cluster)
        page.goto(cluster.api().post("/invitations", json={"role": "viewer"}).json()["url"])
        follow(page, "Create an account")
        arrive_at(page, "Create your account")

        for _ in ("joining", "coming back"):
            press(page, "Continue with Example ID")
            expect(page.get_by_role("heading", name="Workflows", exact=True)).to_be_visible()
            assert page.request.get("/api/v1/me").json()["username"] == "ada"
            page.goto("/accounts/")
            page.context.clear_cookies()
            page.goto("/accounts/login/")

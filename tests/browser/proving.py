"""A payment review, whose limit decides who is asked."""

from pathlib import Path

from tests.browser.pages import draft_of
from tests.browser.releasing import redraft

EXAMPLES = Path(__file__).parents[2] / "examples"


def create_review(cluster, name):
    source = (EXAMPLES / "review-payment.yaml").read_text().replace("name: review-payment", f"name: {name}")
    cluster.api().post("/workflows", json={"source": source}).raise_for_status()


def change_nodes(cluster, name, **changes):
    nodes = draft_of(cluster, name)["document"]["nodes"]
    redraft(cluster, name, nodes=[node | changes.get(node["id"], {}) for node in nodes])


def limit(amount):
    return {"when": {"expr": f"input.amount < {amount}"}}


def pay(cluster, deployment, amount):
    given = {"input": {"payee": "Example Supplies", "amount": amount, "reason": "Paper"}}
    return cluster.api().post(f"/deployments/{deployment}/runs?wait=30", json=given).raise_for_status().json()

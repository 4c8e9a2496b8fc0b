"""Small playbooks."""

from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "fix-reported-defect.yaml"


def playbook(*steps, name="guide", **fields):
    return {"kind": "playbook", "name": name, "steps": list(steps), **fields}


def text(step_id, **fields):
    return {"id": step_id, "type": "text", "content": f"Do {step_id}.", **fields}


def code(step_id, content="make test", **fields):
    return {"id": step_id, "type": "code", "language": "bash", "content": content, **fields}


def conditional(step_id, **fields):
    return {"id": step_id, "type": "conditional", "condition": f"Is {step_id} so?", **fields}


def retrying(name="guide"):
    """Try until it works, then ship."""
    return playbook(code("try"), conditional("works", onFalse="try"), text("ship"), name=name)

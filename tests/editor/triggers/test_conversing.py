import pytest

from editor.triggers.hosted.conversing import replying_agents
from runtime.engine.plan import Plan
from runtime.language.loader import to_workflow
from tests.support.triggers import example, workflow

AGENT = {"id": "say", "type": "agent-request"}


def streamed(document):
    return replying_agents(Plan(to_workflow(document | {"name": "chat"})))


@pytest.mark.parametrize(("name", "agent"), [("chat-turn", "rewrite"), ("long-conversation", "reply")])
def test_only_the_agent_that_writes_the_reply_is_streamed(name, agent):
    assert streamed(example(name)) == {agent}


@pytest.mark.parametrize("check", [{"type": "approval"}, {"type": "code", "source": "def main(input): pass"}])
def test_a_reply_that_is_checked_first_is_not_streamed(check):
    assert streamed(workflow(AGENT, output="nodes['say'].output.reply")) == {"say"}
    assert streamed(workflow(AGENT, check | {"id": "check"}, output="nodes.say.output.reply")) == set()

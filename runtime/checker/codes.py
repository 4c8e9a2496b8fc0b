"""Every problem code, with the smallest workflow that shows it. The reference page is made from this."""

from dataclasses import dataclass
from textwrap import dedent

from runtime.checker.outline import Severity


@dataclass(frozen=True, slots=True)
class Code:
    meaning: str
    rest: str
    """The example, after its name and start."""
    severity: Severity = "error"

    @property
    def example(self) -> str:
        return "name: example\nstart: a" + dedent(self.rest)


CODES = {
    "syntax": Code(
        "The text is not YAML or JSON, repeats a key, or is past a limit. Nothing else is checked.",
        """
        start: b
        """,
    ),
    "newer-format": Code(
        "A later release of Flowyard wrote the document. Nothing else is checked.",
        """
        format: 2
        """,
    ),
    "unknown-field": Code(
        "A field that does not exist there.",
        """
        nodes: [{id: a, type: set, inptu: 1}]
        """,
    ),
    "invalid-field": Code(
        "A field is missing or has the wrong form. Python that does not parse is a warning.",
        """
        nodes: [{id: a, type: sleep, duration: soon}]
        """,
    ),
    "unknown-type": Code(
        "A node type that does not exist.",
        """
        nodes: [{id: a, type: aproval}]
        """,
    ),
    "duplicate-id": Code(
        "Two nodes, at any depth, or two tools have one id.",
        """
        nodes: [{id: a, type: set}, {id: a, type: end}]
        """,
    ),
    "unknown-node": Code(
        "`start`, a connection or an expression names a node that is not there.",
        """
        nodes: [{id: a, type: set}, {id: done, type: end}]
        connections: [{from: a, to: dome}]
        """,
    ),
    "unknown-route": Code(
        "A connection names a route that its node lacks, or names none where there are several.",
        """
        nodes: [{id: a, type: set}, {id: b, type: end}]
        connections: [{from: a, route: eror, to: b}]
        """,
    ),
    "unconnected-route": Code(
        "A node has several main routes, and one leads nowhere.",
        """
        nodes: [{id: a, type: approval}, {id: b, type: end}]
        connections: [{from: a, route: approved, to: b}]
        """,
    ),
    "unknown-outcome": Code(
        "An end of the workflow names an outcome that is not declared.",
        """
        outcomes: [refunded]
        nodes: [{id: a, type: end, outcome: refund}]
        """,
    ),
    "unknown-state-key": Code(
        "A write or an expression names a key that `stateSchema` lacks.",
        """
        stateSchema: {properties: {notes: {}}}
        nodes: [{id: a, type: set, write: {note: hello}}]
        """,
    ),
    "bad-expression": Code(
        "It does not parse, or names a variable, filter, test, time zone or pattern that cannot be used.",
        """
        nodes: [{id: a, type: set, input: {expr: input.items | lenght}}]
        """,
    ),
    "not-upstream": Code(
        "It reads a node with no path to the reader.",
        """
        nodes: [{id: a, type: set, input: {expr: nodes.b.output}}, {id: b, type: end}]
        connections: [{from: a, to: b}]
        """,
    ),
    "unknown-path": Code(
        "It reads or passes a key that a closed schema, or a value built in the workflow, lacks.",
        """
        nodes:
          - {id: a, type: set, input: {total: 5}}
          - {id: b, type: end, input: {expr: nodes.a.output.totl}}
        connections: [{from: a, to: b}]
        """,
    ),
    "type-mismatch": Code(
        "No value of this type suits the operator, filter, field or schema. `==` that is never true is a warning.",
        """
        inputSchema: {properties: {amount: {type: string}}}
        nodes: [{id: a, type: set, input: {expr: input.amount > 100}}]
        """,
    ),
    "state-conflict": Code(
        "Parallel branches, or a map's items, replace one state key. Where only some runs would, it is a warning.",
        """
        stateSchema: {properties: {best: {}}}
        nodes:
          - {id: a, type: set}
          - {id: b, type: set, write: {best: 1}}
          - {id: c, type: set, write: {best: 2}}
        connections: [{from: a, to: b}, {from: a, to: c}]
        """,
    ),
    "tool-not-permitted": Code(
        "A node names a tool that `permissions.tools` lacks.",
        """
        nodes: [{id: a, type: tool-call, input: {tool: shop/refund}}]
        """,
    ),
    "host-not-permitted": Code(
        "An `http` node's address, as far as it is known, is not on a host in `permissions.hosts`.",
        """
        nodes: [{id: a, type: http, input: {url: {template: "https://example.com/{{ input.id }}"}}}]
        """,
    ),
    "no-exit": Code(
        "A cycle with no way out, and no race or time-out that could end it.",
        """
        nodes: [{id: a, type: set}, {id: b, type: set}]
        connections: [{from: a, to: b}, {from: b, to: a}]
        """,
    ),
    "multiple-ends": Code(
        "Parallel branches are certain to reach two ends, or one end twice.",
        """
        nodes: [{id: a, type: set}, {id: b, type: end}, {id: c, type: end}]
        connections: [{from: a, to: b}, {from: a, to: c}]
        """,
    ),
    "unreachable": Code(
        "No path leads from the start to the node.",
        """
        nodes: [{id: a, type: set}, {id: b, type: set}]
        """,
        "warning",
    ),
    "maybe-undefined": Code(
        "An unguarded read of a node that some path skips, of a state key that may not be set yet, "
        "or of a key that is close to one that an open schema declares.",
        """
        nodes:
          - {id: a, type: condition, when: {expr: input.urgent}}
          - {id: b, type: set, input: 1}
          - {id: c, type: end, input: {expr: nodes.b.output}}
        connections: [{from: a, route: true, to: b}, {from: a, route: false, to: c}, {from: b, to: c}]
        """,
        "warning",
    ),
    "unguarded-write": Code(
        "Data from a model or a signal can reach a write with no person on the path. `nodes` holds the path.",
        """
        permissions: {hosts: [example.com]}
        nodes:
          - {id: a, type: agent-request, input: Write a post.}
          - {id: b, type: http, input: {method: POST, url: "https://example.com", body: {expr: nodes.a.output.reply}}}
        connections: [{from: a, to: b}]
        """,
        "warning",
    ),
}

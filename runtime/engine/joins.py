"""Which nodes a join must wait for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from runtime.nodes.graph import Graph

Edge = tuple[str, str]


def feeders_of(join: str, graph: Graph) -> frozenset[str]:
    """The nodes that can reach `join` without passing through it or restarting a cycle that contains it."""
    edges = [(connection.source, connection.to) for connection in graph.connections]
    forwards, backwards = _neighbours(edges), _neighbours((to, source) for source, to in edges)
    restarts = {
        (tail, head)
        for tail, head in _back_edges(graph.start, forwards)
        if head != join and join in _reach(tail, backwards, stop=head) and join in _reach(head, forwards)
    }
    same_pass = _neighbours((to, source) for source, to in edges if (source, to) not in restarts)
    return frozenset(_reach(join, same_pass) - {join})


def _neighbours(edges: Iterable[Edge]) -> Mapping[str, list[str]]:
    neighbours = defaultdict(list)
    for source, to in edges:
        neighbours[source].append(to)
    return neighbours


def _reach(origin: str, neighbours: Mapping[str, list[str]], stop: str | None = None) -> set[str]:
    found, frontier = {origin}, [origin]
    while frontier:
        if (node := frontier.pop()) != stop:
            frontier += (fresh := set(neighbours[node]) - found)
            found |= fresh
    return found


def _back_edges(start: str, forwards: Mapping[str, list[str]]) -> list[Edge]:
    """The edges that lead back to a node on the way from `start`: each restarts a cycle."""
    back, seen = [], {start}
    way = {start: iter(forwards[start])}
    while way:
        node = next(reversed(way))
        following = next(way[node], None)
        if following is None:
            del way[node]
        elif following in way:
            back.append((node, following))
        elif following not in seen:
            seen.add(following)
            way[following] = iter(forwards[following])
    return back

"""The geometry of METEOR's alignment and of scene graphs. Both are words in columns, joined by curves."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.text import Truncator

ROW = 30
WIDTH = 480


class Node(NamedTuple):
    x: int  # of its left side
    y: float  # of its middle
    width: int
    label: str
    style: str

    @property
    def middle(self) -> int:
        return self.x + self.width // 2

    @property
    def short_label(self) -> str:
        return Truncator(self.label).chars(self.width // 8)

    @property
    def top(self) -> float:
        return self.y - 12


@dataclass
class Drawing:
    nodes: list[Node] = field(default_factory=list)
    curves: list[tuple[str, str]] = field(default_factory=list)  # an SVG path, and its style

    @property
    def height(self) -> int:
        return int(max((node.y for node in self.nodes), default=0) + ROW / 2)

    def place(self, x: int, row: float, width: int, label: str, style: str) -> Node:
        self.nodes.append(Node(x, (row + 0.5) * ROW, width, label, style))
        return self.nodes[-1]

    def join(self, start: Node, end: Node, style: str) -> None:
        x1, x2 = start.x + start.width, end.x
        bend = (x1 + x2) / 2
        self.curves.append((f"M{x1} {start.y} C{bend} {start.y} {bend} {end.y} {x2} {end.y}", style))


def alignment(meteor: dict[str, Any]) -> Drawing:
    drawing, columns = Drawing(), {}
    for side, x in (("candidate", 1), ("reference", WIDTH - 151)):
        matched = {row for match in meteor["matches"] for row in range(*match[side])}
        columns[side] = [
            drawing.place(x, row, 150, word, "matched" if row in matched else "")
            for row, word in enumerate(meteor[f"{side}_words"])
        ]
    for match in meteor["matches"]:
        for ours in columns["candidate"][slice(*match["candidate"])]:
            for theirs in columns["reference"][slice(*match["reference"])]:
                drawing.join(ours, theirs, f"matched {match['stage']}")
    return drawing


def scene_graph(graph: dict[str, Any]) -> Drawing:
    """Each object, with its attributes on the left and its relations on the right.

    A relation's object is drawn again beside it, because curves back to the first drawing would tangle.
    """
    drawing, top = Drawing(), 0.0
    for position, thing in enumerate(graph["objects"]):
        relations = [relation for relation in graph["relations"] if relation["subject"] == position]
        rows = max(len(thing["attributes"]), len(relations), 1)
        middle = top + (rows - 1) / 2
        subject = drawing.place(123, middle, 106, thing["label"], f"object {_style(thing)}")
        for row, attribute in _centred(thing["attributes"], middle):
            drawing.join(drawing.place(1, row, 98, attribute["label"], _style(attribute)), subject, _style(attribute))
        for row, relation in _centred(relations, middle):
            style, target = _style(relation), graph["objects"][relation["object"]]
            node = drawing.place(257, row, 106, relation["label"], style)
            drawing.join(subject, node, style)
            drawing.join(node, drawing.place(377, row, 102, target["label"], f"object {style}"), style)
        top += rows + 0.25
    return drawing


def _centred(parts: list[dict[str, Any]], middle: float) -> list[tuple[float, dict[str, Any]]]:
    return [(middle + row - (len(parts) - 1) / 2, part) for row, part in enumerate(parts)]


def _style(part: dict[str, Any]) -> str:
    return "matched" if part["matched"] else ""

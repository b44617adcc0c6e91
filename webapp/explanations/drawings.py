"""The geometry of METEOR's alignment and of scene graphs. Both are words in columns, joined by curves."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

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
        x1, x2 = (start.x + start.width, end.x) if start.x < end.x else (start.x, end.x + end.width)
        bend = (x1 + x2) / 2
        self.curves.append((f"M{x1} {start.y} C{bend} {start.y} {bend} {end.y} {x2} {end.y}", style))


def alignment(meteor: dict[str, Any]) -> Drawing:
    drawing, columns = Drawing(), {}
    for side, x in (("candidate", 1), ("reference", WIDTH - 151)):
        stages = {row: match["stage"] for match in meteor["matches"] for row in range(*match[side])}
        columns[side] = [
            drawing.place(x, row, 150, word, "matched" if row in stages else "")
            for row, word in enumerate(meteor[f"{side}_words"])
        ]
    for match in meteor["matches"]:
        for ours in columns["candidate"][slice(*match["candidate"])]:
            for theirs in columns["reference"][slice(*match["reference"])]:
                drawing.join(ours, theirs, f"matched {match['stage']}")
    return drawing


def scene_graph(graph: dict[str, Any]) -> Drawing:
    """Attributes, objects and relations, from left to right. An arrow leads from a relation to its object."""
    drawing, objects, row = Drawing(), [], 0
    for thing in graph["objects"]:
        rows = max(len(thing["attributes"]), 1)
        objects.append(drawing.place(145, row + (rows - 1) / 2, 120, thing["label"], f"object {_style(thing)}"))
        for offset, attribute in enumerate(thing["attributes"]):
            node = drawing.place(1, row + offset, 110, attribute["label"], _style(attribute))
            drawing.join(node, objects[-1], _style(attribute))
        row += rows

    free = 0.0
    for relation in sorted(graph["relations"], key=lambda r: objects[r["subject"]].y + objects[r["object"]].y):
        subject, target = objects[relation["subject"]], objects[relation["object"]]
        wanted = (subject.y + target.y) / 2 / ROW - 0.5
        place = max(free, wanted if len(graph["relations"]) < row else 0)
        node, free = drawing.place(WIDTH - 121, place, 120, relation["label"], _style(relation)), place + 1
        drawing.join(subject, node, _style(relation))
        drawing.join(node, target, f"arrow {_style(relation)}")
    return drawing


def _style(part: dict[str, Any]) -> str:
    return "matched" if part["matched"] else ""

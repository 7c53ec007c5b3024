"""Reads a report as a browser's parser does. `Page(path)` fails if it could load or run anything."""

import re
from pathlib import Path

import html5lib

ELEMENTS = "html|head|meta|title|style|body|h[12]|p|code|div|table|tbody|t[rhd]|label|input|i|small"
SHAPES = "svg|g|path|text|circle|rect"


def tag(element):
    return element.tag.rpartition("}")[2]


def text(element):
    return "".join(element.itertext()).replace("\xa0", " ").strip()


class Page:
    def __init__(self, path):
        self.root = html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(Path(path).read_bytes())
        assert all(re.fullmatch(f"{ELEMENTS}|{SHAPES}", tag(element)) for element in self.root.iter())
        assert not [name for element in self.root.iter() for name in element.attrib if re.match("on|src|href", name)]
        assert not re.search(r"url\(|@import", self.root.find(".//style").text)

    def rows(self, table):
        return [[text(cell) for cell in row] for row in self.root.findall(f".//table[@id='{table}']//tr")[1:]]

    def plots(self):
        return [element for element in self.root.iter() if element.get("class") == "plot"]

    def circles(self, plot):
        """By name: the class that colours it, its place, and the rest of its text."""
        groups = (group for group in self.plots()[plot] if tag(group) == "g")
        return {
            text(mark).split("\n")[0]: (g.get("class"), float(mark.get("cx")), float(mark.get("cy")), text(mark))
            for g in groups
            for mark in g
            if tag(mark) == "circle"
        }

    def ticks(self, plot):
        return {text(label): (label.get("x"), label.get("y")) for label in self.plots()[plot] if tag(label) == "text"}

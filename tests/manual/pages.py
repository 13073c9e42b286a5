"""The manual's pages, and the fenced blocks in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RECIPES = ROOT / "docs" / "recipes.md"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


@dataclass(frozen=True)
class Block:
    line: int
    text: str


def blocks_of(page, language):
    text = page.read_text("utf-8")
    return [Block(text.count("\n", 0, found.start(2)) + 1, found[2])
            for found in FENCED.finditer(text) if found[1] == language]


def prose_of(page):
    return FENCED.sub("", page.read_text("utf-8"))

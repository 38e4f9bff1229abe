"""Reads the README and the pages under docs/."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = {file.stem: file for file in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
FENCE = re.compile(r"^```(\w*) ?(.*)\n((?s:.*?))^```$", re.MULTILINE)


class Block(NamedTuple):
    language: str
    file: str  # the name after the language, if the example is a file for the reader to write
    text: str


def page(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name):
    return [Block(*found) for found in FENCE.findall(page(name))]


def prose(name):
    return FENCE.sub("", page(name))


def sections(name):
    """The prose under the title and under each second-level heading."""
    return dict(part.lstrip("# ").partition("\n")[::2] for part in prose(name).split("\n## "))


def first_column(text):
    """What stands in backticks in the first cells of the tables."""
    return [name for cell in re.findall(r"^\| (`.*?) \|", text, re.MULTILINE) for name in re.findall(r"`(.*?)`", cell)]

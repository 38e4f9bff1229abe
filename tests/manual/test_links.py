"""Links lead somewhere, and no page or picture is left out."""

import re

import pytest
from support.pages import PAGES, ROOT, prose


def links(name):
    """Each link within the project, as a file and an anchor."""
    for target in re.findall(r"\]\((?!https?:)(.*?)\)", re.sub(r"`.*?`", "", prose(name))):
        path, _, anchor = target.partition("#")
        yield (PAGES[name].parent / path).resolve() if path else PAGES[name], anchor


def anchors(name):
    headings = re.findall(r"^#+ (.*)", prose(name), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_links_resolve(name):
    for file, anchor in links(name):
        assert file.exists()
        assert not anchor or anchor in anchors(file.stem), file.name


@pytest.mark.parametrize("name", PAGES)
def test_the_files_that_a_page_mentions_exist(name):
    for path in re.findall(r"`(?:[\w -]+ )?((?:app|sim|shaders|scenes|tests|benchmarks|docs)/[\w./-]*)", prose(name)):
        assert (ROOT / path).exists()


def test_every_picture_is_shown():
    assert {*(ROOT / "docs" / "images").iterdir()} <= {file for name in PAGES for file, _ in links(name)}


def test_the_readme_lists_every_page():
    assert {*PAGES.values()} - {file for file, _ in links("README")} <= {PAGES["README"]}

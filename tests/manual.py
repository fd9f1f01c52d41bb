"""Reads the manual's Markdown, in a checkout or in a package."""
import re

FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def pages(root):
    return [root / "README.md", *sorted(root.glob("docs/*.md"))]


def prose(page):
    return FENCED.sub("", page.read_text())


def links(page):
    """Each relative link, as the path that it leads to and the anchor, which may be empty."""
    for target in re.findall(r"\]\(([^:)]+)\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield page.parent / name if name else page, anchor


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


def broken_links(page):
    return [f"{page.name}: {path}#{anchor}" for path, anchor in links(page)
            if not path.exists() or anchor and anchor not in anchors(path)]

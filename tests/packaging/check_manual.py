"""check_manual.py ROOT: each link of the pages in ROOT leads to a file and a heading there, and
each file of the source tree that they name is there too. ROOT is that tree, or an installed manual.
"""

import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FOR_A_CHECKOUT = {"architecture.md", "contributing.md"}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def linked(page):
    for link in re.findall(r"\]\((?!https://)([^)]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        yield link, (page.parent / file).resolve() if file else page, anchor


def named(page):
    for path, folder in re.findall(r"`(([a-z]+)/[\w./-]*)`", prose(page)):
        if folder != "build" and "NAME" not in path and (SOURCE / folder).is_dir():
            yield path


def faults(root):
    pages = [root / "README.md", root / "CHANGELOG.md", *sorted(root.glob("docs/**/*.md"))]
    for page in pages:
        for link, target, anchor in linked(page):
            if root not in target.parents or not target.exists():
                yield f"{page}: there is no {link}"
            elif anchor and anchor not in anchors(target):
                yield f"{page}: there is no heading for {link}"
        if root == SOURCE or page.name not in FOR_A_CHECKOUT:
            yield from (f"{page}: there is no {path}" for path in named(page)
                        if not (root / path).exists())
    listed = {target for index in (pages[0], root / "docs/README.md")
              for _, target, _ in linked(index)}
    yield from (f"{page}: no index lists it" for page in pages[1:] if page not in listed)


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or None)

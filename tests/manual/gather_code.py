"""gather_code.py OUTPUT: writes the manual's C++ into one file, for the build to compile.

A block that is quoted from an example is compiled there. Any other becomes the body of a function
that is given a terrain named `land`.
"""

import re
import sys
from pathlib import Path

from pages import PAGES, ROOT, blocks_of

HEADERS = ["array", "cstdio", "vector", "terrain/terrain.hpp"]


def squeezed(code):
    return " ".join(code.split())


def main():
    examples = squeezed("".join(path.read_text("utf-8")
                                for path in (ROOT / "examples").glob("*/*.cpp")))
    parts = [f"#include <{header}>\n" for header in HEADERS]
    for page in PAGES:
        for block in blocks_of(page, "cpp"):
            if squeezed(block.text) not in examples:
                body = re.sub(r"^#include <terrain/terrain.hpp>$", "", block.text, flags=re.M)
                parts.append(f"void block_{len(parts)}(terrain::Terrain& land) {{\n"
                             f'#line {block.line} "{page.as_posix()}"\n{body}}}\n')
    Path(sys.argv[1]).write_text("".join(parts), "utf-8")


if __name__ == "__main__":
    main()

"""gather_code.py OUTPUT: writes the manual's C++ into one program, for the build to compile.

A block that is quoted from an example is compiled there. Any other becomes the body of a function
that is given a terrain named `land`. The program runs the recipes, each on a fresh island.
"""

import re
import sys
from pathlib import Path

from pages import PAGES, RECIPES, ROOT, blocks_of

HEADERS = ["algorithm", "array", "cassert", "cmath", "cstdio", "vector", "terrain/terrain.hpp"]
MAIN = """int main() {
  for (const auto recipe : {%s}) {
    auto land = terrain::load("island.png", {.height_range = terrain::Interval{0, 120}});
    assert(land);
    recipe(*land);
    std::puts("passed");
  }
}
"""


def squeezed(code):
    return " ".join(code.split())


def main():
    examples = squeezed("".join(path.read_text("utf-8")
                                for path in (ROOT / "examples").glob("*/*.cpp")))
    parts = ["#undef NDEBUG\n", *(f"#include <{header}>\n" for header in HEADERS)]
    recipes = []
    for page in PAGES:
        for block in blocks_of(page, "cpp"):
            if squeezed(block.text) not in examples:
                name = f"block_{len(parts)}"
                body = re.sub(r"^#include <terrain/terrain.hpp>$", "", block.text, flags=re.M)
                parts.append(f"void {name}(terrain::Terrain& land) {{\n"
                             f'#line {block.line} "{page.as_posix()}"\n{body}}}\n')
                if page == RECIPES:
                    recipes.append(name)
    Path(sys.argv[1]).write_text("".join(parts) + MAIN % ", ".join(recipes), "utf-8")


if __name__ == "__main__":
    main()

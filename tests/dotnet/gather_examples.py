"""gather_examples.py OUTPUT: makes a test of each C# block of the manual.

A block that does not load a map of its own is given the island as `map`.
"""

import re
import sys
from pathlib import Path

from pages import PAGES, blocks_of

ISLAND = ('using var map = TerrainMap.Load("heightmap_data/island.png", '
          "new LoadOptions { HeightRange = (0, 120), Up = UpAxis.Y });\n")
USINGS = re.compile(r"^using [\w.]+;$", re.M)


def main():
    tests = [f"  public static void TheBlockOf_{page.stem}_AtLine{block.line}Runs() {{\n"
             f'{"" if " map = " in block.text else ISLAND}'
             f'#line {block.line} "{page.as_posix()}"\n{USINGS.sub("", block.text)}  }}\n'
             for page in PAGES for block in blocks_of(page, "csharp")]
    if not tests:
        sys.exit("the manual has no C#")
    Path(sys.argv[1]).write_text("using System;\nusing System.Numerics;\nusing TerrainQuery;\n"
                                 f"static class ManualTests {{\n{''.join(tests)}}}\n", "utf-8")


if __name__ == "__main__":
    main()

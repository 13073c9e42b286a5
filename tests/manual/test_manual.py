"""Follows the manual: runs its commands and its recipes, and follows its links."""

import math
import os
import re
import runpy
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from pages import PAGES, RECIPES, ROOT, blocks_of, prose_of

TOOL = Path(os.environ["TERRAIN_TOOL"])
USES_TOOL = re.compile(r"(^|\| *)terrain ", re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def write_made_up_alps(folder):
    """An SRTM tile with a plain at Interlaken's height, and a cone where the Jungfrau stands."""
    def height(column, row):
        from_summit = math.hypot(7 + column / 1200 - 7.9626, 47 - row / 1200 - 46.5368)
        return max(568, round(4158 - 50_000 * from_summit))

    with open(folder / "N46E007.hgt", "wb") as tile:
        for row in range(1201):
            tile.write(struct.pack(">1201h", *(height(column, row) for column in range(1201))))


class Manual(unittest.TestCase):
    def new_folder(self):
        """Pages work in the checkout or in heightmap_data/, and build on their earlier blocks."""
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        for copy in (folder, folder / "heightmap_data"):
            shutil.copytree(ROOT / "heightmap_data", copy, dirs_exist_ok=True)
        return folder

    def output_of(self, command, folder):
        environment = {**os.environ, "PATH": f"{TOOL.parent}{os.pathsep}{os.environ['PATH']}"}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True,
                             stdin=subprocess.DEVNULL)
        self.assertEqual(run.returncode, 0, run.stderr.decode())
        return run.stdout

    def run_commands(self, page, folder):
        """Returns what each block printed."""
        printed = []
        for block in blocks_of(page, "sh"):
            if USES_TOOL.search(block.text):
                with self.subTest(f"{page.name}:{block.line}"):
                    printed.append(self.output_of(["bash", "-euo", "pipefail", "-c", block.text],
                                                  folder))
        return printed

    def test_every_command_of_the_tool_succeeds(self):
        ran = sum(len(self.run_commands(page, self.new_folder()))
                  for page in PAGES if page != RECIPES)
        self.assertGreater(ran, 10)

    def test_every_recipe_gives_the_result_that_it_states(self):
        folder = self.new_folder()
        write_made_up_alps(folder)
        printed = b"".join(self.run_commands(RECIPES, folder)).decode()
        self.assertIn("Interlaken,46.6863,7.8632,568.0,0.0", printed)
        self.assertRegex(printed, r"Jungfrau,46.5368,7.9626,41\d\d\.")
        passed = self.output_of([os.environ["MANUAL_CODE"]], folder).count(b"passed")
        self.assertEqual(passed, len(blocks_of(RECIPES, "cpp")))

    def test_every_script_that_it_names_can_be_run(self):
        named = {script for page in PAGES
                 for script in re.findall(r"\bscripts/[a-z-]+(?![\w.-])", page.read_text("utf-8"))}
        self.assertIn("scripts/try", named)
        for script in named:
            self.assertTrue(os.access(ROOT / script, os.X_OK), script)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_chart_shows_the_figures_of_its_table(self):
        script = runpy.run_path(str(ROOT / "bench" / "draw_chart.py"))
        self.assertEqual(script["CHART"].read_text("utf-8"), script["chart"](),
                         "run bench/draw_chart.py")

    def test_the_readme_lists_every_page(self):
        readme = prose_of(PAGES[0])
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", readme)

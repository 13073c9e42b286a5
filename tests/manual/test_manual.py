"""Follows the manual: runs its commands, and its links."""

import os
import re
import runpy
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from pages import PAGES, ROOT, blocks_of, prose_of

TOOL = Path(os.environ["TERRAIN_TOOL"])
USES_TOOL = re.compile(r"(^|\| *)terrain ", re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_every_command_of_the_tool_succeeds(self):
        environment = {**os.environ, "PATH": f"{TOOL.parent}{os.pathsep}{os.environ['PATH']}"}
        ran = 0
        for page in PAGES:
            # Pages work in the checkout or in heightmap_data/, and build on their earlier blocks.
            with tempfile.TemporaryDirectory() as folder:
                for copy in (folder, Path(folder) / "heightmap_data"):
                    shutil.copytree(ROOT / "heightmap_data", copy, dirs_exist_ok=True)
                for block in blocks_of(page, "sh"):
                    if not USES_TOOL.search(block.text):
                        continue
                    with self.subTest(f"{page.name}:{block.line}"):
                        run = subprocess.run(["bash", "-euo", "pipefail", "-c", block.text],
                                             cwd=folder, env=environment, capture_output=True,
                                             stdin=subprocess.DEVNULL)
                        self.assertEqual(run.returncode, 0, run.stderr.decode())
                    ran += 1
        self.assertGreater(ran, 10)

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

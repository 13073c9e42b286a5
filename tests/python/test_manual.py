"""The manual's Python runs, and the package documents itself."""

import importlib.metadata
import inspect
import re
import runpy
import shutil
import sys
from pathlib import Path

import terrain


def test_the_examples_of_the_manual_run_in_their_order(checkout, tmp_path, monkeypatch):
    shutil.copy(checkout / "heightmap_data" / "island.png", tmp_path)
    monkeypatch.chdir(tmp_path)
    page = checkout / "docs" / "python.md"
    text = page.read_text("utf-8")
    blocks = list(re.finditer(r"^```python\n(.*?)^```$", text, re.M | re.S))
    assert len(blocks) > 5
    names = {}
    for block in blocks:
        lines_before = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(lines_before + block[1], page, "exec"), names)


def test_the_survey_runs(checkout, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["survey.py", str(checkout / "heightmap_data" / "island.png")])
    runpy.run_path(str(checkout / "examples" / "python" / "survey.py"))
    assert re.search(r"[3-7]\d% of the map is land.*\n[1-9]\d% of the land sees",
                     capsys.readouterr().out)


def test_the_package_is_installed_with_its_types(checkout):
    folder = Path(terrain.__file__).parent
    assert not folder.is_relative_to(checkout)
    assert (folder / "py.typed").exists() and (folder / "_core.pyi").exists()
    assert terrain.__version__ == importlib.metadata.version("terrain")


def test_every_public_function_has_a_docstring():
    public = [getattr(terrain, name) for name in terrain.__all__]
    public += [member for kind in public if inspect.isclass(kind)
               for name, member in inspect.getmembers(kind, inspect.isfunction) if name[0] != "_"]
    assert [one for one in public if callable(one) and not one.__doc__] == []


def test_the_enums_are_those_of_the_headers(checkout):
    headers = "".join(path.read_text("utf-8")
                      for path in (checkout / "terrain" / "include" / "terrain").glob("*.hpp"))
    headers = re.sub(r"//.*", "", headers)

    def names_of(enum):
        body = re.search(rf"enum class {enum} :[^{{]*{{(.*?)}}", headers, re.S)[1]
        return re.findall(r"\w+", body)

    for enum in "Status", "Hole", "Stance", "BallPhase", "PropShape", "Activity", "RouteEnd":
        assert [member.name.lower() for member in getattr(terrain, enum)] == names_of(enum)
    for words, enum in ("Preset", "Engine"), ("Channel",) * 2, ("Encoding",) * 2, ("Units",) * 2:
        listed = getattr(terrain._options, words).__args__
        assert [word.replace("-", "_") for word in listed] == names_of(enum)

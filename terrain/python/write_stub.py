"""write_stub.py FOLDER OUTPUT writes the stub of the module _core that is in FOLDER."""

import importlib
import re
import sys
from pathlib import Path

from nanobind.stubgen import StubGen

folder, output = sys.argv[1:]
sys.path.insert(0, folder)
module = importlib.import_module("_core")
generator = StubGen(module)
generator.put(module)
# The module takes and returns arrays as plain objects. The package around it gives their types.
text = re.sub(r"(?<=: |> )(object|dict|tuple)(?![\w\[])", "typing.Any", generator.get())
text = text.replace("os.PathLike", "os.PathLike[str]")
Path(output).write_text("import typing\n" + text, "utf-8")

"""The code blocks of the manual."""

import os
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/python*.md"))]
# The command and the interpreter of the environment under test come first.
ENVIRONMENT = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def write_files(page, folder):
    """A block that begins with a comment such as `# klotski.py` is that file."""
    for block in blocks(page, "(?:python|toml)"):
        if name := re.match(r"# (\w+\.(?:py|toml))\n", block):
            (folder / name[1]).write_text(block, "utf-8")

import os
import subprocess
import sys

import pytest
from manual import ENVIRONMENT, PAGES, ROOT, blocks, write_files

EXAMPLES = [
    pytest.param(example, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, example in enumerate(blocks(page, "python"))
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_runs(example, tmp_path):
    ran = subprocess.run(
        [sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr


def test_the_pages_have_their_examples():
    assert len(EXAMPLES) >= 10


@pytest.mark.skipif(sys.platform == "win32", reason="they are written for bash")
@pytest.mark.parametrize(
    ("name", "products"),
    [
        ("python.md", ["klotski.html", "second.html", "results/report.html"]),
        ("python-built-in.md", []),
    ],
)
def test_the_commands_of_a_page_succeed(name, products, tmp_path):
    page = ROOT / "docs" / name
    write_files(page, tmp_path)
    script = "".join(it for it in blocks(page, "bash") if not it.startswith("pip "))
    words = ["bash", "-euxo", "pipefail", "-c", script]
    ran = subprocess.run(
        words, cwd=tmp_path, env=os.environ | ENVIRONMENT, capture_output=True, text=True
    )
    assert ran.returncode == 0 and ran.stdout, ran.stderr
    assert all((tmp_path / it).is_file() for it in products)

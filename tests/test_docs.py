import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "ccgnum" / "models" / "english.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/tutorial.md"])
def test_python_examples_run(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert names["parse"].status == "complete"


@pytest.mark.parametrize("library", ["lambeq", "spacy", "nltk"])
def test_integration_examples_run(library):
    pytest.importorskip(library)
    (example,) = (each for each in blocks("docs/integrations.md", "python") if library in each.lower())
    assert "assert" in example
    exec(example, {})


def test_the_tutorials_commands_run(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = [shutil.which("sh") or pytest.skip("needs sh"), "-ec", "\n".join(blocks("docs/tutorial.md", "sh"))]
    said = subprocess.check_output(shell, cwd=tmp_path, env={**os.environ, "PATH": path}, text=True)
    assert "persuaded(kim, lee, leave(lee))" in said and "rank 2" in said
    assert re.search(r"labelled f1 +100", said)


def test_the_readme_shows_the_samples_first_derivation(run):
    drawing = run("parse", ROOT / "docs" / "sample.txt", "--format", "deriv").stdout.split("\n\n")[0]
    assert drawing in (ROOT / "README.md").read_text("utf-8")


def test_the_logical_forms_are_as_shown(parser):
    rows = re.findall(
        r"^\| ([A-Z][^|]*[.?]) \| `(.*)` \|$", (ROOT / "docs" / "semantics.md").read_text("utf-8"), re.MULTILINE
    )
    assert len(rows) > 5 and [(text, parser.parse(text).logical_form()) for text, _ in rows] == rows


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / (file or page.name)).read_text("utf-8"), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]

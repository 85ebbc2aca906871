import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(examples), names)
    assert names["parse"].status == "complete"


def test_the_readme_shows_the_samples_first_derivation(run):
    drawing = run("parse", ROOT / "docs" / "sample.txt", "--format", "deriv").stdout.split("\n\n")[0]
    assert drawing in (ROOT / "README.md").read_text("utf-8")

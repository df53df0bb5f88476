"""Each study runs, at a tiny size, and writes its page with the pictures that it shows."""

import re

import pytest

from analysis.__main__ import STUDIES, main


@pytest.mark.parametrize("name", STUDIES)
def test_study_writes_its_page(name, tmp_path):
    main([name], size=0.001, out=tmp_path)
    page = (tmp_path / f"{name}.md").read_text(encoding="utf-8")
    pictures = re.findall(r"!\[.*\]\((.*)\)", page)
    assert page.startswith(f"# {STUDIES[name].__doc__}")
    assert re.search(r"\d%? ±\d", page)
    assert sorted(tmp_path / link for link in pictures) == sorted(tmp_path.rglob("*.png")) != []

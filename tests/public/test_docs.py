"""The examples in the README and the manual run and print what they show; links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from command_line import printed
from folders import ROOT

import clubs_sim as cs
from clubs_sim import cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"```(python|sh|toml)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def made_small(command):
    words = shlex.split(re.sub(r"(--hands|--games) \S+", r"\1 400", command), comments=True)[1:]
    sizes = {"bids": ["--hands", "2000"], "train": ["--hands", "100", "--games", "8"]}
    return words + sizes.get(words[0], [])


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, code in blocks(page):
        if named := re.match(r"# (\w+\.\w+)\n", code):
            Path(named[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, {"__name__": "example"})
        else:
            for line in code.splitlines():
                if line.startswith("clubs-sim ") and "--scheduler" not in line:
                    assert cli.run(made_small(line)) == 0, line
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_command_prints_what_is_shown_below_it(page, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = page.read_text(encoding="utf-8")
    examples = re.findall(r"```sh\nclubs-sim ([^\n]*)\n```\n\n```text\n(.*?)```", text, re.DOTALL)
    assert len(examples) == text.count("```text")
    for command, shown in examples:
        found = printed(command)
        assert doctest.OutputChecker().check_output(shown, found, doctest.ELLIPSIS), found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE
            )
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_public_name_is_in_the_manual_and_exists():
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in cs.__all__:
        assert getattr(cs, name) is not None
        assert name == "__version__" or f"`{name}" in manual

"""Every public name says what it takes and gives, and has an example that is true."""

import doctest
import inspect
from dataclasses import fields
from functools import cache
from importlib import import_module

import matplotlib.pyplot as plt
import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate
from public_names import KITS, is_ours, is_result, public

import clubs_sim as cs
from clubs_sim import testing

PUBLIC = public()
NO_TEXT = {"GL06", "GL07", "GL08", "SS01", "SS06", "EX01"}
PARAMETERS = {"PR01", "PR02", "PR03", "PR04", "PR07", "PR10"}
RETURNS = {"RT01", "RT03", "YD01"}

bid_table_once = cache(cs.bid_table)  # five examples begin with the same slow call


def section(value, title):
    entries = NumpyDocString(inspect.getdoc(value))[title]
    return {entry.name: " ".join(entry.desc) for entry in entries}


def run_examples(text, name, namespace):
    examples = doctest.DocTestParser().get_doctest(text, namespace, name, None, None)
    report = []
    outcome = doctest.DocTestRunner(verbose=False).run(
        examples, out=report.append, clear_globs=False
    )
    assert outcome.attempted, "it has no example"
    assert not outcome.failed, "".join(report)
    return examples.globs


@pytest.mark.parametrize("name", PUBLIC)
def test_nothing_is_left_undescribed(name):
    value = PUBLIC[name]
    checks = NO_TEXT | RETURNS | (set() if is_result(value) else PARAMETERS)
    errors = validate(name)["errors"]
    assert [message for code, message in errors if code in checks] == []


@pytest.mark.usefixtures("in_empty_folder")
@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_are_true(name, monkeypatch):
    monkeypatch.setattr(cs, "bid_table", bid_table_once)
    module, namespace = name.rpartition(".")[0], {"cs": cs, "testing": testing}
    if module in KITS:
        namespace = run_examples(import_module(module).__doc__, module, {})
    try:
        run_examples(PUBLIC[name].__doc__ or "", name, {**namespace, "__name__": "example"})
    finally:
        plt.close("all")


@pytest.mark.parametrize("rules", [cs.Clubs, cs.DirtyClubs, cs.BuckEuchre])
def test_the_rules_describe_each_option(rules):
    described = section(rules, "Parameters")
    assert list(described) == [option.name for option in fields(rules)]
    assert described["players"] == "Seats at the table."


@pytest.mark.parametrize("rules", [cs.Clubs(), cs.DirtyClubs()], ids=lambda rules: rules.game)
def test_a_view_describes_each_field(rules):
    view = cs.deal(rules, seed=1).view()
    described = {name for name, text in section(type(view), "Attributes").items() if text}
    assert described == vars(view).keys() - vars(rules).keys()


@pytest.mark.parametrize("result", [value for value in PUBLIC.values() if is_result(value)])
def test_a_result_describes_each_field(result):
    named = {field.name for field in fields(result) if not field.name.startswith("_")}
    assert section(result, "Attributes").keys() == named


@pytest.mark.parametrize("kit", [import_module(kit) for kit in KITS], ids=KITS)
def test_a_kit_describes_each_constant(kit):
    constants = [name for name in kit.__all__ if not is_ours(getattr(kit, name))]
    assert "HEARTS" in constants
    assert [name for name in constants if f"`{name}`" not in kit.__doc__] == []

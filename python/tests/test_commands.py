"""`solve`, `check`, `audit` and the program, and what all results have in common."""

import doctest
import html
import json
import pickle
import re
import subprocess
import sysconfig
from fractions import Fraction
from pathlib import Path

import pytest

import wasserproof as wp
from wasserproof import _commands

FALSE_CLAIM = """
title = "<b>Small</b> variance"
domain = { x = "[0, 1]" }
claim = "var(x, P) <= 0.24"
forall = { P = "distribution" }
"""


def program(*arguments, folder):
    command = [Path(sysconfig.get_path("scripts"), "wasserproof"), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("module", [wp, _commands])
def test_the_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0
    assert failed == 0


def test_the_examples_of_the_manual():
    """They include the sweep on a Dask cluster, whose processes listen on the loopback address alone."""
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, _ = doctest.DocTestRunner().run(test)
    assert "LocalCluster" in examples
    assert failed == 0


def test_the_program_and_the_function_agree(tmp_path):
    (tmp_path / "s.csv").write_text("x,y\n0.1,1\n-2,-1\n")
    flags = ["solve", "s.csv", "--radius", "1/3", "--loss", "relu(1 - x*y)", "--fixed", "y", "--domain", "x=[-3,3]"]
    keywords = {"radius": Fraction(1, 3), "loss": "relu(1 - x*y)", "fixed": "y", "domain": {"x": "[-3,3]"}}
    risk = wp.solve({"x": [0.1, -2], "y": [1, -1]}, **keywords)
    assert program(*flags, folder=tmp_path).stdout == f"{risk}\n"
    assert json.loads(program(*flags, "--json", folder=tmp_path).stdout) == risk.json
    assert wp.solve(tmp_path / "s.csv", **keywords).json == risk.json

    refused = program(*flags, "--cvar", "2", folder=tmp_path)
    with pytest.raises(ValueError, match="cvar") as error:
        wp.solve(tmp_path / "s.csv", **keywords, cvar=2)
    assert (refused.returncode, refused.stderr) == (2, f"error: {error.value}\n")


def test_the_program_has_its_name_and_its_exit_codes(tmp_path):
    (tmp_path / "false.toml").write_text(FALSE_CLAIM)
    assert program("--version", folder=tmp_path).stdout == f"wasserproof {wp.__version__}\n"
    assert program("check", "false.toml", folder=tmp_path).returncode == 1
    assert wp.check(tmp_path / "false.toml").claims[0].id == "false"


def test_a_finite_domain_gives_its_curve_and_its_linear_program():
    risk = wp.solve([0], 0.5, "x1^2", support=[1, 2], curve=True, export_lp=True, method="lp")
    assert risk.exact == 1
    assert risk.curve["value"] == pytest.approx(2 * risk.curve["radius"].clip(max=2))
    assert "Maximize" in risk.linear_program
    assert (risk.decision, wp.verify(risk.certificate).accepted) == ({}, True)


def test_a_decision_is_an_array_with_its_curve_and_its_plot():
    returns = {"a": [0.1, 0.3], "b": [0.2, 0.2]}
    keywords = {"vector": {"r": ["a", "b"]}, "decide": {"w": "simplex(2)"}, "subject_to": "w[1] <= 1/4", "norm": "l1"}
    risk = wp.solve(returns, 0.1, "-dot(w, r)", **keywords, curve=True)
    # The worst case is the mean loss plus the radius times the largest weight.
    assert risk.lower <= -0.125 <= risk.upper
    assert risk.decision["w"] == pytest.approx([0.25, 0.75], abs=1e-4)
    assert sum(risk.exact_decision["w"]) == 1
    assert risk.curve["w[1]"][-1] == pytest.approx(0.25, abs=1e-4)
    assert "<svg" in risk.plot
    assert "<img" in pickle.loads(pickle.dumps(risk))._repr_html_()


def test_a_run_displays_as_its_typeset_report():
    run = wp.check(FALSE_CLAIM)
    frame = run._repr_html_()
    page = html.unescape(re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', frame)[1])
    assert "<math" in page
    assert "<b>Small" not in page
    assert "<svg" in wp.audit("liu/lemma-2.3").report["index.html"].decode()


def test_a_result_displays_as_a_table_of_text():
    table = wp.distance({"<b>": [0]}, {"<b>": [2]})._repr_html_()
    assert re.search("<th>value</th><td[^>]*>2</td>", table)
    assert "&lt;b&gt;" in table


def test_a_pickle_holds_everything():
    results = [
        (wp.transport(None, None, [[1, 0], [0, 1]]), ["exact", "shipments", "certificate"]),
        (wp.solve([0], 1, "abs(x1)", domain="x1=[-1,2]"), ["upper", "distribution", "decision", "certificate"]),
        (wp.check(FALSE_CLAIM), ["verdict", "claims", "report"]),
        (wp.verify("{}"), ["accepted", "rule"]),
    ]
    for result, names in results:
        copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
        assert (str(copy), copy._repr_html_()) == (str(result), result._repr_html_())
        assert [getattr(copy, name) for name in names] == [getattr(result, name) for name in names]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wp.audit("gao/lema-2"), "did you mean `gao/lemma-2`"),
        (lambda: wp.audit("gao", effort="most"), "quick or full"),
        (lambda: wp.audit("gao", threads=0), "for threads"),
        (lambda: wp.check('claim = "1 <"'), "claim"),
        (lambda: wp.check(), "no claim"),
        (lambda: wp.verify("{"), "not a JSON object"),
        (lambda: wp.solve([0], -1, "x1"), "must not be negative"),
        (lambda: wp.solve([0], 1, "x1", subject_to="t <= 1"), "--decide"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()

"""`distance` and `transport`, and the forms that their input may take."""

import json
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment, linprog
from scipy.spatial.distance import cdist

import wasserproof as wp


@pytest.mark.parametrize("dimension", [1, 2, 20])
def test_equal_weights_agree_with_an_assignment(dimension):
    a, b = np.random.default_rng(dimension).normal(size=(2, 150, dimension))
    cost = cdist(a, b)
    best = cost[linear_sum_assignment(cost)].mean()
    for result in wp.distance(a, b), wp.transport(None, None, cost), wp.distance(a, b, cost=cost):
        assert result.lower <= result.value <= result.upper
        assert result.value == pytest.approx(best, rel=1e-9)
        assert (result.coupling * cost).sum() == pytest.approx(best, rel=1e-9)
        assert wp.verify(result.certificate).accepted


def test_unequal_weights_and_negative_costs_agree_with_a_linear_program():
    random = np.random.default_rng(0)
    cost, a, b = random.normal(size=(40, 35)), random.random(40), random.random(35)
    a[3] = b[0] = 0
    marginals = np.vstack([np.kron(np.eye(40), np.ones(35)), np.kron(np.ones(40), np.eye(35))])
    best = linprog(cost.ravel(), A_eq=marginals, b_eq=np.concatenate([a / a.sum(), b / b.sum()])).fun
    result = wp.transport(a, b, cost)
    assert result.value == pytest.approx(best, rel=1e-7)
    assert result.coupling.sum(axis=1) == pytest.approx(a / a.sum())
    assert sum(mass * Fraction(str(cost[i, j])) for i, j, mass in result.shipments) == result.exact


POINTS = np.array([[0.1, 2], [0.7, -3], [5, 1e-20]])


@pytest.mark.parametrize(
    "sample",
    [
        POINTS.tolist(),
        POINTS.astype(np.float32),
        POINTS.astype(">f8"),
        np.asfortranarray(POINTS),
        np.repeat(POINTS, 2, axis=1)[::-1, ::2],
        POINTS.astype(str),
        [[Fraction(1, 10), 2], ["7/10", np.int8(-3)], [Decimal(5), 1e-20]],
        pd.DataFrame(POINTS),
        pd.DataFrame({"x2": POINTS[:, 1], "x1": POINTS[:, 0].astype(np.float32)}, index=[7, 8, 9]),
        pd.DataFrame(POINTS).astype("Float64"),
        {"x1": POINTS[:, 0], "x2": ["2", "-3", "1e-20"]},
    ],
)
def test_every_form_of_a_sample_is_the_same_sample(sample):
    assert wp.distance(sample, POINTS, norm="l1").exact == 0


def test_numbers_are_exact():
    assert wp.distance([0.1], [0.3]).exact == Fraction(1, 5)
    assert wp.distance(np.array([2**62 + 1]), np.array([2**62])).exact == 1
    assert wp.distance([[2**62 + 1, 0.5]], [[2**62, 0.5]]).exact == 1
    assert wp.transport(None, None, pd.DataFrame([[2**62 + 1, 0.5]])).exact == 2**61 + Fraction(3, 4)
    assert wp.distance(np.array([True, False]), [0], weights_a=[Fraction(1, 3), "2/3"]).exact == Fraction(1, 3)
    assert wp.distance([0], ["1234567/7654321"], order=1000).exact == Fraction(1234567, 7654321) ** 1000
    assert wp.distance([0, 1], [0, 4], order=math.inf).exact == 3


def test_bounds_hold_beyond_the_range_of_floats():
    huge, blocked = wp.distance([0], ["1e400"]), wp.distance([[0, 0]], [[0, 1]], fixed="x2")
    assert huge.lower <= 10**400 <= huge.upper
    assert (blocked.lower, blocked.value, blocked.exact, blocked.shipments) == (math.inf, math.inf, None, [])


def test_columns_have_the_roles_that_they_have_in_a_file():
    frame = pd.DataFrame({"x": [0, 4], "n": [3, 1], "town": ["Elm", "Oak"]})
    assert wp.distance(frame, {"x": [0]}, weight="n", ignore="town").exact == 1
    with pytest.warns(UserWarning, match="skipped, with no number in it: `town`"):
        assert wp.distance(frame, {"x": [0]}, weight="n").exact == 1
    assert wp.distance([[1, 9]], [[0, 0]], columns=["x1"], scale={"x1": 2}).exact == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wp.distance([1, math.nan], [0.0]), "the first sample: row 2, column `x1`"),
        (lambda: wp.distance([[1, 2], [3]], [0]), "must have one length"),
        (lambda: wp.distance([[1.0, 2.0]], [0.0]), "`x2` of the first sample is missing"),
        (lambda: wp.distance([], [0]), "no rows"),
        (lambda: wp.distance(np.zeros((2, 0)), [0]), "no columns"),
        (lambda: wp.distance(np.zeros((2, 2, 2)), [0]), "1 or 2 dimensions"),
        (lambda: wp.distance(np.ma.masked_equal([1, 2], 2), [0]), "masked"),
        (lambda: wp.distance("missing.csv", [0]), "missing.csv"),
        (lambda: wp.distance([0], [0], weights_a=[1, 1]), "1 points but 2 weights"),
        (lambda: wp.distance({"x": [0], "weight": [1]}, {"x": [0]}, weights_a=[1]), "give only one"),
        (lambda: wp.distance([0], [0], order=0.5), "for order"),
        (lambda: wp.distance([0], [0], norm="l3"), "for norm"),
        (lambda: wp.transport([1, -1], [1], [[0], [0]]), "weight 2 is negative"),
        (lambda: wp.transport([1], [1, 1], [[0]]), "a column for each point of the second sample"),
        (lambda: wp.transport([1], [1], [[math.inf]]), "row 1, column 1"),
        (lambda: wp.transport([math.nan], [1], [[0]]), "for weights_a"),
        (lambda: wp.transport(None, None, np.zeros((0, 3))), "empty"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_cheaper_cost_breaks_the_certificate():
    certificate = json.loads(wp.transport(None, None, [[0, 1], [1, 0]]).certificate)
    assert wp.verify(certificate)
    certificate["problem"]["cost"][0][1] = "-2"
    assert not wp.verify(certificate)

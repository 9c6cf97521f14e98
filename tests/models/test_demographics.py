import numpy as np
import pytest

from ratefive_models.features.demographics import group_tastes
from ratefive_models.features.svdpp.model import StarModel
from tests.models.planted import ratings_of


def generosity_alone():
    one = np.ones(1, np.float32)
    return StarModel(3 * one, one[None], np.zeros((1, 0), np.float32), 0 * one, 0 * one)


def test_a_large_group_departs_less_from_everybody_than_a_small_one():
    panel = ratings_of([{0: 4}] * 1500 + [{0: 3}] * 500, 1)
    groups = [("gender: male",)] * 1500 + [("gender: female",)] * 500
    found = group_tastes(panel, groups, generosity_alone())
    departures = dict(zip(found.groups, found.effects[:, 0], strict=True))
    assert departures == pytest.approx({"gender: female": -0.75, "gender: male": 0.25}, abs=0.03)


def test_a_group_of_a_few_people_is_left_out():
    groups = [("occupation: farmer",)] * 4 + [()] * 6
    assert group_tastes(ratings_of([{0: 4}] * 10, 1), groups, generosity_alone()) is None

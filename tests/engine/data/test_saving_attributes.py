import json
import math

import pytest
from attrs import astuple

from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.saving import attribute_fields, attribute_from


@pytest.mark.parametrize(
    "attribute",
    [
        Attribute("size", values=("low", "high"), missing=("-",), typical=0.0, is_ordered=True),
        Attribute("rate", Kind.NUMERIC, spelling=",", unit="%", range=(-math.inf, 2.5), typical=1),
        Attribute("seen", Kind.DATE, spelling="mdy", range=(0.0, 1e12)),
    ],
)
def test_an_attribute_comes_back_whole(attribute):
    text = json.dumps(attribute_fields(attribute), allow_nan=False)
    assert astuple(attribute_from(json.loads(text))) == astuple(attribute)


def test_defaults_are_left_out():
    assert attribute_fields(Attribute("x", Kind.NUMERIC)) == {"name": "x", "kind": "numeric"}


@pytest.mark.parametrize(
    "damage",
    [
        {"name": 1},
        {"kind": "nominal"},
        {"kind": "nominal", "values": ["a"], "typical": 1},
        {"kind": "date", "typical": "inf"},
        {"ordered": True},
        {"missing": "?"},
        {"spelling": []},
        {"unit": "kg"},
        {"range": [2, 1]},
        {"range": [1]},
        {"typical": math.nan},
        {"typical": 10**400},
    ],
)
def test_a_damaged_field_is_refused(damage):
    with pytest.raises((ValueError, KeyError)):
        attribute_from({"name": "x", "kind": "numeric"} | damage)

import pytest

import solvplug


@pytest.mark.parametrize(("inside", "outside"), [(-123, -123.2), (250, 250.1)])
def test_the_stated_limits_of_temperature_are_themselves_allowed(inside, outside):
    assert solvplug.solubility("OC(=O)c1ccccc1", temperature_c=inside)["temperature_c"] == [inside]
    with pytest.raises(solvplug.SolvplugError, match="outside the limits of -123 to 250 °C"):
        solvplug.solubility("OC(=O)c1ccccc1", temperature_c=outside)

import pytest

from vcbench.testing import checks

NAMES = ["stripes", "spectrum", "contrast", "relevance", "extra-trees"]


@pytest.mark.parametrize("check", [check for name in NAMES for check in checks(name)], ids=str)
def test_contract(check):
    check()

"""How nbval judges the notebooks. Lessons have their saved outputs compared."""

import pytest


def pytest_collectstart(collector):
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("stderr",)  # a progress line comes only on a slow machine


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.path.parent.name == "solutions":  # saved without outputs; their checks are the test
        item.options["check"] = False

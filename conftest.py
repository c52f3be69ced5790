"""How nbval judges the notebooks. Lessons have their saved outputs compared."""

import pytest


def pytest_collectstart(collector):
    if collector.path.suffix == ".ipynb":
        # A progress bar comes only on a slow machine, and a player's HTML has a random key.
        collector.skip_compare += ("stderr", "text/html")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.path.parent.name == "solutions":  # saved without outputs; their checks are the test
        item.options["check"] = False

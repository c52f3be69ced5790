import os

import pytest


@pytest.fixture(scope="session")
def needs():
    """Skip a test for want of something on this machine. In CI that is a failure."""

    def check(thing, name):
        if not thing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name}.")

    return check

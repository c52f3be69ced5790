import os
from pathlib import Path

import pytest

from edukmeans.files import write_whole


@pytest.mark.parametrize(
    "owner, call, failure, message",
    [
        (os, "fsync", OSError(28, "No space left on device"), "a.txt: No space left"),
        (os, "fsync", KeyboardInterrupt(), None),
        (Path, "open", PermissionError(), "the folder .* is read-only"),
        (Path, "replace", PermissionError(), "open in another program"),
    ],
)
def test_a_failure_is_named_and_changes_nothing(owner, call, failure, message, tmp_path):
    def fail(*_):
        raise failure

    (path := tmp_path / "a.txt").write_text("mine")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(type(failure), match=message):
        patch.setattr(owner, call, fail)
        write_whole(path, b"new")
    assert path.read_text() == "mine" and list(tmp_path.iterdir()) == [path]

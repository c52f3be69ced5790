"""Where the course's notebooks are, and how a learner gets a copy."""

import os
import shutil
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the notebooks inside the package. A clone has them beside it.
COURSE = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"


def copy_course(folder: Path) -> list[Path]:
    """Copy the files that the folder lacks, and return them. Nothing is ever overwritten."""
    copied = []
    for original in sorted(COURSE.rglob("*")):
        relative = original.relative_to(COURSE)
        target = folder / relative
        hidden = any(part.startswith((".", "__")) for part in relative.parts)
        if original.is_file() and not hidden and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            copied.append(Path(shutil.copyfile(original, target)))
    return copied

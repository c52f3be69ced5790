"""Write files without ever leaving half of one, or losing somebody's work."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from .words import say

# A writer puts this mark in its file, and `sealed` fills it with a digest of the whole file.
BLANK_SEAL = "edukmeans-sha256-" + "0" * 64
SEAL = re.compile(rb"edukmeans-sha256-[0-9a-f]{64}")
FILE_SUFFIXES = re.compile(r"\.(pdf|docx?|xlsx?|pptx?|html?|[ct]sv|md|txt|tex|png|gif|zip|ipynb)")


def write_whole(path: Path, content: bytes) -> None:
    """The file appears whole or not at all. If anything fails, an older one is untouched."""
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    drafted = False
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        drafted = True
        draft.replace(target)
    except PermissionError:
        if drafted:
            raise PermissionError(say("file.locked", path=path)) from None
        raise PermissionError(say("file.read_only", name=path.name, parent=path.parent)) from None
    except OSError as error:
        raise OSError(say("file.failed", path=path, error=error.strerror or error)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def as_folder(path: str | os.PathLike[str]) -> Path:
    """The path, if it is a folder or could become one."""
    folder = Path(path).expanduser()
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(say("file.is_a_file", folder=folder))
    if not folder.exists() and FILE_SUFFIXES.fullmatch(folder.suffix.lower()):
        raise NotADirectoryError(
            say("file.named_like_a_file", folder=folder, better=folder.with_suffix(""))
        )
    return folder


def write_new(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write all of the files or, if that would change one that exists, none of them."""
    missing = {name: content for name, content in contents.items() if not (folder / name).exists()}
    for name in contents:
        if name not in missing and (folder / name).read_bytes() != contents[name]:
            raise FileExistsError(say("file.differs", path=folder / name))
    for name, content in missing.items():
        write_whole(folder / name, content)


def sealed(content: bytes) -> bytes:
    blank = SEAL.sub(BLANK_SEAL.encode(), content)
    return SEAL.sub(b"edukmeans-sha256-" + hashlib.sha256(blank).hexdigest().encode(), blank)


def refuse_to_replace_work(path: Path) -> None:
    """Only a file that we sealed, and that nobody has changed since, may be replaced."""
    if path.exists():
        content = path.read_bytes()
        if content and not (SEAL.search(content) and sealed(content) == content):
            raise FileExistsError(say("file.edited", path=path))

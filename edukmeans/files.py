"""Write files without ever leaving half of one, or losing somebody's work."""

import os
from collections.abc import Mapping
from pathlib import Path


def replace_whole(path: Path, content: bytes) -> None:
    """If anything fails, a file that was already there is untouched."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except PermissionError:
        raise PermissionError(
            f"Cannot write {path}. If it is open in another program, close it and try again."
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def write_new(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write all of the files or, if that would change one that exists, none of them."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the results.")
    missing = {name: content for name, content in contents.items() if not (folder / name).exists()}
    for name in contents:
        if name not in missing and (folder / name).read_bytes() != contents[name]:
            raise FileExistsError(
                f"{folder / name} already exists with other contents, so nothing was written. "
                "Choose another folder, or delete that file."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in missing.items():
        replace_whole(folder / name, content)

"""This module finds the folders that come with arena but lie outside its package in a clone."""

from pathlib import Path

from arena.common.errors import ArenaError

_PACKAGE = Path(__file__).parent.parent


def shipped(in_repository: str, in_wheel: str) -> Path:
    """Return a folder that comes with arena, given its names in the repository and in a wheel."""
    for folder in (_PACKAGE / in_wheel, _PACKAGE.parent / in_repository):
        if folder.is_dir():
            return folder
    raise ArenaError(
        f"this needs the {in_wheel.replace('_', ' ')}, which a kit's arena comes without;"
        " install arena from its repository"
    )

"""Finding a ghost's file, or a folder for one."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import platformdirs

from sparring.view.app import App
from sparring.view.scenes.menu import Item, Menu


class Browser(Menu):
    def __init__(
        self, app: App, title: str, chosen: Callable[[Path], None], for_folder: bool
    ) -> None:
        super().__init__(app)
        self.title, self._chosen, self._for_folder = title, chosen, for_folder
        downloads = platformdirs.user_downloads_path()
        self._folder = downloads if os.path.isdir(downloads) else Path().absolute()  # noqa: PTH112

    def items(self) -> Sequence[Item]:
        folder, where = self._folder, f"In {str(self._folder)[-90:]}"
        files, folders = [], []
        try:
            for path in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
                if path.name.startswith("."):
                    continue
                if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a forbidden one
                    folders.append(Item(f"{path.name}/", partial(self._enter, path), where))
                elif path.suffix.lower() == ".ghost" and not self._for_folder:
                    files.append(Item(path.name, partial(self._choose, path), where))
        except OSError as error:
            where = f"{folder} cannot be read ({error.strerror})"
        here = [Item("Save it here", partial(self._choose, folder), where)] * self._for_folder
        return [
            *here,
            *files,
            Item("Up one folder", partial(self._enter, folder.parent), where),
            *folders,
        ]

    def _enter(self, folder: Path) -> None:
        self._folder, self.cursor = folder, 0

    def _choose(self, path: Path) -> None:
        self._chosen(path)
        self.app.scenes.remove(self)

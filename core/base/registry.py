"""Registries: the methods, metrics, covers and clusterers that a setting can name.

An entry states its title, the settings that it reads and what it can do. Other code asks the
entry, and never compares its name.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NoReturn, Protocol, TypeVar

from mapperlab.core.base.errors import SettingError


class Titled(Protocol):
    @property
    def title(self) -> str: ...


Entry = TypeVar("Entry", bound=Titled)


class Registry(dict[str, Entry]):
    """The entries for one setting, by name. An unknown name is the user's error."""

    def __init__(self, setting: str, entries: dict[str, Entry]) -> None:
        super().__init__(entries)
        self.setting = setting

    @property
    def titles(self) -> dict[str, str]:
        return {name: entry.title for name, entry in self.items()}

    def __missing__(self, name: str) -> NoReturn:
        raise SettingError(f"{self.setting} must be one of {', '.join(self)}; got {name!s:.60}.")


def deferred(package: str | None, name: str) -> Callable[..., Any]:
    """The function `module:function` of `package`, imported when it is first called.

    The command's help lists the registries, and must not wait for the compiler to load.
    """
    module, function = f"{package}.{name}".split(":")
    loaded = cache(lambda: import_module(module))
    return lambda *arguments: getattr(loaded(), function)(*arguments)

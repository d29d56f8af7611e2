"""Options as command-line flags, and back."""

import shlex
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import click

from mapperlab.core.base.options import Options
from mapperlab.core.base.query import setting_texts
from mapperlab.core.geometry.metrics import METRICS
from mapperlab.core.geometry.points.transforms import TRANSFORMS
from mapperlab.core.topology.clusters.registry import CLUSTERERS
from mapperlab.core.topology.covers.registry import COVERS
from mapperlab.core.topology.methods.registry import METHODS

Command = TypeVar("Command", bound=Callable[..., Any])
_NAMES = {each.setting: list(each) for each in (METHODS, METRICS, COVERS, CLUSTERERS, TRANSFORMS)}


def flags_of(model: type[Options], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """A flag for each field. The model validates, so that messages are the page's and Python's."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(model.model_fields.items()):
            if name in without:
                continue
            kinds = (field.annotation, *get_args(field.annotation))
            named = [word for k in kinds if get_origin(k) is Literal for word in get_args(k)]
            named = _NAMES.get(name, named)
            shown = "" if field.default in (None, ()) else f"  [default: {field.default}]"
            flag, rules = _flag(name), dict[str, Any](default=None)
            if bool in kinds:
                flag = f"{flag}/{_flag(f'no_{name}')}"
            else:
                rules = {"multiple": model.repeats(name), "metavar": "|".join(named) or "VALUE"}
            command = click.option(flag, help=f"{field.description}{shown}", **rules)(command)
        return command

    return decorate


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def as_flags(values: Mapping[str, object]) -> str:
    """What to type in a shell to get these values."""
    words = []
    for name, value in values.items():
        if isinstance(value, bool):
            words.append(_flag(name if value else f"no_{name}"))
        elif value is not None:
            words += [word for text in setting_texts(name, value) for word in (_flag(name), text)]
    return shlex.join(words)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")

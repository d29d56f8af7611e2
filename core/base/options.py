"""The base of every set of options: declared once, for URLs, flags and Python keywords."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self, TypeAlias, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.wording import did_you_mean

Item = TypeVar("Item")
_LONGEST_QUOTE = 60


def _as_sequence(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    return (value,) if isinstance(value, str | int | float) else value


# One value or several: a list repeats its key or flag.
Several: TypeAlias = Annotated[tuple[Item, ...], BeforeValidator(_as_sequence)]


def option(default: Any, description: str, **rules: Any) -> Any:
    """A field whose description is its help on the page, on the command line and in the docs."""
    return Field(default, description=description, **rules)


class Options(BaseModel):
    """Frozen and validated. `None` stands for a value that was left out."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, arbitrary_types_allowed=True
    )

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        """Validate `values`, or raise a `SettingError` that names the option, rule and value."""
        try:
            return cls.model_validate({k: v for k, v in values.items() if v is not None})
        except ValidationError as error:
            raise SettingError(_describe(error.errors()[0], cls.model_fields)) from None

    @classmethod
    def repeats(cls, name: str) -> bool:
        """Whether the option is a list, which repeats its key or flag."""
        annotation = cls.model_fields[name].annotation
        kinds = (annotation, *get_args(annotation))
        return get_origin(annotation) is tuple or any(
            get_origin(kind) is Annotated and get_origin(get_args(kind)[0]) is tuple
            for kind in kinds
        )

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Like `replace`, but quick and unchecked, for values that are known to be valid."""
        return self.model_copy(update=changes) if changes else self

    def replace(self, **changes: object) -> Self:
        return self.parse(vars(self) | changes)


def _describe(problem: ErrorDetails, known: Iterable[str]) -> str:
    reason = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return reason
    name = problem["loc"][0]
    if problem["type"] == "extra_forbidden":
        return f"There is no setting named {name!r}{did_you_mean(str(name), known)}"
    rule = reason.replace("Input should", "must").replace("Value should", "must")
    rule = rule.replace("Tuple should", "must").replace(" after validation", "")
    rule = rule.partition(", unable to")[0]
    return f"{name} {rule}; got {str(problem['input'])[:_LONGEST_QUOTE] or 'nothing'}."

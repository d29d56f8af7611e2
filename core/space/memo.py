"""Work that depends on the points alone is done once, and lives as long as they do."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from mapperlab.core.points.model import Points

Result = TypeVar("Result")


def kept_with_points(function: Callable[[Points], Result]) -> Callable[[Points], Result]:
    """The result must not refer to the `Points` object, or neither is ever freed."""
    results: WeakKeyDictionary[Points, Result] = WeakKeyDictionary()

    @wraps(function)
    def kept(points: Points) -> Result:
        if points not in results:
            results[points] = function(points)
        return results[points]

    return kept

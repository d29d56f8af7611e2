"""`cached_property` without a lock.

Before Python 3.12 the standard one holds a lock for the whole class, so one visitor's slow graph
would keep every other visitor's waiting.
"""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value

"""Work as a plain value: a function and its arguments."""

import inspect
from collections.abc import Callable, Mapping
from numbers import Number
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# Is told the steps done, the steps in all, and the result so far or None.
Progress = Callable[[int, int, Any], None]


class Request(Generic[T]):
    """A call to make later. It can be pickled, and requests with the same `key` have the same result.

    The function is named in a module or a class, so all that it depends on is among its arguments.
    If it has a `progress` parameter, it is given one. A generator gives up its turn at each `yield`.

    >>> Request(round, 2.345, ndigits=1).run()
    2.3
    >>> Request(abs, 1).key == Request(abs, 1.0).key
    False
    """

    def __init__(self, function: Callable[..., T], *arguments: Any, **keywords: Any) -> None:
        if inspect.ismethod(function):
            arguments, function = (function.__self__, *arguments), function.__func__
        if "<" in function.__qualname__ or function.__module__ == "__main__":
            raise TypeError(f"A request needs a function that can be imported; got {function.__qualname__}.")
        self.function, self.arguments, self.keywords = function, arguments, keywords
        self.key = key_of((function, arguments, dict(sorted(keywords.items()))))

    def run(self, progress: Progress | None = None) -> T:
        extra = {"progress": progress} if progress and self.reports_progress else {}
        return self.function(*self.arguments, **self.keywords, **extra)

    @property
    def reports_progress(self) -> bool:
        return "progress" in inspect.signature(self.function).parameters

    @property
    def is_generator(self) -> bool:
        return inspect.isgeneratorfunction(self.function)


def key_of(value: Any) -> str:
    """Text that two values share only if they give the same results.

    Anything but a plain value says so itself: by a `key`, a `digest`, or an estimator's parameters.
    """
    if value is None or isinstance(value, Number | str | bytes | range):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"({', '.join(map(key_of, value))})"
    if isinstance(value, Mapping):
        return key_of(list(value.items()))
    if isinstance(value, type) or inspect.isfunction(value) or inspect.isbuiltin(value):
        return f"{value.__module__}.{value.__qualname__}"
    for name in ("key", "digest", "get_params"):
        if (own := getattr(value, name, None)) is not None:
            return f"{type(value).__name__}({key_of(own() if callable(own) else own)})"
    raise TypeError(f"A {type(value).__name__} cannot be part of a request: it has no `key`.")

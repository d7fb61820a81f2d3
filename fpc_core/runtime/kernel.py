"""How the inner loops are compiled.

A first start waits for the compiler. It spends most on allocation inside a kernel, and on each level
of nested parts, so the kernels of the first chart take their arrays from the caller.
"""

import contextlib
import functools
import gc
import hashlib
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

import numba
import numba.extending
import numpy as np
from numba.core import caching, event

COMPILING = "Compiling for this machine. This happens once and takes a few seconds."

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any], allocates: bool = True) -> Callable[..., Any]:
    """Compile for Python to call, releasing the GIL: Numba's thread pool is unsafe under several users."""
    options: dict[str, Any] = _OPTIONS | {"nogil": True, "_nrt": allocates}
    compiled: Any = numba.njit(_noted(function), **options)
    with contextlib.suppress(RuntimeError):  # Neither the install nor the user's cache folder is writable.
        compiled._cache = _SourceKeyedCache(function)  # What `cache=True` does, with Numba's own class.

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return compiled(*arguments, **keywords)
        except SystemError as error:
            # Ctrl-C is noticed while the result is being made a Python value, which Numba takes for a fault.
            cause: BaseException | None = error
            while isinstance(cause, SystemError):
                cause = cause.__cause__
            if isinstance(cause, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise

    return call


def lean_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that allocates nothing, and so can skip the reference counts that slow hot loops."""
    return kernel(function, allocates=False)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part for kernels to call. It allocates nothing."""
    return numba.extending.register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(_noted(function))


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Machine code for kernels to call. Callers leave out the definition's first argument."""
    return numba.extending.intrinsic(_noted(definition))


def for_kernel(values: np.ndarray, dtype: type) -> np.ndarray:
    """Contiguous and writable, since any other layout would be compiled for all over again."""
    return np.require(values, dtype, ["C", "W"])


class _SourceKeyedCache(caching.FunctionCache):
    """Numba watches only a kernel's own file, though helpers and constants from others are compiled in."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # An index of another version is dropped unread, so it may name classes that are gone.
        self._cache_file._version = numba.__version__, _fingerprint(self._py_func)
        return super().load_overload(signature, context)


def _fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the files of the functions that this one can reach, and of the constants that they use."""
    package = function.__module__.partition(".")[0]
    parts, seen, pending = {_IMPORTED[__name__]}, set(), list[Any]([function])
    while pending:
        found = inspect.unwrap(pending.pop())
        if found in seen or (getattr(found, "__module__", None) or "").partition(".")[0] != package:
            continue
        seen.add(found)
        if not inspect.isfunction(found):
            parts.add(f"{getattr(found, '_fields', '')}")  # A named tuple's layout.
            continue
        parts.add(_IMPORTED.get(found.__module__) or _source_hash(found))
        names = _names_in(found.__code__)
        modules = [own for own in map(found.__globals__.get, names) if inspect.ismodule(own)]
        scopes = [found.__globals__, *(vars(own) for own in modules if own.__name__.startswith(package))]
        used = [(name, scope[name]) for scope in scopes for name in names & scope.keys()]
        for name, value in [*used, *found.__annotations__.items()]:
            if isinstance(value, int | float | str | tuple | np.generic | np.ndarray):
                parts.add(f"{found.__module__}.{name} = {np.asarray(value, object).tolist()}")
            elif callable(value):
                pending.append(value)
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(own) for own in code.co_consts if isinstance(own, CodeType)))


def _source_hash(function: Callable[..., Any]) -> str:
    return hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).hexdigest()


# Each file's hash at import: a server that runs through an upgrade still compiles the old source.
_IMPORTED = {__name__: _source_hash(kernel)}


def _noted(function: Callable[..., Any]) -> Callable[..., Any]:
    with contextlib.suppress(OSError):  # Typed at a prompt, and so never cached.
        _IMPORTED[function.__module__] = _source_hash(function)
    return function


class _CompileNotice(event.Listener):
    """Says once why the wait is longer, and pauses the garbage collector, which would add a fifth to it."""

    started, under_way, _was_collecting = False, 0, False

    def on_start(self, happening: event.Event) -> None:
        if not _is_ours(happening):
            return
        self.under_way += 1
        if self.under_way == 1:
            self._was_collecting = gc.isenabled()
            gc.disable()
        if not self.started:
            self.started = True
            logging.getLogger("fpc_core").info(COMPILING)

    def on_end(self, happening: event.Event) -> None:
        self.under_way -= _is_ours(happening)
        if self._was_collecting and not self.under_way:
            self._was_collecting = False
            gc.enable()


def _is_ours(happening: event.Event) -> bool:
    return happening.data["dispatcher"].py_func.__module__.startswith("fpc_core")


compile_notice = _CompileNotice()
event.register("numba:compile", compile_notice)

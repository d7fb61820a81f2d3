"""Many calls at once through joblib: in threads, unless the caller has chosen processes or a cluster."""

import pickle
import secrets
import warnings
from collections.abc import Callable, Iterable, Iterator
from threading import Event
from typing import Any, TypeVar

import numpy as np

from fpc_core.runtime.cancel import cancellable, checkpoint, stop_signal

T = TypeVar("T")

# Cancelling leaves tasks unused on purpose.
warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")

# In a worker: the latest parcel that it opened, by name.
_opened: dict[str, Any] = {}


def run_tasks(task: Callable[..., T], calls: Iterable[tuple[Any, ...]], n_jobs: int | None) -> Iterator[T]:
    """Yield `task(*call)` for each call, in order. Cancelling the caller cancels the tasks.

    For other processes all the calls are pickled together, once. So a table that they share travels
    to each worker once, and a task is only a number.
    """
    import joblib

    backend = joblib.parallel.get_active_backend(prefer="threads")[0]
    if getattr(backend, "supports_sharedmem", False):
        stop = stop_signal.get()
        tasks = (joblib.delayed(_run_here)(stop, task, call) for call in calls)
    else:
        calls, name = list(calls), secrets.token_hex(16)
        parcel = _parcel(joblib.wrap_non_picklable_objects((task, calls), keep_wrapper=False), backend)
        tasks = (joblib.delayed(_run_there)(name, parcel, at) for at in range(len(calls)))
    for result in joblib.Parallel(n_jobs, prefer="threads", return_as="generator")(tasks):
        checkpoint()
        yield result


def _run_here(stop: Event | None, task: Callable[..., T], call: tuple[Any, ...]) -> T:
    with cancellable(stop):
        checkpoint()
        return task(*call)


def _parcel(content: Any, backend: Any) -> Any:
    """Bytes as an array, which joblib hands to processes through one mapped file."""
    parcel = np.frombuffer(pickle.dumps(content, pickle.HIGHEST_PROTOCOL), np.uint8)
    # On Dask it is a task's result: unlike scattered data, that is made again if a worker is lost.
    return backend.client.submit(np.asarray, parcel, pure=False) if hasattr(backend, "client") else parcel


def _run_there(name: str, parcel: np.ndarray, at: int) -> Any:
    if (content := _opened.get(name)) is None:
        _opened.clear()
        content = _opened[name] = pickle.loads(parcel.data)
    task, calls = content
    return task(*calls[at])

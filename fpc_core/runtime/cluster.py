"""Sending the folds to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from fpc_core.messages.errors import FPCError

_CONNECT_SECONDS = 10


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Inside the block joblib uses the cluster, whose workers need this library installed."""
    try:
        from distributed import Client
    except ImportError as error:
        raise FPCError("--scheduler needs Dask. Install this package with its cluster extra.") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, TypeError, ValueError) as error:
        raise FPCError(
            f"No Dask scheduler answers at {address}. Give its address, as in tcp://host:8786."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise FPCError(
                f"The scheduler at {address} has no workers. Start one with: dask worker {address}"
            ) from error
        with parallel_config(backend="dask"):
            yield

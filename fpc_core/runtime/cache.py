"""A store of results, bounded in bytes, in which identical work is done once however many threads ask."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Event, Lock
from typing import Any, NamedTuple, TypeVar
from weakref import WeakSet

from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.sizes import Block, Footprint, Opaque

T = TypeVar("T")

DEFAULT_BYTES = 512 * 2**20
_ENTRY_BYTES = 400


class _Entry(NamedTuple):
    value: Any
    loose_bytes: int
    blocks: tuple[int, ...]


class Cache(Opaque):
    """The least recently used entry goes first. What entries share is charged once, until the last goes."""

    def __init__(self, max_bytes: int = DEFAULT_BYTES) -> None:
        self.max_bytes, self.bytes, self.computed = max_bytes, 0, 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._blocks: dict[int, Block] = {}
        self._holders: Counter[int] = Counter()
        self._running: dict[Hashable, Event] = {}
        self._lock = Lock()
        _ALL.add(self)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The stored value, or compute it. If another thread is at it, wait, and take over if it quits."""
        while True:
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return self._entries[key].value
                if (other := self._running.get(key)) is None:
                    done = self._running[key] = Event()
                    break
            while not other.wait(0.05):
                checkpoint()
        try:
            value = compute()
            self.put(key, value)
            return value
        finally:
            with self._lock:
                del self._running[key]
            done.set()

    def peek(self, key: Hashable) -> Any:
        """The stored value, or None."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key].value

    def put(self, key: Hashable, value: Any) -> None:
        footprint = Footprint(value, self._blocks)
        entry = _Entry(value, _ENTRY_BYTES + footprint.loose, tuple(footprint.blocks))
        with self._lock:
            self._remove(key)
            self._entries[key] = entry
            self.bytes += entry.loose_bytes
            for block_id, block in footprint.blocks.items():
                self._holders[block_id] += 1
                if block_id not in self._blocks:
                    self._blocks[block_id] = block
                    self.bytes += block.bytes
            self.computed += 1
            # The newest entry stays even if it alone is too large: someone is about to use it.
            while self.bytes > self.max_bytes and len(self._entries) > 1:
                self._remove(next(iter(self._entries)))

    def discard(self, key: Hashable) -> None:
        with self._lock:
            self._remove(key)

    @staticmethod
    def clear_all() -> None:
        """Empty every cache of this process."""
        for own in list(_ALL):
            with own._lock:
                for key in list(own._entries):
                    own._remove(key)

    @contextmanager
    def scratch(self) -> Iterator["Cache"]:
        """A cache for the block alone. Its entries count against this one's limit, and go at the end."""
        scratch = _Scratch(self)
        try:
            yield scratch
        finally:
            for key in list(scratch.keys):
                scratch.discard(key)

    def _remove(self, key: Hashable) -> None:
        if (entry := self._entries.pop(key, None)) is None:
            return
        self.bytes -= entry.loose_bytes
        for block_id in entry.blocks:
            self._holders[block_id] -= 1
            if not self._holders[block_id]:
                del self._holders[block_id]
                self.bytes -= self._blocks.pop(block_id).bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return _process_cache, ()


_ALL = WeakSet[Cache]()


class _Scratch(Cache):
    def __init__(self, parent: Cache) -> None:
        self.parent, self.keys = parent, set[Hashable]()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        self.keys.add(key)
        return self.parent.get((self, key), compute)

    def peek(self, key: Hashable) -> Any:
        return self.parent.peek((self, key))

    def put(self, key: Hashable, value: Any) -> None:
        self.keys.add(key)
        self.parent.put((self, key), value)

    def discard(self, key: Hashable) -> None:
        self.parent.discard((self, key))


@cache
def _process_cache() -> Cache:
    """A cache sent to a worker becomes that worker's own, so its tasks still share each fold's mining."""
    return Cache()

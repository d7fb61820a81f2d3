"""Roughly how much memory a value keeps alive, and which parts of it other values may share."""

from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

_OBJECT_BYTES = 200
_LONG = 24  # A longer list is judged by a sample.
_SAMPLES = 8


class Block(NamedTuple):
    """An array, a table or a long list. Holding `value` keeps its id from being used again."""

    value: Any
    bytes: int


class Opaque:
    """What a value refers to without keeping it alive, since it lives on anyway."""


class Footprint:
    """A value's `blocks` by id, and the `loose` bytes around them. `known` blocks are not measured again."""

    def __init__(self, value: Any, known: Mapping[int, Block] | None = None) -> None:
        self.blocks: dict[int, Block] = {}
        self._known, self._seen = known or {}, dict[int, Any]()
        self.loose = self._walk(value)

    def _walk(self, value: Any) -> int:
        """Note the blocks in a value, and return its other bytes."""
        while isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
            value = value.base
        if id(value) in self._seen or isinstance(value, Opaque | type | FunctionType | ModuleType):
            return 0
        self._seen[id(value)] = value
        if isinstance(value, str | bytes):
            return len(value) + 50 if len(value) < 10_000 else self._note(value, len(value))
        if isinstance(value, np.ndarray):
            is_plain = value.dtype != object
            return self._note(value, value.nbytes) if is_plain else self._walk_all(value, value.ravel())
        if isinstance(value, pd.DataFrame | pd.Series):
            known = self._known.get(id(value))
            deep = len(value) < 10_000
            return self._note(value, known.bytes if known else int(np.sum(value.memory_usage(deep=deep))))
        if isinstance(value, list | tuple):
            return self._walk_all(value, value)
        if isinstance(value, dict):
            return self._walk_all(value, list(value.values()))
        if hasattr(value, "to_plotly_json"):
            return self._walk(value.to_plotly_json())
        return _OBJECT_BYTES + self._walk(vars(value)) if hasattr(value, "__dict__") else 16

    def _walk_all(self, holder: Any, parts: Any) -> int:
        if isinstance(holder, tuple) and (known := self._known.get(id(holder))):
            return self._note(holder, known.bytes)
        if len(parts) <= _LONG:
            return sum(8 + self._walk(part) for part in parts)
        loose = self._walk(parts[0])  # It brings in what all the parts share.
        shared, self.blocks = self.blocks, {}
        sample = parts[1 :: len(parts) // _SAMPLES]
        own = sum(8 + self._walk(part) for part in sample) + sum(part.bytes for part in self.blocks.values())
        self.blocks = shared
        return loose + self._note(holder, own * len(parts) // len(sample))

    def _note(self, value: Any, size: int) -> int:
        self.blocks[id(value)] = Block(value, size)
        return 0

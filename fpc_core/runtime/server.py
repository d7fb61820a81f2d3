"""What all the visitors of one server share, and how much memory each part may take."""

import os

from fpc_core.runtime.cache import Cache
from fpc_core.runtime.jobs import Jobs
from fpc_core.runtime.memory import WORKING_MEMORY

_MB = 2**20
CACHE_BYTES = 384 * _MB
SEARCH_BYTES = 512 * _MB
UPLOAD_BYTES = 640 * _MB  # For the files of visitors who are away: two of the largest uploads.

CORES = os.cpu_count() or 1

# Keys hold a digest of the data, so only someone who has the same data can reach an entry.
CACHE = Cache(CACHE_BYTES)
JOBS = Jobs(CACHE, max(2, min(CORES, 8)))


def limit_memory() -> None:
    """From now on, large searches take turns."""
    WORKING_MEMORY.limit = SEARCH_BYTES

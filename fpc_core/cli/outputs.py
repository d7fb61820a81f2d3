"""Results go to standard output or a file; notes and progress to standard error."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded


def check_output(output: str | None, *inputs: str | None) -> Path | None:
    """Return the path to write to, or None for standard output. Call it before the work, to fail early."""
    if output is None:
        return None
    from fpc_core.data.export import writable_path

    target = writable_path(output)
    for name in filter(None, inputs):
        with suppress(OSError, RuntimeError):  # A sample's name is no file, and the output may be new.
            if target.samefile(Path(name).expanduser()):
                raise FPCError(
                    f"{output} is also an input, and would be lost. Choose another name for the output."
                )
    return target


def say(notes: Iterable[str]) -> None:
    """A command says each thing once, though the table, the model and its score may all note it."""
    said: set[str] = getattr(sys.stderr, "said", set())
    for text in (worded(note, "command") for note in notes):
        if text not in said:
            said.add(text)
            print(text, file=sys.stderr)


def write_out(content: str | bytes, path: Path | None = None) -> None:
    """Write to the path from `check_output`, or else to standard output.

    Text is UTF-8 whatever the console's own encoding, which may have no ≤.
    """
    if path is not None:
        from fpc_core.data.export import write_whole

        write_whole(path, content)
        return
    if sys.stdout is None:
        raise FPCError("Cannot write the result: standard output is closed.")
    left = memoryview(content.encode() if isinstance(content, str) else content)
    try:
        while left:  # An unbuffered stream may take only a part.
            left = left[sys.stdout.buffer.write(left) :]
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has seen enough, as after `| head`.
        _disconnect(sys.stdout)
    except OSError as error:
        _disconnect(sys.stdout)
        raise FPCError(f"Cannot write the result: {error.strerror}.") from error


class NoteStream:
    """Standard error that never fails: notes that nobody reads must not keep a model from being saved."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self.said = stream, set[str]()

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:
            _disconnect(self._stream)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _disconnect(stream: TextIO) -> None:
    """Python flushes the stream again as it exits, and a second failure would change the status."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())

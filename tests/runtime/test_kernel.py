import _thread
import gc
import signal
import subprocess
import sys
from threading import Timer

import numpy as np
import pytest

from fpc_core.runtime.kernel import kernel


@kernel
def slow_pair(values, rounds):
    """Numba mistakes the interrupt only when it returns arrays inside a tuple."""
    for _ in range(rounds):
        values[0] = np.cos(values[0])
    return values[:1], values[1:]


@pytest.fixture
def ctrl_c_is_heard():
    """A suite that a script starts in the background inherits an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_in_a_kernel_is_a_keyboard_interrupt(ctrl_c_is_heard):
    values = np.zeros(2)
    slow_pair(values, 1)
    assert gc.isenabled()
    with pytest.raises(KeyboardInterrupt):
        Timer(0.05, _thread.interrupt_main).start()
        for _ in range(200):
            slow_pair(values, 5_000_000)


UPGRADES = """
import importlib, pathlib, sys
from numba.core import event

sys.dont_write_bytecode = True
sys.path.insert(0, "")
package = pathlib.Path("product")
package.mkdir()
HEAD = "from fpc_core.runtime.kernel import inlined, lean_kernel\\n"
OUTER = "from product.middle import middle\\n@lean_kernel\\ndef outer(x):\\n    return middle(x)"
MIDDLE = "from product import inner\\nfrom product.sizes import STEP\\n"
MIDDLE += "@inlined\\ndef middle(x):\\n    return inner.inner(x) + STEP"


def run(**files):
    for name, text in files.items():
        (package / f"{name}.py").write_text(HEAD + text)
    for name in [name for name in sys.modules if name.startswith("product")]:
        del sys.modules[name]
    importlib.invalidate_caches()
    with event.install_recorder("numba:compile") as compiled:
        print(importlib.import_module("product.outer").outer(1), "compiled" if compiled.buffer else "cached")


run(outer=OUTER, middle=MIDDLE, sizes="STEP = 10", inner="@inlined\\ndef inner(x):\\n    return x")
run(unrelated="")
run(inner="@inlined\\ndef inner(x):\\n    return 2 * x")
run(sizes="STEP = 200")
"""


def test_a_kernel_is_compiled_again_when_a_helper_or_constant_in_another_file_changes(tmp_path):
    done = subprocess.run([sys.executable, "-c", UPGRADES], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["11 compiled", "11 cached", "12 compiled", "202 compiled"], (
        done.stderr
    )

"""Other threads run during a call, Ctrl-C ends it, and a forked process can make its own."""

import multiprocessing
import subprocess
import sys

import pytest

import wasserproof as wp

# The full audit takes many minutes. The timer's thread can send its signal only if the call has released the GIL.
INTERRUPTED = """
import os, signal, threading
import wasserproof as wp

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    wp.audit(effort="full", threads=1)
except KeyboardInterrupt:
    print(wp.distance([0], [2]).exact)
"""


def test_ctrl_c_ends_a_call_and_the_next_one_works():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True, timeout=60, check=False)
    assert (done.stdout, done.stderr, done.returncode) == ("2\n", "", 0)


def solve_in_parallel():
    assert wp.solve([0], 1, "abs(x1)", domain="x1=[-1,2]", curve=True, threads=2).exact == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own():
    solve_in_parallel()
    child = multiprocessing.get_context("fork").Process(target=solve_in_parallel, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0

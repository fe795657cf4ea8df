"""Whatever goes wrong, earlier files stay whole and the status says what kind of fault it was."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import PROGRAM, as_json, contents, plates, refusal, save, two_blobs, voltgrid

ENDLESS = ("--set", "solver.method=jacobi", "--set", "solver.iterations=1000000000000")


@pytest.fixture
def earlier():
    voltgrid("solve", two_blobs())
    return contents()


@pytest.mark.parametrize("setting", ["solver.max_iterations=1", "solver.tolerance=1e-25"])
def test_no_convergence(earlier, setting):
    words = ("solve", "blobs.png", "--voltage", "rest=5", "--set", setting)
    assert "relative residual of" in voltgrid(*words, status=3).stderr
    summary = as_json(*words, status=3)
    assert not summary["converged"] and summary["relative_residual"] > 0 and summary["energy"] is None
    assert contents() == earlier


@pytest.mark.parametrize("share", [0.001, 0.1, 0.5, 0.999])
def test_a_write_that_fails_part_way(earlier, share):
    limit = int(share * len(earlier["blobs.h5"]))
    done = voltgrid(
        *("solve", "blobs.png", "--voltage", "rest=5", "--set", "output.picture=false"),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "blobs.h5" in done.stderr and "too large" in done.stderr
    assert contents() == earlier


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal(earlier, sign):
    with subprocess.Popen(
        [PROGRAM, "solve", "blobs.png", "--threads", "1", *ENDLESS],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(os.listdir()) < len(earlier) + 2 and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.1)
        process.send_signal(sign)
    assert process.returncode == -sign
    if sign == signal.SIGKILL:
        assert earlier.items() < contents().items()
        voltgrid("solve", "blobs.png")
    assert contents() == earlier


def test_a_long_run_shows_progress():
    words = [PROGRAM, "solve", two_blobs(), "--threads", "1", *ENDLESS]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        line = next((line for line in process.stderr if "iteration" in line), "")
        process.terminate()
    assert "residual" in line


@pytest.mark.parametrize(
    "words, cause",
    [
        (["-o", "blobs.png"], "is the input"),
        (["-o", "link.h5"], "is the input"),
        (["--set", "output.picture=./blobs.png"], "is the input"),
        (["--set", "output.picture=blobs.h5"], "two outputs"),
        (["--set", "output.picture=a.jpg"], "PNG"),
        (["-o", "absent/a.h5"], "folder does not exist"),
        (["-o", "folder"], "is a folder"),
        (["-o", "pipe"], "not an ordinary file"),
    ],
)
def test_an_unusable_output_is_found_before_the_solve(earlier, words, cause):
    Path("link.h5").symlink_to("blobs.png")
    Path("folder").mkdir()
    os.mkfifo("pipe")
    assert cause in refusal("solve", "blobs.png", *ENDLESS, *words)


def test_a_default_name_never_replaces_other_data():
    with h5py.File("run.h5", "w") as file:
        file["measurements"] = np.arange(3)
    assert "not a voltgrid result" in refusal("solve", save(plates()))


def test_a_grid_that_cannot_fit():
    save({"geometry": {"cells": [20000, 20000, 20000]}, "boundary": {"voltage": 1}})
    message = voltgrid("solve", "run.json", status=1).stderr
    assert "not enough memory" in message and "needs at least" in message and "free" in message
    assert set(contents()) == {"run.json"}

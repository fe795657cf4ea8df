"""The program on one to four ranks."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image
from program import PROGRAM, ROOT, contents, plates, save, table, two_blobs, voltgrid
from scipy import ndimage


def launch(*words, status=0, **options):
    done = subprocess.run([os.environ["MPIEXEC"], *map(str, words)], capture_output=True, text=True, timeout=200, **options)
    assert done.returncode == status, done.stderr
    return done


def on(ranks, *words, **options):
    return launch("-n", ranks, PROGRAM, *words, **options)


def complaint(done):
    [line] = [line for line in done.stderr.splitlines() if line.startswith("voltgrid: ")]
    return line


def arrays(path):
    with h5py.File(path) as file:
        return {name: data[...] for name, data in file.items() if isinstance(data, h5py.Dataset)}


def assert_same_result(actual, expected):
    actual, expected = arrays(actual), arrays(expected)
    assert actual.keys() == expected.keys()
    assert abs(len(actual["iteration"]) - len(expected["iteration"])) <= 1
    for name in expected.keys() - {"iteration", "residual_history"}:
        if expected[name].dtype.kind == "f":
            np.testing.assert_allclose(actual[name], expected[name], rtol=0, atol=1e-6 * abs(expected[name]).max())
        else:
            np.testing.assert_array_equal(actual[name], expected[name])


def volume(values, name="volume.h5"):
    with h5py.File(name, "w") as file:
        file["labels"] = values
    return name


def everything():
    labels = np.zeros((23, 30, 26), np.uint8)
    labels[3:20, 4:9, 4:9], labels[8:15, 12:18, 11:15], labels[18:, 22:, :] = 7, 2, 200
    volume(labels)
    volume(1e-3 * np.random.default_rng(1).random(labels.shape), "charge.h5")
    return {
        "geometry": {"file": "volume.h5", "cell_size": 1},
        "length_unit": "mm",
        "electrodes": [
            {"name": "rod", "label": 7, "voltage": 3},
            {"name": "cube", "label": 2, "charge": 1e-13},
            {"name": "ball", "shape": {"type": "sphere", "center": [20, 15, 11], "radius": 2.6}, "voltage": -1},
        ],
        "dielectrics": [{"label": 200, "permittivity": 5}],
        "charges": [{"file": "charge.h5", "dataset": "labels"}],
        "boundary": {"x": "grounded", "y": "periodic", "z": "insulating"},
        "output": {"capacitance": True, "unit_potentials": True, "probes": [{"from": [0, 0, 0], "to": [26, 30, 23], "count": 50}]},
    }


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
@pytest.mark.parametrize("kind", ["volume", "picture"])
def test_every_output_is_that_of_one_rank(kind, ranks):
    words = [save(everything())] if kind == "volume" else [two_blobs(), "--voltage", "1=5", "--voltage", "2=-1"]
    for folder in ("alone", "shared"):
        Path(folder).mkdir()
    voltgrid("solve", *words, "-o", "alone/run.h5")
    assert json.loads(on(ranks, "solve", *words, "-o", "shared/run.h5", "--json").stdout)["ranks"] == ranks

    assert sorted(os.listdir("shared")) == sorted(os.listdir("alone"))
    assert_same_result("shared/run.h5", "alone/run.h5")
    pictures = [np.asarray(Image.open(f"{folder}/run.result.png"), int) for folder in ("alone", "shared")]
    assert abs(pictures[0] - pictures[1]).max() <= 2
    if kind == "volume":
        probed = [[float(row["potential"]) for row in table(f"{folder}/run.probes.csv")] for folder in ("alone", "shared")]
        assert probed[1] == pytest.approx(probed[0], abs=1e-5)


def test_a_run_repeats_to_the_byte():
    run = save(everything())
    on(3, "solve", run)
    first = contents()
    on(3, "solve", run)
    assert contents() == first


def stack(values, name="stack.tif"):
    first, *rest = (Image.fromarray(page[::-1]) for page in values)
    first.save(name, save_all=True, append_images=rest)
    return name


@pytest.mark.parametrize(
    "shape, share, store, ranks",
    [((21, 19, 16), 0.07, volume, 4), ((21, 19, 16), 0.07, volume, 3), ((70, 40), 0.35, volume, 4), ((21, 19, 16), 0.07, stack, 4)],
)
def test_blobs_that_cross_ranks_keep_their_numbers(shape, share, store, ranks):
    white = np.random.default_rng(2).random(shape) < share
    # Reading order starts at the top row, which is the array's last.
    blobs = np.flip(ndimage.label(np.flip(white, -2), np.ones([3] * len(shape)))[0], -2)
    kept = np.flatnonzero(np.bincount(blobs.ravel()) >= 3)[1:]
    expected = np.where(np.isin(blobs, kept), np.searchsorted(kept, blobs) + 1, 0)
    *page, y, x = np.argwhere(expected == len(kept))[0].tolist()
    electrodes = [{"blob": number, "voltage": number} for number in range(1, len(kept))]
    electrodes.append({"pixel": [x, shape[-2] - 1 - y, *page], "voltage": 0})
    on(ranks, "solve", save({"geometry": {"file": store(white), "min_blob": 3}, "electrodes": electrodes}))
    np.testing.assert_array_equal(arrays("run.h5")["region"], expected)


@pytest.mark.parametrize("selectors", [[{"blob": 1}], [{"label": 255}, {"label": 150}, {"label": 60}], [{"color": "#ffffff"}]])
def test_a_stack_with_a_faint_line_across_the_cuts(selectors):
    values = np.zeros((20, 24, 12), np.uint8)
    values[2:18, 3:9, 3:9] = 255
    values[9, 9:14, 5], values[9, 14, 5] = 60, 150
    run = save({"geometry": {"file": stack(values)}, "electrodes": [{**each, "voltage": 1} for each in selectors]})
    voltgrid("solve", run, "-o", "alone.h5")
    on(4, "solve", run)
    assert_same_result("run.h5", "alone.h5")


def test_a_grid_too_thin_to_divide_is_solved_by_one_rank():
    run = plates(geometry={"cells": [20, 6], "cell_size": [1, 2]})
    summary = json.loads(on(4, "solve", save(run), "--json").stdout)
    assert summary["ranks"] == 1 and "too thin" in summary["notes"][-1]
    np.testing.assert_allclose(arrays("run.h5")["potential"][:, 0], [0, 1, 3, 5, 7, 8], atol=1e-6)


def test_line_and_the_commands_that_need_one_rank():
    words = ["line", ROOT / "inputs/microstrip_pair.json", "--json"]
    assert json.loads(on(3, *words).stdout) == pytest.approx(json.loads(voltgrid(*words).stdout), rel=1e-6)
    assert on(2, "schema").stdout == voltgrid("schema").stdout
    assert on(2, "selftest").stdout.count("checks passed") == 1
    assert on(2, "inspect", two_blobs()).stdout.count("blobs.json") == voltgrid("inspect", "blobs.png", "-o", "b.json").stdout.count("b.json")


def test_a_sweep_spreads_its_points_and_resumes():
    run = save(plates(sweep={"electrodes.high.voltage": [1, 2, 3, 4], "solver.max_iterations": [1, 50]}))
    voltgrid("sweep", run, "-o", "alone", status=3)
    assert "4 solved, 0 kept from before, 4 failed" in on(3, "sweep", run, "-o", "shared", status=3).stdout

    def figures(folder):
        return [{key: cell for key, cell in row.items() if "seconds" not in key and key != "memory_bytes"} for row in table(f"{folder}/summary.csv")]

    assert figures("shared") == figures("alone")
    Path("shared/run-0004.h5").unlink()
    assert "1 solved, 3 kept" in on(2, "sweep", run, "-o", "shared", status=3).stdout
    assert figures("shared") == figures("alone")


def test_a_sweep_solves_each_point_on_one_rank_only():
    run = save(plates(sweep={"electrodes.high.voltage": [1, 2, 3, 4]}))
    # The second rank works in another folder, so its results show which points were its own.
    Path("second/out").mkdir(parents=True)
    words = [PROGRAM, "sweep", Path(run).resolve(), "-o", "out"]
    launch("-n", 1, *words, ":", "-n", 1, "-wdir", Path("second").resolve(), *words)
    assert sorted(os.listdir("second/out")) == ["run-0002.h5", "run-0004.h5"]
    assert sorted(os.listdir("out")) == ["run-0001.h5", "run-0003.h5", "summary.csv"]


def one_bad_density():
    density = np.zeros((12, 20))
    density[10, 3] = np.nan
    return plates(charges=[{"file": volume(density), "dataset": "labels"}])


def one_grey_voxel():
    values = np.zeros((12, 20), np.uint8)
    values[1, 1], values[5, 5] = 9, 4
    return {"geometry": {"file": volume(values)}, "electrodes": [{"blob": "rest", "voltage": 1}]}


def one_label_left_over():
    return {**one_grey_voxel(), "electrodes": [{"label": 9, "voltage": 1}]}


@pytest.mark.parametrize(
    "run, status",
    [
        (lambda: plates(boundry="grounded"), 2),
        (lambda: plates(solver={"max_iterations": 1}), 3),
        (lambda: plates(output={"file": "no/such/folder.h5"}), 2),
        (lambda: plates(boundary="grounded", output={"capacitance": True}), 2),  # Found while the result is open.
        (one_bad_density, 2),
        (one_grey_voxel, 2),
        (one_label_left_over, 2),
    ],
)
def test_an_error_on_any_rank_ends_all_with_one_message(run, status):
    voltgrid("solve", save(plates()))
    save(run())
    before = contents()
    assert complaint(on(3, "solve", "run.json", status=status))[:90] == complaint(voltgrid("solve", "run.json", status=status))[:90]
    assert contents() == before


def test_a_rank_that_cannot_write_its_block_leaves_the_earlier_result():
    run = save(plates(geometry={"cells": [2000, 1200], "cell_size": 0.01}))
    voltgrid("solve", save(plates(), "earlier.json"), "-o", "run.h5")
    before = contents()
    # Only the second rank meets this limit on file size, halfway through the result.
    done = launch("-n", 1, PROGRAM, "solve", run, ":", "-n", 1, "prlimit", "--fsize=30000000", PROGRAM, "solve", run, status=1)
    assert "run.h5" in complaint(done)
    assert contents() == before

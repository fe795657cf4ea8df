from pathlib import Path

import h5py
import numpy as np
from PIL import Image
from program import PLATES_CAPACITANCE, as_json, contents, plates, refusal, save, table, two_blobs, voltgrid
from pytest import approx

VOLTAGE = "electrodes.high.voltage"


def sweep(run, status=0):
    text = voltgrid("sweep", save(run), "-o", "out", status=status).stdout
    return text, table("out/summary.csv")


def test_every_combination_gets_a_result_and_a_row():
    _, rows = sweep(plates(sweep={VOLTAGE: [-1, 2], "solver.method": ["multigrid", "sor"]}))
    assert [list(row.values())[:2] for row in rows] == [[v, m] for v in ("-1", "2") for m in ("multigrid", "sor")]
    assert [float(row["charge.high"]) / PLATES_CAPACITANCE for row in rows] == approx([-1, -1, 2, 2], rel=1e-5)
    assert set(contents()) == {"run.json", "out/summary.csv", *(f"out/{row['file']}" for row in rows)}
    with h5py.File(f"out/{rows[2]['file']}") as file:
        assert file["potential"][-1, 0] == 2


def test_a_long_voltage_sweep_equals_single_solves():
    run = plates(
        sweep={VOLTAGE: list(range(-4, 5))},
        charges=[{"shape": {"type": "circle", "center": [7, 5], "radius": 2}, "density": 1e-5}],
        output={"capacitance": True},
    )
    run["electrodes"][0]["voltage"] = 3
    _, rows = sweep(run)
    for row in rows[0], rows[4], rows[8]:
        single = as_json("solve", "run.json", "--set", f"{VOLTAGE}={row[VOLTAGE]}")
        assert float(row["energy"]) / single["energy"] == approx(1)
        assert float(row["mutual.low.high"]) / PLATES_CAPACITANCE == approx(1)
        with h5py.File("run.h5") as want, h5py.File(f"out/{row['file']}") as got:
            assert got["potential"][...] == approx(want["potential"][...], abs=1e-5)


def test_it_resumes_and_solves_again_only_what_is_missing_damaged_or_changed():
    _, first = sweep(plates(sweep={VOLTAGE: [1, 2, 3, 4]}))
    kept = Path("out/run-0001.h5").stat().st_ino
    Path("out/summary.csv").unlink()
    Path("out/run-0002.h5").unlink()
    Path("out/run-0003.h5").write_bytes(Path("out/run-0003.h5").read_bytes()[:3000])
    text, rows = sweep(plates(sweep={VOLTAGE: [1, 2, 3, 5]}))
    assert "3 solved, 1 kept" in text
    assert Path("out/run-0001.h5").stat().st_ino == kept and rows[0] == first[0]
    assert [row["voltage.high"] for row in rows] == ["1", "2", "3", "5"]


def test_a_changed_picture_is_solved_again():
    run = {
        "geometry": {"file": two_blobs()},
        "electrodes": [{"name": "high", "blob": "rest", "voltage": 1}],
        "sweep": {VOLTAGE: [1, 2]},
    }
    _, before = sweep(run)
    assert "0 solved, 2 kept" in sweep(run)[0]
    Image.fromarray(np.roll(Image.open("blobs.png"), 3, 0)).save("blobs.png")
    text, after = sweep(run)
    assert "2 solved, 0 kept" in text and after[0]["energy"] != before[0]["energy"]


def test_a_failed_point_loses_nothing_else():
    run = {"geometry": {"file": two_blobs()}, "electrodes": [{"blob": "rest", "voltage": 1}]}
    _, rows = sweep({**run, "sweep": {"solver.max_iterations": [1, 50]}}, status=3)
    assert [(row["status"], row["converged"]) for row in rows] == [("not converged", "false"), ("done", "true")]
    _, rows = sweep({**run, "sweep": {"geometry.file": ["=absent.png", 5, "blobs.png"]}}, status=2)
    assert [row["status"] for row in rows] == ["bad input", "bad input", "done"]
    assert rows[0]["geometry.file"] == "'=absent.png" and "absent.png" in rows[0]["message"]
    assert [row["file"] for row in rows] == ["", "", "run-0003.h5"]


def test_a_sweep_that_cannot_run_leaves_the_earlier_one():
    sweep(plates(sweep={VOLTAGE: [1, 2]}))
    for run, cause in [
        (plates(), "sweep"),
        (plates(sweep={"execution.threads": [1, 2]}), "execution"),
        (plates(sweep={VOLTAGE: [1, 2]}, boundary="nonsense"), "boundary"),
        (plates(sweep={VOLTAGE: [1, 2]}, geometry={"file": "absent.png"}), "absent.png"),
    ]:
        assert cause in refusal("sweep", save(run), "-o", "out")


def test_pictures_on_request():
    sweep(plates(sweep={VOLTAGE: [1]}))
    voltgrid("sweep", "run.json", "-o", "out", "--pictures")
    assert Image.open("out/run-0001.result.png").format == "PNG"

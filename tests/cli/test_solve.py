import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image
from program import PLATES_CAPACITANCE, as_json, box, contents, plates, refusal, save, table, two_blobs, voltgrid
from pytest import approx


def test_a_picture_with_voltages():
    text = voltgrid("solve", "--voltage", "1=100", two_blobs(), "--voltage", "rest=-50").stdout
    assert set(contents()) == {"blobs.png", "blobs.h5", "blobs.result.png"}
    with h5py.File("blobs.h5") as file:
        upright = file["potential"][...][::-1]
    assert (upright[7, 10], upright[30, 40]) == (100, -50)
    for fact in ("60 x 40", "x from 0 to 60", "x_min grounded", "y_max grounded", "1 m", "converged in"):
        assert fact in text
    assert min(Image.open("blobs.result.png").size) > 600


def test_with_no_voltage_every_blob_is_at_one_volt_and_the_summary_says_so():
    summary = as_json("solve", two_blobs())
    assert {electrode["voltage"] for electrode in summary["electrodes"]} == {1}
    assert any("1 V" in note for note in summary["notes"])


def test_the_summary_of_plates():
    summary = as_json("solve", save(plates()))
    assert summary["converged"] and summary["cells"] == 240 and summary["relative_residual"] <= 1e-8
    assert summary["max_field"] == approx(1000)
    assert summary["energy"] / PLATES_CAPACITANCE == approx(32)
    assert [(e["name"], e["voltage"]) for e in summary["electrodes"]] == [("low", 0), ("high", 8)]
    assert [e["charge"] / PLATES_CAPACITANCE for e in summary["electrodes"]] == approx([-8, 8])
    seconds = summary["seconds"]
    assert list(seconds) == ["startup", "read", "setup", "solve", "write", "total"]
    assert min(seconds.values()) >= 0 and sum(seconds.values()) <= 2 * seconds["total"]


def test_outputs_follow_the_result_and_set_changes_any_key():
    Path("out").mkdir()
    run = save(plates(output={"capacitance": True, "probes": [{"point": [3, 4]}]}))
    summary = as_json("solve", run, "-o", "out/a.b.h5", "--set", "electrodes.high.voltage=-2")
    assert summary["electrodes"][1]["voltage"] == -2
    endings = ("h5", "result.png", "probes.csv", "maxwell.csv", "mutual.csv")
    assert set(contents()) == {run, *(f"out/a.b.{ending}" for ending in endings)}


def test_tables_hold_the_figures_and_names_stay_text():
    run = plates(output={"capacitance": True, "probes": [{"name": "@cut", "from": [5, 3], "to": [5, 9], "count": 4}]})
    run["electrodes"][0]["name"], run["electrodes"][1]["name"] = "=1+1", 'a,"b" <ü>'
    summary = as_json("solve", save(run))
    assert summary["capacitance"]["names"] == ["=1+1", 'a,"b" <ü>']
    assert np.array(summary["capacitance"]["maxwell"]) / PLATES_CAPACITANCE == approx(np.array([[1, -1], [-1, 1]]))

    rows = table("run.mutual.csv")
    assert [row["electrode"] for row in rows] == ["'=1+1", 'a,"b" <ü>']
    assert float(rows[1]["'=1+1"]) == summary["capacitance"]["mutual"][1][0]
    rows = table("run.probes.csv")
    assert {row["probe"] for row in rows} == {"'@cut"}
    assert [float(row["y"]) for row in rows] == approx([3e-3, 5e-3, 7e-3, 9e-3])
    assert [float(row["potential"]) for row in rows] == approx([1, 3, 5, 7])
    assert float(rows[1]["field_y"]) == approx(-1000)


def test_conductors_that_meet_have_a_potential_but_no_charge():
    run = plates()
    run["electrodes"].append({"name": "post", "shape": box([9, 2], [11, 5]), "voltage": 3})
    summary = as_json("solve", save(run))
    assert summary["energy"] is None
    assert [e["charge"] is None for e in summary["electrodes"]] == [True, False, True]
    assert set(summary["contacts"][0]["between"]) == {"low", "post"}
    assert "meet at" in voltgrid("solve", "run.json").stdout
    assert "post" in refusal("solve", "run.json", "--set", "output.capacitance=true")


def test_a_fixed_count_of_iterations_is_no_failure():
    settings = ("--set", "solver.method=jacobi", "--set", "solver.iterations=3")
    summary = as_json("solve", two_blobs(), *settings)
    assert (summary["converged"], summary["iterations"]) == (False, 3)
    assert "NOT CONVERGED" in voltgrid("solve", "blobs.png", *settings).stdout


def test_any_thread_count_gives_the_same_files():
    voltgrid("solve", two_blobs(), "--threads", 1)
    first = contents()
    voltgrid("solve", "blobs.png", "--kokkos-num-threads=3")
    assert contents() == first


@pytest.mark.parametrize("volts, unit, size", [(1e-12, "nm", 1), (1e12, "m", 1000), (0, "m", 1)])
def test_extreme_scales(volts, unit, size):
    run = {
        "geometry": {"cells": [1, 7], "cell_size": size},
        "length_unit": unit,
        "boundary": {"x": "insulating", "y_min": "grounded", "y_max": {"voltage": volts}},
    }
    voltgrid("solve", save(run))
    with h5py.File("run.h5") as file:
        assert file["potential"][:, 0] == approx(volts * (np.arange(7) + 0.5) / 7, rel=1e-6, abs=0)
    voltgrid("plot", "run.h5", "--field", "--log")


@pytest.mark.parametrize(
    "words, cause",
    [
        (["solve", "absent.json"], "absent.json"),
        (["solve", "absent.png", "--voltage", "1=1"], "absent.png"),
        (["solve", "run.json", "--voltage", "1=1"], "--set"),
        (["solve", "run.json", "--set", "solver.tolerence=1e-3"], "tolerance"),
        (["solve", "run.json", "--set", 'output.probes=[{"point": [50, 1]}]'], "outside"),
        (["solve", "run.json", "--threads", "0"], "--threads"),
        (["solve", "run.json", "--nonsense"], "--nonsense"),
        (["solve"], "input"),
        (["slove"], "slove"),
        ([], "name a command"),
    ],
)
def test_bad_arguments(words, cause):
    save(plates())
    assert cause in refusal(*words)


def test_help_version_and_schema():
    for command in ("solve", "inspect", "plot", "sweep", "line", "selftest", "schema"):
        assert command in voltgrid("--help").stdout
        assert f"Examples:\n  voltgrid {command}" in voltgrid(command, "--help").stdout
    assert voltgrid("--version").stdout.startswith("voltgrid 0.")
    assert "geometry" in json.loads(voltgrid("schema").stdout)["properties"]


def test_selftest_names_the_device_and_passes():
    text = voltgrid("selftest").stdout
    assert as_json("solve", save(plates()))["device"] in text
    assert "checks passed" in text and "FAILED" not in text

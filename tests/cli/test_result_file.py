"""An asymmetric 5 x 4 x 3 case with unequal spacing, read as other programs read it."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from program import as_json, plates, refusal, save, voltgrid
from pytest import approx

FIXTURES = Path(__file__).parent / "fixtures"
CENTRES = {"x": 10.5 + np.arange(5), "y": 21 + 2 * np.arange(4), "z": 31.5 + 3 * np.arange(3)}


@pytest.fixture(params=["today", "format 1"])
def result(request):
    if request.param == "format 1":
        return FIXTURES / "format1.h5"
    voltgrid("solve", FIXTURES / "format1.json")
    return Path("format1.h5")


def test_h5py(result):
    with h5py.File(result) as file:
        potential, field = file["potential"], file["electric_field"]
        assert (potential.shape, potential.dtype, field.shape) == ((3, 4, 5), np.float64, (3, 4, 5, 3))
        assert (potential.attrs["units"], field.attrs["units"]) == ("V", "V/m")
        for dimension, axis in zip(potential.dims, "zyx"):
            assert dimension[0].name == f"/{axis}" and dimension[0].attrs["units"] == "m"
            assert dimension[0][...] == approx(CENTRES[axis] * 1e-3)
        assert np.argwhere(file["region"][...] == 1).tolist() == [[1, 2, 3]]
        assert potential[1, 2, 3] == 7
        # The field points away from the tip, along each axis in turn.
        assert field[1, 2, 4, 0] > 0 > field[1, 2, 2, 0]
        assert field[1, 3, 3, 1] > 0 > field[1, 1, 3, 1]
        assert field[2, 2, 3, 2] > 0 > field[0, 2, 3, 2]
        assert 7 * file["unit_potentials"][0] - 2 * file["unit_potentials"][1] == approx(potential[...], abs=1e-6)
        assert file["residual_history"][-1] <= 1e-8

        assert file.attrs["format_version"] == 1
        assert json.loads(file.attrs["run"])["solver"]["tolerance"] == 1e-8
        assert all(file.attrs[name] for name in ("version", "backend", "device"))


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_xarray(result, engine):
    with xarray.open_dataset(result, engine=engine) as data:
        assert data.potential.dims == ("z", "y", "x")
        assert data.potential.sel(x=13.5e-3, y=25e-3, z=34.5e-3, method="nearest") == 7
        assert data.electric_field.sel(component="y").shape == (3, 4, 5)
        assert data.unit_potentials.sel(electrode="tip")[1, 2, 3] == 1
        assert data.region_name.values.tolist() == ["vacuum", "tip", "pad", "glass"]
        charges = data.capacitance_maxwell.values @ data.voltage.values
        assert charges / data.charge.values == approx([1, 1])
        assert (data.charge.units, data.capacitance_mutual.units) == ("C", "F")


def test_the_vtk_image(result):
    with h5py.File(result) as file:
        image = file["VTKHDF"]
        assert image.attrs["Type"] == b"ImageData"
        assert image.attrs["WholeExtent"].tolist() == [0, 5, 0, 4, 0, 3]
        assert image.attrs["Origin"] == approx([0.01, 0.02, 0.03])
        assert image.attrs["Spacing"] == approx([1e-3, 2e-3, 3e-3])
        assert image.attrs["Direction"].tolist() == np.eye(3).ravel().tolist()
        for name in ("potential", "electric_field", "region"):
            assert image["CellData"][name] == file[name]


@pytest.mark.parametrize("words", [[], ["--field", "--slice", "x"], ["--unit-potential", "pad", "--slice", "y=21"]])
def test_plot_reads_it(result, words):
    voltgrid("plot", result, *words, "--size", 200, "-o", "a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_two_dimensions_and_a_choice_of_fields():
    summary = as_json("solve", save(plates(output={"fields": ["electric_field"], "picture": False})))
    with h5py.File("run.h5") as file:
        assert not {"potential", "region", "z"} & set(file)
        assert file["electric_field"][5, 7] == approx([0, -1000], abs=1e-3)
        assert file["VTKHDF"].attrs["WholeExtent"].tolist() == [0, 20, 0, 12, 0, 0]
        assert file["charge"].attrs["units"] == "C/m"
        del summary["seconds"]
        assert json.loads(file.attrs["summary"]) == summary
    assert "output.fields" in refusal("plot", "run.h5")
    voltgrid("plot", "run.h5", "--field")


def test_the_stored_run_repeats_the_result():
    first = as_json("solve", FIXTURES / "format1.json")
    with h5py.File("format1.h5") as file:
        Path("again.json").write_text(file.attrs["run"])
    assert as_json("solve", "again.json")["electrodes"] == first["electrodes"]

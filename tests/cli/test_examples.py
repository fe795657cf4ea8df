"""Each file in inputs/ against an independent figure."""

import numpy as np
import xarray
from program import EPS0, LIGHT, ROOT, as_json, table, voltgrid
from pytest import approx
from scipy import special

INPUTS = ROOT / "inputs"


def states(name, figure):
    return figure in (INPUTS / name).read_text()


def test_electrodes():
    voltages = ("--voltage", "1=100", "--voltage", "rest=0")
    summary = as_json("solve", INPUTS / "electrodes.png", *voltages, "--set", "output.fields=[]")
    assert summary["cells"] == 3000**2 and summary["iterations"] <= 10
    assert summary["max_field_place"] == approx([1500, 1200], abs=3)  # The needle's point.
    assert summary["electrodes"][0]["charge"] * 100 / 2 / summary["energy"] == approx(1, rel=1e-5)


def test_coax():
    exact = np.log(385 / 115) / (2 * np.pi * EPS0 * LIGHT * np.sqrt(2.1))
    assert as_json("line", INPUTS / "coax.png")["impedance"] == approx(exact, rel=3e-3)


def test_einzel_lens():
    # A tube of radius 5 whose wall potential rises linearly across gaps of 0.5, at 5 from the centre.
    zeros = special.jn_zeros(0, 30)
    smoothing = np.sinh(zeros * 0.05) / (zeros * 0.05)
    exact = 1000 * (1 - 2 * np.sum(np.exp(-zeros) * smoothing / (zeros * special.j1(zeros))))
    assert states("einzel_lens.json", f"{exact:.1f} V")
    voltgrid("solve", INPUTS / "einzel_lens.json")
    assert float(table("einzel_lens.probes.csv")[40]["potential"]) == approx(exact, rel=5e-4)


def test_strip_detector():
    # Halfway between two planes, under a strip as wide as the pitch.
    exact = 2 / np.pi * np.arctan(np.tanh(np.pi * 80 / (4 * 300)))
    assert states("strip_detector.json", f"{exact:.3f}")
    voltgrid("solve", INPUTS / "strip_detector.json")
    with xarray.open_dataset("strip_detector.h5", engine="h5netcdf") as data:
        middle = data[["unit_potentials", "potential"]].isel(x=[599, 600], y=[149, 150]).mean(["x", "y"])
        assert float(middle.unit_potentials.sel(electrode="readout")) == approx(exact, rel=5e-3)
        assert float(middle.potential) == approx(50 + 0.1602 * 150e-6**2 / (2 * 11.7 * EPS0), rel=5e-3)


def pair_capacitance(permittivity, odd):
    """Of one track, by Galerkin's method: Chebyshev charges with the edge singularity, Fourier modes of the box."""
    half_box, below, above, centre, half_width = 1.5, 0.2, 1.3, 0.25, 0.15
    k = (np.arange(1, 50000) - (0 if odd else 0.5)) * np.pi / half_box
    order = np.arange(6)[:, None]
    modes = special.jv(order, k * half_width) * (np.sin if odd else np.cos)(k * centre + order * np.pi / 2)
    green = 2 / half_box / (k * (permittivity / np.tanh(k * below) + 1 / np.tanh(k * above)))
    return EPS0 * np.linalg.inv((modes * green) @ modes.T)[0, 0]


def test_microstrip_pair():
    line = as_json("line", INPUTS / "microstrip_pair.json")
    for mode, odd in (("odd", True), ("even", False)):
        exact = 1 / (LIGHT * np.sqrt(pair_capacitance(4.4, odd) * pair_capacitance(1, odd)))
        assert states("microstrip_pair.json", f"{exact:.1f} ohm")
        assert line[f"impedance_{mode}"] == approx(exact, rel=6e-3)


def test_ion_trap():
    voltgrid("solve", INPUTS / "ion_trap.json", "--set", "output.fields=[]")
    along_x, along_y = table("ion_trap.probes.csv")[:2]
    assert (float(along_x["potential"]), float(along_y["potential"])) == approx((25, -25), rel=1e-2)
    assert float(along_x["field_x"]) == approx(-1e5, rel=1e-2)

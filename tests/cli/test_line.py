import numpy as np
import pytest
from PIL import Image
from program import EPS0, LIGHT, as_json, box, plates, refusal, save, voltgrid
from pytest import approx

COLORS = {"r": "ff0000", "g": "00ff00", "b": "0000ff", ".": "ffffff", "t": "8235ef", "x": "caff00"}


def drawing(*rows):
    pixels = np.array([[list(bytes.fromhex(COLORS[letter])) for letter in row] for row in rows], np.uint8)
    Image.fromarray(pixels.repeat(4, 0).repeat(4, 1)).save("line.bmp")
    return "line.bmp"


def impedance(capacitance, in_vacuum):
    """From capacitances in units of eps0."""
    return 1 / (LIGHT * EPS0 * np.sqrt(capacitance * in_vacuum))


@pytest.mark.parametrize("words, ptfe", [([], 2.1), (["-d", "8235EF=3"], 3)])
def test_layered_plates(words, ptfe):
    line = as_json("line", "-d", "caff00=4.4", drawing("rrrrrr", "......", "tttttt", "xxxxxx", "gggggg"), *words)
    capacitance = 6 / (1 + 1 / ptfe + 1 / 4.4)
    assert line["capacitance"] / EPS0 == approx(capacitance)
    assert line["effective_permittivity"] == approx(capacitance / 2)
    assert line["impedance"] == approx(impedance(capacitance, 2))
    assert line["velocity"] == approx(LIGHT / np.sqrt(capacitance / 2))
    assert line["inductance"] == approx(line["impedance"] / line["velocity"])


def test_a_coupler():
    line = as_json("line", drawing("gg", "tt", "rr", "..", "bb", "tt", "gg"))
    odd, even = impedance(2 * 2.1 + 4, 2 + 4), impedance(2 * 2.1, 2)
    assert (line["impedance_odd"], line["impedance_even"]) == approx((odd, even))
    assert (line["impedance_differential"], line["impedance_common"]) == approx((2 * odd, even / 2))
    assert f"Differential impedance {2 * odd:.6g} ohm" in voltgrid("line", "line.bmp").stdout


def test_a_run_file_with_a_floating_conductor():
    run = plates(dielectrics=[{"shape": box([0, 0], [20, 12]), "permittivity": 4}])
    run["electrodes"].append({"shape": box([0, 5], [20, 8]), "charge": 0})
    assert as_json("line", save(run))["impedance"] == approx(impedance(4 * 20 / 5, 20 / 5))


@pytest.mark.parametrize(
    "rows, words, cause",
    [
        (["r..", "g.."], [], "shorted"),
        (["rb.", "...", "ggg"], [], "shorted"),
        (["rrr", "ggg", "..."], [], "shorted"),
        (["r..", "..b"], [], "no ground"),
        (["g..", "..b"], [], "no live"),
        (["rr", "xx", "gg"], [], "-d caff00=Er"),
        (["rr", "xx", "gg"], ["-d", "caff00=-2"], "positive"),
        (["rr", "xx", "gg"], ["-d", "caff00=0"], "positive"),
        (["rr", "xx", "gg"], ["-d", "caff00=2,2"], "as in -d"),
        (["rr", "..", "gg"], ["-d", "ff0000=2"], "conductor"),
    ],
)
def test_drawings_that_are_no_line(rows, words, cause):
    assert cause in refusal("line", drawing(*rows), *words)


@pytest.mark.parametrize(
    "setting, cause",
    [
        ("electrodes.high.voltage=0", "no live"),
        ("electrodes.low.voltage=1", "no ground"),
        ("boundary=grounded", "shorted"),
        ('boundary={"voltage": 2}', "not at 0 V"),
        ("geometry.coordinates=axisymmetric", "Cartesian"),
    ],
)
def test_runs_that_are_no_line(setting, cause):
    assert cause in refusal("line", save(plates()), "--set", setting)

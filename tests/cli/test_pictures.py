"""inspect and plot."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image
from program import ROOT, as_json, contents, plates, refusal, save, two_blobs, voltgrid


def entries(run_file, selector):
    return [electrode[selector] for electrode in json.loads(Path(run_file).read_text())["electrodes"]]


def test_inspect_lists_blobs_and_starts_a_run_that_solves_from_any_folder():
    Path("runs").mkdir()
    text = voltgrid("inspect", two_blobs("Zeichnung ü.PNG"), "-o", "runs/a.json").stdout
    rows = [line.split()[:2] for line in text.splitlines() if line[:1].isdigit()]
    assert rows == [["1", "50"], ["2", "200"]]
    assert set(contents()) == {"Zeichnung ü.PNG", "runs/a.json", "runs/a.numbered.png"}
    assert [e["voltage"] for e in as_json("solve", "runs/a.json")["electrodes"]] == [1, 0]


def test_inspect_keeps_a_run_file_that_exists():
    Path("blobs.json").write_text("my work")
    assert "Kept" in voltgrid("inspect", two_blobs()).stdout
    assert Path("blobs.json").read_text() == "my work"


def test_inspect_colours():
    pixels = np.full((30, 30, 3), 255, np.uint8)
    pixels[5:10, 5:10], pixels[20:25, 20:25] = (255, 0, 0), (0, 0, 255)
    Image.fromarray(pixels).save("a.png")
    assert "#0000ff" in voltgrid("inspect", "a.png").stdout
    assert entries("a.json", "color") == ["#ff0000", "#0000ff"]
    assert as_json("solve", "a.json")["electrodes"][0]["charge"] > 0


def test_inspect_a_volume_of_labels():
    labels = np.zeros((12, 14, 16), np.int32)
    labels[2:8, 2:8, 2:6], labels[3:9, 3:9, 9:14] = 300, 7
    with h5py.File("a.h5", "w") as file:
        file["labels"] = labels
    voltgrid("inspect", "a.h5")
    assert sorted(entries("a.json", "label")) == [7, 300]
    assert as_json("solve", "a.json")["cells"] == labels.size
    assert "0 to 11" in refusal("inspect", "a.h5", "--page", 12)


def test_inspect_a_drawing_in_black_on_white():
    Image.fromarray(255 - np.array(Image.open(two_blobs()))).save("a.png")
    assert "invert" in voltgrid("inspect", "a.png", "-o", "doubtful.json").stdout
    voltgrid("inspect", "--invert", "a.png")
    assert entries("a.json", "blob") == [1, 2]
    assert as_json("solve", "a.json")["converged"]


def test_plot_draws_what_solve_drew_and_each_option_changes_it():
    voltgrid("solve", two_blobs())
    voltgrid("plot", "blobs.h5")
    assert Path("blobs.potential.png").read_bytes() == Path("blobs.result.png").read_bytes()
    options = [[], ["--field"], ["--field", "--log"], ["--range", -1, 0.5], ["--contours", 0], ["--title", "Ω"]]
    pictures = set()
    for words in options:
        voltgrid("plot", *words, "blobs.h5", "--size", 200, "-o", "a.png")
        pictures.add(Path("a.png").read_bytes())
    assert len(pictures) == len(options)


@pytest.mark.parametrize(
    "words, cause",
    [
        (["--slice", "w"], "x, y or z"),
        (["--slice", "z=40"], "from 30 to 39 mm"),
        (["--slice", "z=3,5"], "number"),
        (["--range", 2, 1], "--range"),
        (["--field", "--log", "--range", 0, 1], "above zero"),
        (["--unit-potential", "top"], "tip"),
        (["-o", "a.pdf"], "PNG"),
    ],
)
def test_plot_refuses(words, cause):
    assert cause in refusal("plot", ROOT / "tests/cli/fixtures/format1.h5", *words)


def test_plot_refuses_files_that_it_would_misread():
    assert "cannot be read as a result" in refusal("plot", save(plates()))
    shutil.copy(ROOT / "tests/cli/fixtures/format1.h5", "a.h5")
    with h5py.File("a.h5", "r+") as file:
        file.attrs["cells"] = [5, 4, 300]
    assert "shape" in refusal("plot", "a.h5")
    with h5py.File("a.h5", "r+") as file:
        file.attrs["format_version"] = 99
    assert "format 99" in refusal("plot", "a.h5")

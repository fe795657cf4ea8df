"""Runs every command in the README and the manual.

They run on the build under test, whichever preset they name, and benchmarks get small grids. Those that compile
something take many minutes, so they run only with VOLTGRID_SLOW_TESTS=1, in a fresh clone.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import EPS0, ROOT, table
from pytest import approx

BUILD = Path(os.environ["VOLTGRID_BUILD"])
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMPILES = re.compile(r"quickstart[.]sh|cmake --(preset|build) ")


def blocks(page, language=r"\w+"):
    return re.findall(rf"```({language})\n(.*?)```", page.read_text(), re.DOTALL)


def shell(text, **changes):
    done = subprocess.run(["bash", "-ec", text], env={**os.environ, **changes}, capture_output=True, text=True)
    assert done.returncode == 0, text + done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder like the checkout's root, with the files of the reader's own that the pages name."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "shims"), str(BUILD), os.environ["PATH"]]))
    for name in ("inputs", "bench"):
        Path(name).symlink_to(ROOT / name)
    for folder in ("build", "shims"):
        Path(folder).mkdir()
    for preset in ("openmp", "mpi", "cuda"):
        Path("build", preset).symlink_to(BUILD)
    Path("shims/srun").write_text('#!/bin/sh\nexec "$MPIEXEC" -n 2 "$@"\n')
    Path("shims/srun").chmod(0o755)

    pixels = np.zeros((100, 200), np.uint8)
    pixels[30:50, 110:130] = pixels[70:90, 20:60] = 255
    Image.fromarray(pixels).save("lens.png")
    Image.fromarray(255 - pixels).save("scan.jpg")
    Path("lens.json").write_text(blocks(ROOT / "docs/run-file.md", "json")[0][1])
    for name in ("mine", "new", "old"):
        shutil.copy(ROOT / "bench/results/h100.json", f"{name}.json")


def with_small_benchmarks(text):
    text = re.sub(r"--sizes \S+|--benchmark_(min_time|repetitions)=\S+", "", text)
    text = text.replace("voltgrid-bench", "voltgrid-bench --sizes 96x96,32x32x32 --benchmark_min_time=0")
    return text if (BUILD / "voltgrid-hypre").exists() else text.replace("--hypre", "")


def run_page(name):
    """Each line of a `text` block must be in the output so far."""
    output = ""
    for language, text in blocks(ROOT / name):
        if language == "sh" and not COMPILES.search(text):
            output += shell(with_small_benchmarks(text))
        elif language == "text":
            assert not set(text.splitlines()) - set(output.splitlines())
        elif language == "json" and str(name) == "docs/tutorial.md":
            Path("cable.json").write_text(text)
    return output


def has_quick_commands(page):
    return any(not COMPILES.search(text) for _, text in blocks(page, "sh"))


@pytest.mark.parametrize("page", [page for page in PAGES if has_quick_commands(page) and page.stem not in ("tutorial", "commands")], ids=lambda page: page.stem)
def test_the_commands_of_a_page_succeed(page, desk):
    if page.stem == "mpi" and not os.environ["MPIEXEC"]:
        pytest.skip("this build has no MPI")
    if "voltgrid-bench" in page.read_text() and not (BUILD / "voltgrid-bench").exists():
        pytest.skip("voltgrid-bench is not built")
    assert run_page(page.relative_to(ROOT))


def test_the_tutorial(desk):
    run_page("docs/tutorial.md")
    exact = 2 * np.pi * EPS0 / np.arccosh((100**2 + 360**2 - 120**2) / (2 * 100 * 360))
    assert float(table("cable.mutual.csv")[0]["shield"]) / exact == approx(1, rel=3e-3)


def test_the_commands_and_the_python_that_reads_their_result(desk):
    run_page("docs/commands.md")
    assert [row["status"] for row in table("study/summary.csv")] == ["done"] * 6
    names = {}
    exec(blocks(ROOT / "docs/results.md", "python")[0][1], names)
    assert names["next_to_axis"].min() == approx(-859.2 / 2, rel=1e-3)
    assert names["along_axis"].shape == (2000,)


def test_every_line_of_cpp_comes_from_a_file_that_is_compiled():
    compiled = {line.strip() for file in (ROOT / "docs").glob("*.cpp") for line in file.read_text().splitlines()}
    shown = {line.strip() for page in PAGES for _, text in blocks(page, "cpp") for line in text.splitlines()}
    assert shown and not shown - compiled


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text())):
            file = page.parent / target if target else page
            assert file.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings], (page, anchor)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    shell(f"git clone '{ROOT}' '{folder}'")
    return folder


@pytest.mark.skipif(not os.environ.get("VOLTGRID_SLOW_TESTS"), reason="set VOLTGRID_SLOW_TESTS=1")
@pytest.mark.parametrize("text", dict.fromkeys(text for page in PAGES for _, text in blocks(page, "sh") if COMPILES.search(text)))
def test_the_commands_that_compile(text, clone, monkeypatch):
    monkeypatch.chdir(clone)
    if "clang++" in text and not shutil.which("clang++"):
        pytest.skip("clang++ is not installed")
    if not shutil.which("nvidia-smi"):
        text = text.replace("cuda", "openmp")
    # Where quickstart.sh took Kokkos from Debian, other builds take the same.
    cache = clone / "build/debian/cache.cmake"
    changes = {"CMAKE_TOOLCHAIN_FILE": str(cache)} if cache.exists() and "cuda" not in text else {}
    assert shell(re.sub(r"max_total_time=\d+", "max_total_time=5", text), VOLTGRID_SLOW_TESTS="", **changes)

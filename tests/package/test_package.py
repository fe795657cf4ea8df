"""voltgrid from outside its checkout: installed, from CPack's archive, and through FetchContent."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

CMAKE = Path(os.environ["CMAKE"])
BUILD = Path(os.environ["VOLTGRID_BUILD"])
SOURCE = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run(CMAKE, "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def unpacked(tmp_path):
    run(CMAKE.with_name("cpack"), "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path / "cpack")
    [archive] = (tmp_path / "cpack").glob("voltgrid-*.tar.gz")
    run("tar", "-xf", archive, "-C", tmp_path)
    return tmp_path / archive.name.removesuffix(".tar.gz")


def configure_consumer(folder, prefix, *options):
    shutil.copytree(Path(__file__).with_name("consumer"), folder / "source")
    run(CMAKE, "-GNinja", "-C", BUILD / "tests/package/cache.cmake", "-S", folder / "source", "-B", folder / "build",
        f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    return folder / "build"


def check_consumer(build):
    run(CMAKE, "--build", build)
    assert run(build / "plates") == "25.0000 V\n"


@pytest.mark.parametrize("route", ["installed", "unpacked"])
def test_the_program_solves_its_example_and_has_its_schema(route, request, tmp_path):
    prefix = request.getfixturevalue(route)
    program, data = prefix / "bin/voltgrid", prefix / "share/voltgrid"
    run(program, "solve", data / "inputs/electrodes.png", "--voltage", "1=100", "--voltage", "rest=0", cwd=tmp_path)
    with h5py.File(tmp_path / "electrodes.h5") as result:
        assert result["potential"][...].max() == pytest.approx(100)
    [schema] = data.glob("*schema.json")
    assert json.loads(schema.read_text()) == json.loads(run(program, "schema"))


def test_find_package(installed, tmp_path):
    check_consumer(configure_consumer(tmp_path, installed))


@pytest.mark.skipif(not (SOURCE / ".git").exists(), reason="the source is no git checkout")
def test_fetch_content(installed, tmp_path):
    commit = run("git", "rev-parse", "HEAD", cwd=SOURCE).strip()
    build = configure_consumer(tmp_path, installed, f"-DVOLTGRID_URL={SOURCE.as_uri()}", f"-DVOLTGRID_COMMIT={commit}")
    assert "HDF5_DIR" not in (build / "CMakeCache.txt").read_text()
    # Compiling the solver a second time takes minutes.
    if os.environ.get("VOLTGRID_SLOW_TESTS"):
        check_consumer(build)
    else:
        run(CMAKE, "--build", build, "--target", "CMakeFiles/plates.dir/plates.cpp.o")

"""`voltgrid compare`, on made-up results whose right figures are known, and on real ones."""

import json
import math
import os
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

SOLVE = "solve/blobs/100x100"
SWEEP = "sweep/jacobi/blobs/100x100"


def runs(name, *times, unit="ms", **fields):
    return [{"run_name": f"{name}/manual_time", "run_type": "iteration", "repetitions": len(times),
             "real_time": time, "time_unit": unit, **fields} for time in times]


def failure(name, message="not converged"):
    return runs(name, 0, error_occurred=True, error_message=message)


def sweep(share):
    return runs(SWEEP, 1, bytes_per_second=share * 1e11, share_of_triad=share)


def write(file, *groups, **context):
    context = {"device": "Chip", "backend": "OpenMP", "threads": "2", "seed": "1", **context}
    Path(file).write_text(json.dumps({"context": context, "benchmarks": sum(groups, [])}, indent=2))
    return file


def compare(*arguments, status=0):
    result = subprocess.run([os.environ["VOLTGRID"], "compare", *arguments], capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def row(text, name):
    """The cells of the last table row with this name."""
    line = [line for line in text.splitlines() if line.startswith(f"  {name} ")][-1]
    return " ".join(line.split()[1:])


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(Path("comparison.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


def test_time_is_the_median_with_its_standard_error():
    text = compare(write("a.json", runs(SOLVE, 9, 11, 10)), write("b.json", runs(SOLVE, 999.7, unit="us")))
    assert row(text, SOLVE) == "10.0 ms ± 5.8% 1.00 ms"


def test_statistics_alone_give_the_same_figures():
    statistics = {"mean": 10, "median": 10, "stddev": 1, "cv": 0.1}
    entries = [runs(SOLVE, time, run_type="aggregate", aggregate_name=name, repetitions=3,
                    counter=math.nan, last=-math.inf) for name, time in statistics.items()]
    assert row(compare(write("a.json", *entries)), SOLVE) == "10.0 ms ± 5.8%"


def test_windows_line_ends_and_a_byte_order_mark_change_nothing():
    file = Path(write("a.json", runs(SOLVE, 9, 11, counter=math.nan)))
    clean = compare(file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert compare(file) == clean


@pytest.mark.parametrize("other, figure", [
    (sweep(0.2), "32%"), (sweep(4), "89%"), (failure(SWEEP), "0%"), (runs(SOLVE, 1), "-")])
def test_portability_is_the_harmonic_mean(other, figure):
    text = compare(write("a.json", sweep(0.8)), write("b.json", other)).split("Failures")[0]
    assert row(text, SWEEP).startswith("80.0 GB/s 80% ")
    assert row(text, SWEEP).split()[-1] == figure


def test_the_terminal_shows_the_largest_common_size_in_each_dimension():
    names = [f"solve/blobs/{size}" for size in ("9x9", "100x100", "200x200", "8x8x8")]
    files = (write("a.json", *(runs(name, 1) for name in names)),
             write("b.json", *(runs(name, 1) for name in names[:2])))
    assert re.findall(r"solve/\S+", compare(*files)) == [names[1], names[3]]
    assert re.findall(r"solve/\S+", compare(*files, "--all")) == names


def test_the_chart_is_logarithmic_and_shows_the_fastest_peer():
    own = [runs(f"solve/blobs/{n}x{n}", 1, cells_per_second=rate) for n, rate in ((100, 1e7), (10, 1e6), (1000, 1e9))]
    peers = [runs(f"peer/{name}/{SOLVE}", 1, cells_per_second=rate) for name, rate in (("p", 1e5), ("q", 1e6))]
    compare(write("a.json", *own, *peers))
    [(peer_x, peer_y)], [(x0, y0), (x1, y1), (x2, y2)] = (
        [tuple(map(float, point.split(","))) for point in line["points"].split()]
        for line in Page().all("polyline")[:2])
    assert x0 < x1 == pytest.approx((x0 + x2) / 2, abs=0.2)
    assert y0 > y1 == pytest.approx(y0 + (y2 - y0) / 3, abs=0.2)
    assert (peer_x, peer_y) == (x1, y0)


def test_the_page_loads_nothing_and_keeps_text_as_text():
    text = '<b>"µ" &lt; {}'
    compare(write(f"{text}.json", runs(f"{text}/8x8", 1, cells_per_second=1e6), failure(SOLVE, text), device=text))
    page = Page()
    assert page.all("svg") and not page.all("b") and not page.all("script")
    assert not any({"src", "href"} & attributes.keys() for _, attributes in page.elements)
    assert {text, f"{text}, 2 threads", f"{text}, 2D", f"{text}/8x8"} <= set(page.texts)


@pytest.mark.parametrize("now, options, status", [
    (runs(SOLVE, 10.4, 10.4), [], 0),
    (runs(SOLVE, 10.6, 10.6), [], 1),
    (runs(SOLVE, 10.6, 10.6), ["--tolerance", "10"], 0),
    (runs(SOLVE, 10.5, 11, 11.5), [], 0),
    (runs(SOLVE, 11.5, 12, 12.5), [], 1),
    (runs(SOLVE, 10600, unit="us"), [], 1),
    (runs(SOLVE, 5), [], 0),
    (failure(SOLVE), [], 1),
])
def test_a_regression_beyond_the_noise_fails(now, options, status):
    text = compare("--baseline", write("old.json", runs(SOLVE, 10, 10)), write("new.json", now), *options,
                   status=status)
    assert f"{status} of 1 benchmarks regressed." in text
    assert f"{status} of 1 benchmarks regressed." in "".join(Page().texts)


def test_the_machine_and_what_was_not_run_are_no_regression():
    others = ("triad/100x100", f"peer/p/{SOLVE}")
    write("old.json", runs(SOLVE, 1), sweep(1), *(runs(name, 1) for name in others))
    write("new.json", runs(SOLVE, 1), *(runs(name, 9) for name in others))
    assert "1 more of the baseline were not run" in compare("new.json", "--baseline", "old.json")


def test_each_result_meets_the_baseline_of_its_own_device():
    write("one.json", runs(SOLVE, 20), threads="1")
    write("two.json", runs(SOLVE, 10))
    text = compare(write("new.json", runs(SOLVE, 15)), "--baseline", "one.json", "--baseline", "two.json", status=1)
    assert row(text, SOLVE) == "10.0 ms 15.0 ms +50% +5%"


@pytest.mark.parametrize("entries, context, cause", [
    (runs(SOLVE, 1), {"device": "Other"}, "same device"),
    (runs(SOLVE, 1), {"seed": "2"}, "different geometries"),
    (sweep(1), {}, "in common"),
    (runs(SOLVE, 0), {}, "no time above zero"),
    (runs(SOLVE, 1, unit="h"), {}, "time unit"),
    (runs(SOLVE, "1"), {}, "must be number"),
    ([], {}, "no benchmark"),
])
def test_an_unfit_baseline_is_refused(entries, context, cause):
    text = compare(write("new.json", runs(SOLVE, 1)), "--baseline", write("old.json", entries, **context), status=2)
    assert cause in text and "old.json" in text


@pytest.mark.parametrize("content", [None, "", "[]", '{"geometry": {}}', '{"context": {"device": "Chip"}, "benchm'])
def test_a_bad_file_is_named_and_the_earlier_report_stays(content):
    Path("comparison.html").write_text("earlier")
    if content is not None:
        Path("bad.json").write_text(content)
    assert "bad.json" in compare("bad.json", status=2)
    assert Path("comparison.html").read_text() == "earlier"


def test_the_report_never_replaces_a_result():
    before = Path(write("a.json", runs(SOLVE, 1))).read_text()
    assert ".html" in compare("-o", "a.json", write("b.json", runs(SOLVE, 1)), status=2)
    assert Path("a.json").read_text() == before


def test_the_stored_results_are_read_and_none_failed():
    files = sorted((Path(__file__).parents[2] / "bench/results").glob("*.json"))
    if not files:
        pytest.skip("no results are stored")
    text = compare(*files)
    assert "Share of bandwidth" in text and "Failures" not in text


@pytest.mark.skipif(not os.environ.get("VOLTGRID_BENCH"), reason="voltgrid-bench was not built")
def test_every_benchmark_runs_and_reaches_the_report():
    subprocess.run([os.environ["VOLTGRID_BENCH"], "--sizes=128x128,33x32x35", "--cases=blobs",
                    "--benchmark_min_time=0.001", "--benchmark_out=real.json"],
                   check=True)
    text = compare("real.json", "--baseline", "real.json")
    kinds = {"triad", "sweep", "kernel", "cycle", "setup", "solve", "cold", "feature"}
    assert kinds <= set(re.findall(r"^  (\w+)/", text, re.MULTILINE))
    assert re.search(r"B/s \d+%$", row(text, "sweep/jacobi/blobs/128x128"))

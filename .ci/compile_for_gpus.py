"""Compiles the device code of every file that uses Kokkos, and reads the compilers' resource reports.

A hot kernel, one from src/solver outside its set-up files, must not spill registers to memory. No kernel may
need more shared memory (LDS) than a block has.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SHARED_BYTES = {"sm_90": 48 * 1024, "gfx1100": 64 * 1024, "gfx942": 64 * 1024}


@dataclass(frozen=True)
class Source:
    path: Path
    flags: list[str]

    @property
    def hot(self) -> bool:
        return self.path.is_relative_to("src/solver") and "setup" not in str(self.path)


@dataclass(frozen=True)
class Kernel:
    symbol: str
    registers: int
    spilled_bytes: int
    shared_bytes: int


def sources(build: Path) -> list[Source]:
    """The files that a GPU build gives to the GPU compiler, with their macros and include paths."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if "-DKOKKOS_DEPENDENCE" not in words:
            continue
        flags = [word for word in words if word.startswith(("-D", "-I"))]
        for option, folder in zip(words, words[1:]):
            if option == "-isystem" and not (Path(folder) / "Kokkos_Core.hpp").exists():
                flags += [option, folder]
        path = Path(os.path.relpath(entry["file"]))
        found[path] = Source(path, flags)
    return list(found.values())


def command(source: Source, gpu: str, tools: Path) -> list[str]:
    if gpu.startswith("sm_"):
        compiler = ["nvcc", "-x", "cu", f"-arch={gpu}", "-cubin", "--extended-lambda", "--expt-relaxed-constexpr",
                    "-Werror", "cross-execution-space-call", "-Xptxas", "-v"]
    else:
        compiler = [str((tools / "hip-clang++").readlink()), "-xhip", f"--offload-arch={gpu}",
                    f"--rocm-path={tools}/rocm/usr", "--offload-device-only", "-S", "-fno-caret-diagnostics",
                    "-Rpass-analysis=kernel-resource-usage"]
    return [*compiler, "-std=c++20", "-O3", "-isystem", f"{tools}/include-{gpu}", *source.flags, str(source.path),
            "-o", os.devnull]


def figure(pattern: str, text: str) -> int:
    """A figure that is missing means that the report's format has changed, and must not pass for zero."""
    match = re.search(pattern, text)
    if not match:
        raise ValueError(f"no '{pattern}' in the compiler's report:\n{text}")
    return int(match[1])


def read_report(report: str, gpu: str) -> list[Kernel]:
    if gpu.startswith("sm_"):
        return [
            Kernel(text.split("'")[0], figure(r"Used (\d+) registers", text), figure(r"(\d+) bytes spill stores", text),
                   sum(map(int, re.findall(r"(\d+) bytes smem", text))))
            for text in report.split("Compiling entry function '")[1:]
        ]
    # Scalar registers spill into lanes of vector registers, so only those reach memory.
    return [
        Kernel(text.split()[0], figure(r" VGPRs: (\d+)", text), 4 * figure(r"VGPRs Spill: (\d+)", text),
               figure(r"LDS Size \[bytes/block\]: (\d+)", text))
        for text in report.split("Function Name: ")[1:]
    ]


def demangle(symbol: str) -> str:
    name = subprocess.run(["c++filt", symbol], capture_output=True, text=True, check=True).stdout.strip()
    return name[max(name.find("voltgrid"), 0):][:400]


def check(source: Source, gpu: str, tools: Path) -> tuple[int, list[str]]:
    """Returns the number of hot kernels and the faults."""
    start = time.monotonic()
    result = subprocess.run(command(source, gpu, tools), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    place = f"{source.path} for {gpu}"
    if result.returncode:
        lines = [line for line in result.stdout.splitlines() if "remark:" not in line]
        return 0, [f"{place} does not compile:\n" + "\n".join(lines[:60])]
    kernels = read_report(result.stdout, gpu)
    faults = []
    for kernel in kernels:
        if source.hot and kernel.spilled_bytes:
            faults.append(f"{place} spills {kernel.spilled_bytes} bytes a thread in {demangle(kernel.symbol)}")
        if kernel.shared_bytes > SHARED_BYTES[gpu]:
            faults.append(f"{place} needs {kernel.shared_bytes} bytes of shared memory in {demangle(kernel.symbol)}")
    print(f"{place}: {len(kernels)} kernels, at most {max((k.registers for k in kernels), default=0)} registers, "
          f"{sum(k.spilled_bytes > 0 for k in kernels)} spill ({time.monotonic() - start:.0f} s)", flush=True)
    return len(kernels) * source.hot, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured OpenMP build")
    parser.add_argument("tools", type=Path, help="the folder that gpu-tools.sh filled")
    parser.add_argument("--gpus", nargs="+", choices=SHARED_BYTES, default=list(SHARED_BYTES))
    parser.add_argument("--only", default="", help="a regular expression for the files")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    chosen = [source for source in sources(options.build) if re.search(options.only, str(source.path))]
    jobs = [(source, gpu) for gpu in options.gpus for source in chosen]
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda job: check(*job, options.tools.resolve()), jobs))
    faults = [fault for _, found in results for fault in found]
    if not jobs:
        faults.append("no file uses Kokkos")
    for gpu in options.gpus:
        hot_kernels = sum(count for (_, target), (count, _) in zip(jobs, results) if target == gpu)
        if not hot_kernels and any(source.hot for source in chosen):
            faults.append(f"the report for {gpu} names no hot kernel")
    print(*faults, f"{len(jobs)} compilations, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

"""Checks that includes point one way, and that only src/grid names a back end."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself and those of a lower rank.
RANKS = {"voltgrid": 0, "grid": 1, "solver": 2, "physics": 3, "selftest": 4, "io": 4, "cli": 5}
WITHOUT_KOKKOS = {"io", "cli"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
BACK_END = re.compile(
    r"\bKokkos::(Cuda|HIP|OpenMP|Serial|SYCL)|\bKOKKOS_(ENABLE_(CUDA|HIP|OPENMP|SERIAL|SYCL)|ARCH_)"
    r"|\b__(CUDA|HIP|NVCC|AMDGCN)|\b(cuda|hip)[A-Z_]|\bomp_\w|\bpragma\s+omp\b|<(omp\.h|hip/)"
    r"|\b__(global|device|shared)__|\b(threadIdx|blockIdx|warpSize)\b"
)


def layer_of(path: Path) -> str | None:
    """The layer of a path from the checkout's root, if it has one."""
    return path.parts[1] if len(path.parts) > 2 and path.parts[0] in ("src", "include") else None


def resolve(name: str, includer: Path) -> Path | None:
    candidates = (Path(os.path.normpath(folder / name)) for folder in (includer.parent, Path("src"), Path("include")))
    return next((path for path in candidates if path.is_file()), None)


def faults(path: Path) -> Iterator[str]:
    layer = layer_of(path)
    if layer not in RANKS:
        yield f"{path}: is in none of the layers {', '.join(RANKS)}"
        return
    text = path.read_text(encoding="utf-8")
    code = COMMENT_OR_STRING.sub(lambda match: "\n" * match[0].count("\n"), text)
    for number, (line, bare) in enumerate(zip(text.split("\n"), code.split("\n")), 1):
        if layer != "grid" and (name := BACK_END.search(bare)):
            yield f"{path}:{number}: only src/grid may name a back end ({name[0]})"
        if not (include := INCLUDE.match(line)):
            continue
        if layer in WITHOUT_KOKKOS and include[1].startswith("Kokkos"):
            yield f"{path}:{number}: {layer} may not include Kokkos"
        if target := resolve(include[1], path):
            other = layer_of(target)
            if other != layer and (other not in RANKS or RANKS[other] >= RANKS[layer]):
                yield f"{path}:{number}: {layer} may not include {target}"


def main() -> int:
    files = sorted(path for folder in ("include", "src") for path in Path(folder).rglob("*.[ch]pp"))
    found = [fault for path in files for fault in faults(path)]
    print(*found, f"{len(files)} files, {len(found)} faults", sep="\n")
    return 1 if found or not files else 0


if __name__ == "__main__":
    sys.exit(main())

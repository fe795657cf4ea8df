"""Runs the program as a user does, in the current folder."""

import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

PROGRAM = os.environ["VOLTGRID"]
ROOT = Path(__file__).resolve().parents[1]
EPS0 = 8.8541878188e-12
LIGHT = 299792458


def voltgrid(*words, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stderr
    return done


def as_json(*words, status=0):
    return json.loads(voltgrid(*words, "--json", status=status).stdout)


def refusal(*words):
    """The message for bad input, which must change no file."""
    before = contents()
    message = voltgrid(*words, status=2).stderr
    assert contents() == before
    return message


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def table(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def save(run, name="run.json"):
    Path(name).write_text(json.dumps(run))
    return name


def box(low, high):
    return {"type": "box", "min": low, "max": high}


def plates(**changes):
    """Plates 20 mm wide and 8 mm apart, at 0 V and 8 V."""
    return {
        "geometry": {"cells": [20, 12], "cell_size": 1},
        "length_unit": "mm",
        "electrodes": [
            {"name": "low", "shape": box([0, 0], [20, 2]), "voltage": 0},
            {"name": "high", "shape": box([0, 10], [20, 12]), "voltage": 8},
        ],
        "boundary": "insulating",
        **changes,
    }


PLATES_CAPACITANCE = EPS0 * 20 / 8


def two_blobs(name="blobs.png"):
    """Blob 1 at the top left, and a larger blob 2 at the bottom right."""
    pixels = np.zeros((40, 60), np.uint8)
    pixels[5:10, 5:15] = pixels[25:35, 30:50] = 255
    Image.fromarray(pixels).save(name)
    return name

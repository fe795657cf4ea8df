#!/usr/bin/env python3
"""Draws the pictures in this folder. Needs Pillow."""

import math
from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).parent


def disc(draw: ImageDraw.ImageDraw, x: float, y: float, radius: float, fill: int | str = 1) -> None:
    draw.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), fill=fill)


def electrodes() -> Image.Image:
    """An emitter tip on a plate (blob 1), facing an aperture, an arc of wires and a row of strips."""
    image = Image.new("1", (3000, 3000))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((500, 380, 2499, 500), 60, fill=1)
    draw.polygon([(1200, 480), (1799, 480), (1500, 1800), (1499, 1800)], fill=1)
    for left in (150, 2250):
        draw.rounded_rectangle((left, 1150, left + 599, 1229), 39, fill=1)
    for step in range(-5, 6):
        angle = math.radians(18 * step)
        disc(draw, 1500 + 900 * math.sin(angle), 1680 + 900 * math.cos(angle), 14)
    for left in range(330, 2700, 480):
        draw.rectangle((left, 2790, left + 419, 2829), fill=1)
    return image


def cable() -> Image.Image:
    """A wire of radius 100 pixels, 120 off the centre of a tube whose bore has a radius of 360."""
    image = Image.new("1", (800, 800))
    draw = ImageDraw.Draw(image)
    disc(draw, 400, 400, 385)
    disc(draw, 400, 400, 360, fill=0)
    disc(draw, 520, 400, 100)
    return image


def coax() -> Image.Image:
    """In atlc's colours: radii of 115 and 385 pixels, filled with PTFE."""
    image = Image.new("RGB", (800, 800), "#00ff00")
    draw = ImageDraw.Draw(image)
    disc(draw, 400, 400, 385, "#8235ef")
    disc(draw, 400, 400, 115, "#ff0000")
    return image.convert("P", palette=Image.Palette.ADAPTIVE)


if __name__ == "__main__":
    for picture in (electrodes, cable, coax):
        picture().save(HERE / f"{picture.__name__}.png", optimize=True)

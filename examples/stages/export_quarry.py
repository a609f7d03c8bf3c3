"""Models quarry.fbx and paints quarry-cave.png. The cutting is left to quarry.yaml.

    make example-stages
"""
import sys
from math import hypot, sin
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent))
from export_stages import (  # noqa: E402
    checks, deck, export, gems, goal_deck, lathe, place, plain, start_deck, sweep)

WIDTH, HEIGHT = 240, 140


def is_rock(x: int, y: int) -> bool:
    """A hill with a tunnel, and two caves. The smaller is sealed around a floating island."""
    in_hill = y < 30 + 105 * (1 - (x / 120 - 1) ** 2) + 4 * sin(x / 9)
    in_tunnel = y >= 20 and (abs(x - 119.5) < 40 if y < 50 else hypot(x - 119.5, y - 50) < 40)
    in_caves = hypot(x - 42, y - 42) < 20 or 7 < hypot(x - 196, y - 44) < 19
    return in_hill and not in_tunnel and not in_caves


def paint_cave() -> None:
    image = bpy.data.images.new("Cave", WIDTH, HEIGHT, alpha=True)
    image.pixels = [channel for y in range(HEIGHT) for x in range(WIDTH)
                    for channel in (0.4, 0.3, 0.2, float(is_rock(x, y)))]
    image.filepath_raw = str(Path(__file__).with_name("quarry-cave.png"))
    image.file_format = "PNG"
    image.save()


def quarry() -> None:
    start_deck((0, -3, 0), checks("Clay", "Sand"))
    place("Yard", deck(12, 16, checks("Sand", "Chalk")), (0, 8, 0))
    doorway = [(-3, 4), (3, 4), (3, 0), (2, 0), (2, 3), (-2, 3), (-2, 0), (-3, 0)]
    gate = sweep(lambda at: (0, at - 0.5, 0), lambda _: doorway, 1, plain("Clay"))
    place("Gate", gate, (0, 2, 0))
    boulder = lathe([(0, 0), (1, 0), (0.7, 0.6), (0.9, 1.1), (0, 1.5)], 7, plain("Slate"))
    place("BoulderLeft", boulder, (-4, 5, 0))
    place("BoulderRight", boulder, (4, 5, 0))
    urn = [(0, 0), (0.7, 0), (1.2, 1.5), (0.7, 2.6), (0.5, 2.6), (1, 1.5), (0.5, 0.3), (0, 0.3)]
    place("Urn", lathe(urn, 12, plain("Ocean")), (-4, 9, 0))
    pipe = [(0.7, 0), (1, 0), (1, 4), (0.7, 4), (0.7, 0)]
    place("Pipe", lathe(pipe, 16, plain("Plum")), (4, 9, 0))
    place("Wall", deck(10, 0.6, plain("Clay"), depth=4.4), (0, 13, 4))
    goal_deck((0, 25, 0), checks("Clay", "Sand"))
    gems([(0, 5, 0), (0, 10, 0), (0, 19, 0)])


if __name__ == "__main__":
    export(quarry)
    paint_cave()

name: The Quarry
description: Everything here was cut, broken or painted by the importer.
world: desert
difficulty: 1
tags: [baked, breakable]
time_limit: 60
objects:
  Gate: {collider: convex-parts}
  "Boulder*": {collider: convex}
  Urn:
    fracture: {pieces: 12, seed: 3, cap_material: Chalk}
  Pipe:
    slice: {point: [0, 0, 2.5], normal: [-1, -1, 1.5], keep: below, cap_material: Gold}
  Wall:
    holes:
      - outline: [[-2, 0, -4.2], [2, 0, -4.2], [2, 0, -2], [0, 0, -0.8], [-2, 0, -2]]
        direction: [0, 1, 0]
        cap_material: Chalk
masks:
  - {name: Cave, image: quarry-cave.png, pixel_size: 0.05, depth: 6, position: [-6, 19, -1]}
markers:
  - {name: Fallout, role: fallout, position: [0, 12, -8], size: [200, 200, 4]}

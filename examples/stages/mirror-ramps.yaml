name: Mirror Ramps
description: Left or right, it is the same ramp.
world: glacier
difficulty: 2
tags: [downhill, curves, mirrored]
time_limit: 45
properties: {music: frost}
space: blender
markers:
  - {name: Fallout, role: fallout, position: [0, 13, -13], size: [200, 200, 4]}

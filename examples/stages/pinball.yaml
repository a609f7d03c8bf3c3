name: Pinball
description: Five bumpers, and a sheet of ice before the goal.
world: fairground
difficulty: 3
tags: [downhill, bumpers]
time_limit: 45
properties: {music: organ}
objects:
  IceSheet: {friction: 0.02}
  "Wall*": {restitution: 0.7}
space: blender
markers:
  - {name: Fallout, role: fallout, position: [0, 12, -10], size: [200, 200, 4]}

name: {en: Spiral Tower, ja: 螺旋の塔}
description: Two turns down the tower. Hold on tight.
world: desert
difficulty: 2
tags: [downhill, curves, spiral]
time_limit: 60
properties: {music: dunes}
space: blender
markers:
  - {name: Fallout, role: fallout, position: [0, 0, -8], size: [200, 200, 4]}

name: {en: Half Pipe, ja: ハーフパイプ}
description: Let the slope do the work, and ride the walls for the gems.
world: meadow
difficulty: 1
tags: [downhill, curves]
time_limit: 30
properties: {music: morning}
space: blender
markers:
  - {name: Fallout, role: fallout, position: [0, 16, -14], size: [200, 200, 4]}

name: {en: Carousel, fr: Manège}
description: Four spinning discs ride on a spinning hub. Wait for the next one.
world: fairground
difficulty: 4
tags: [moving, timing]
time_limit: 90
properties: {music: organ}
objects:
  "Disc*": {friction: 0.9}
space: blender
markers:
  - {name: Fallout, role: fallout, position: [0, 0, -8], size: [200, 200, 4]}

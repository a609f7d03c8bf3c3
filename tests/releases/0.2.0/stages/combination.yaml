name: Combination Lock
description: Red, green, blue. Then the bridge swings round.
world: meadow
difficulty: 2
tags: [puzzle, script]
time_limit: 60
model: {file: combination.obj, space: blender, library: true}
script: combination.lua
markers:
  - {name: Start, role: spawn, position: [0, -4, 1]}
  - {name: Yard, mesh: {object: Stone}, position: [0, 0, -0.5], scale: [14, 12, 1]}
  - {name: RedLamp, mesh: {object: Red}, position: [-4, -1, 0], scale: [2, 2, 0.1], collider: none}
  - {name: GreenLamp, mesh: {object: Green}, position: [4, -1, 0], scale: [2, 2, 0.1], collider: none}
  - {name: BlueLamp, mesh: {object: Blue}, position: [0, 3, 0], scale: [2, 2, 0.1], collider: none}
  - {name: Red, role: sensor, position: [-4, -1, 0.5], size: [2, 2, 1]}
  - {name: Green, role: sensor, position: [4, -1, 0.5], size: [2, 2, 1]}
  - {name: Blue, role: sensor, position: [0, 3, 0.5], size: [2, 2, 1]}
  - {name: Bridge, mesh: {object: Wood}, position: [0, 11, -0.25], scale: [10, 3, 0.5]}
  - {name: Gem, role: collectable, mesh: {object: Gold}, position: [0, 11, 0.8], scale: [0.5, 0.5, 0.5]}
  - {name: Island, mesh: {object: Stone}, position: [0, 19, -0.5], scale: [6, 6, 1]}
  - {name: Goal, role: goal, mesh: {object: Gold}, position: [0, 20, 1], scale: [3, 0.2, 2]}
  - {name: Fallout, role: fallout, position: [0, 6, -8], size: [200, 200, 4]}

id: spiral-tower
name: {en: Spiral Tower, ja: 螺旋の塔}
description: |
  Hold on tight.
authors: [Sam]
world: desert
difficulty: 3
tags: spiral, moving
time_limit: 60
model: [spiral.fbx, {file: parts\ring.obj, space: unity, scale: 0.01, library: true}]
take: Spin
preview: spiral.png
properties: {music: dunes, par: 12.50, secret: true, wind: {way: [1, 0, 0]}}
space: unreal
objects:
  Lift: &icy {loop: ping-pong, friction: 0.2, layers: [1, 3], properties: {a: "1", b: [x, y]}}
  "Deco*": {<<: *icy, collider: none, visible: no}
  "[!a-c]?": {role: magnet, restitution: 1, bumper: 4, points: -2, senses: all}
  Wall:
    collider: convex-parts
    parts_tolerance: 0.1
    max_parts: 8
    slice: {point: [0, 0, 1], normal: [0, 0, 1], keep: above, cap_material: Cut}
    holes: [{outline: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], direction: [0, 0, 1]}]
    fracture: {pieces: 20, seed: 7}
markers:
  - {name: Start, role: spawn, parent: Lift, position: [0, 0, 1], rotation: [0, 0, 90]}
  - {name: Pit, role: fallout, parent: Start, size: [9, 9, 1], quaternion: {x: 0, y: 1, z: 0, w: 0}}
  - {name: Ring, mesh: {object: Torus, model: 1}, scale: 2}
masks:
  - {name: Cave, image: cave.png, pixel_size: 0.1, depth: 2, tolerance: 1.5}

name: {en: The Lift, de: Der Aufzug}
description: The only way is up.
world: meadow
difficulty: 2
tags: [moving, timing]
time_limit: 60
properties: {music: morning}
objects:
  Lift: {restitution: 0, properties: {sound: winch}}
space: blender
markers:
  - {name: Fallout, role: fallout, position: [0, 6, -8], size: [200, 200, 4]}

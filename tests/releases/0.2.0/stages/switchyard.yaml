name: Switchyard
description: The key lays the bridge, and the button starts the lift.
world: meadow
difficulty: 2
tags: [actions, moving]
time_limit: 40
ball: {radius: 0.4, tilt: 25, top_speed: 7, jump: 4}
materials:
  Ice: {friction: 0, grip: 0.3}
  Sand: {rolling_resistance: 0.15}
objects:
  Belt: {conveyor: [0, -3, 0]}
  Key: {role: collectable, points: 50, on_collect: [{enable: Bridge}, {add_time: 10}, {signal: Bridge down}]}
  Bridge: {enabled: false}
  Lift: {loop: once, restitution: 0, motion: {playing: false}}
  Button: {role: sensor, on_enter: [{play: Lift}, {reverse: Lift, after: 5}]}
  Portal: {role: sensor, on_enter: {teleport: Exit}}
  Exit: {role: sensor, on_enter: {teleport: Portal}}
  Goal: {needs_score: 50, on_enter: {add_score: 100}}
markers:
  - {name: Updraught, role: sensor, position: [4.5, 12, -1], size: [3, 6, 8], force: [-4, 0, 16]}
  - {name: Fallout, role: fallout, position: [0, 12, -8], size: [200, 200, 4]}

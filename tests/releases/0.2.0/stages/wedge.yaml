properties: {music: dunes, par: 12.5}
authors: [stagedb]
objects: {Wedge: {fracture: {pieces: 3, seed: 1}}}
difficulty: hard

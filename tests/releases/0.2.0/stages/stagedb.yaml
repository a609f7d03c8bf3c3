# The frame that the game gets: unreal, unity, godot or blender.
target: blender
solve: {effort: 200000}

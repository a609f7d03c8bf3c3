# The frame that the game gets: unreal, unity, godot or blender.
target: blender

"""Run by Blender: saves a glTF model's posed vertices, in glTF's axes, at the given frames."""

import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3's importer still uses this name
model, out, *frames = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=model)
for frame in frames:
    scene.frame_set(int(frame))
    graph = bpy.context.evaluated_depsgraph_get()
    posed = [item.evaluated_get(graph) for item in scene.objects if item.type == "MESH"]
    points = [item.matrix_world @ vertex.co for item in posed for vertex in item.data.vertices]
    numpy.save(f"{out}/blender_{frame}.npy", [(x, z, -y) for x, y, z in points])

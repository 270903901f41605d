"""Run by Blender: sixty 512 x 512 Workbench frames of a glTF model, without anti-aliasing."""

import sys

import bpy
import numpy

setattr(numpy, "bool", bool)  # Blender 3's importer still uses this name
model_path, output_directory = sys.argv[sys.argv.index("--") + 1:]
bpy.data.objects.remove(bpy.data.objects["Cube"])
scene = bpy.context.scene
scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=model_path)
bpy.ops.view3d.camera_to_view_selected()
scene.camera.data.clip_end = 10_000
scene.render.engine = "BLENDER_WORKBENCH"
scene.display.render_aa = "OFF"
scene.display.shading.color_type = "TEXTURE"
scene.render.resolution_x = scene.render.resolution_y = 512
scene.frame_start, scene.frame_end = 0, 59
scene.render.filepath = output_directory + "/"
bpy.ops.render.render(animation=True)

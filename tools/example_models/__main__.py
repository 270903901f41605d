"""Regenerates the glTF examples. Run it as: python3 -m tools.example_models"""

from pathlib import Path

from .material_samples import build_glass, build_metal
from .robot import build_robot

OUTPUT_DIRECTORY = Path(__file__).resolve().parents[2] / "scenes" / "models"

for name, build_model in {"robot": build_robot, "glass": build_glass, "metal": build_metal}.items():
    path = OUTPUT_DIRECTORY / f"{name}.glb"
    print(f"{path}: {path.write_bytes(build_model().encode_glb())} bytes")

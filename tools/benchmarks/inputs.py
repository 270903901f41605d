"""Generates scenes and models from a seed. Baseline-compatible ones use only the course's scene keys."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[Any]

QUAD_COLLIDER = {"isquad": True, "radius": 10, "frame": {"o": [0, -1.2, 0], "y": [0, 0, 1], "z": [0, 1, 0]}}
SPHERE_COLLIDER = {"radius": 0.4, "frame": {"o": [0, -0.5, 0.3]}}
SPECULAR_MATERIAL = {"kd": [0.8, 0.4, 0.3], "ks": [0.5, 0.5, 0.5], "n": 40}


def to_flat_list(values: Array) -> list[float]:
    return list(np.round(values, 6).ravel().tolist())


def make_grid_quads(grid_size: int) -> Array:
    first_vertex = np.arange(grid_size * grid_size).reshape(grid_size, grid_size)[:-1, :-1].ravel()
    return np.stack([first_vertex, first_vertex + 1, first_vertex + grid_size + 1, first_vertex + grid_size], 1)


def make_grid_triangles(grid_size: int) -> Array:
    return make_grid_quads(grid_size)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


class InputGenerator:
    def __init__(self, directory: Path, seed: int) -> None:
        self.directory = directory
        self.set_seed(seed)

    def set_seed(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)

    def write_file(self, name: str, text: str) -> str:
        (self.directory / name).write_text(text)
        return str(self.directory / name)

    def write_scene(self, name: str, meshes: list[Json], frame_count: int, **keys: Any) -> str:
        scene = {
            "lookat_camera": {"from": [1, 1, 4], "height": 0.8},
            "lights": [{"frame": {"o": [3, 4, 5]}, "intensity": [40, 40, 40]}],
            "meshes": meshes,
            **keys,
        }
        scene["animation"] = {"length": frame_count, **keys.get("animation", {})}
        return self.write_file(f"{name}.json", json.dumps(scene, separators=(",", ":")))

    def make_displaced_sphere(self, grid_size: int) -> Array:
        """A sphere with sinusoidal radial displacement, as `grid_size` x `grid_size` points."""
        u, v = np.meshgrid(np.linspace(2 * np.pi, 0, grid_size), np.linspace(0, np.pi, grid_size))
        frequencies = self.random.integers(3, 8, 2)
        radius = 1 + 0.15 * np.sin(frequencies[0] * u) * np.sin(frequencies[1] * v)
        points = np.stack([np.sin(v) * np.sin(u), np.cos(v), np.sin(v) * np.cos(u)], -1)
        return np.asarray(points * radius[..., None]).reshape(-1, 3)

    def make_rotating_sphere(self, grid_size: int) -> Json:
        """Baseline-compatible."""
        return {
            "pos": to_flat_list(self.make_displaced_sphere(grid_size)),
            "quad": to_flat_list(make_grid_quads(grid_size)),
            "material": SPECULAR_MATERIAL,
            "animation": {"keytimes": [0, 60], "translation": [0] * 6, "rotation": [0, 0, 0, 1, 3, 0]},
        }

    def make_mass_spring_mesh(self, points: Array, pairs: Array, pinned: Array, stiffness: float) -> Json:
        """Baseline-compatible."""
        lengths = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
        springs = [
            {"ids": ids, "restlength": rest_length, "ks": stiffness, "kd": stiffness / 100}
            for ids, rest_length in zip(pairs.tolist(), to_flat_list(lengths))
        ]
        simulation = {
            "init_pos": to_flat_list(points),
            "init_vel": to_flat_list(self.random.normal(0, 0.05 if springs else 2, points.shape)),
            "mass": [0.001] * len(points),
            "pinned": pinned.tolist(),
            "springs": springs,
        }
        return {"pos": simulation["init_pos"], "simulation": simulation}

    def make_cloth(self, grid_size: int) -> Json:
        """Baseline-compatible, with structural and shear springs."""
        x, y = np.meshgrid(np.linspace(-1, 1, grid_size), np.linspace(-1, 1, grid_size))
        points = np.stack([x, y, 0 * x], -1).reshape(-1, 3)
        indices = np.arange(grid_size * grid_size).reshape(grid_size, grid_size)
        endpoints = [
            (indices[:, :-1], indices[:, 1:]),
            (indices[:-1], indices[1:]),
            (indices[:-1, :-1], indices[1:, 1:]),
            (indices[:-1, 1:], indices[1:, :-1]),
        ]
        pairs = np.concatenate([np.stack([a.ravel(), b.ravel()], 1) for a, b in endpoints])
        mesh = self.make_mass_spring_mesh(points, pairs, points[:, 1] == 1, 100)
        return {**mesh, "quad": to_flat_list(make_grid_quads(grid_size))}

    def make_tetrahedral_mesh(self, grid_size: int) -> Json:
        """Baseline-compatible: the edges of a jittered tetrahedral grid, with vertices and springs shuffled."""
        cells = np.indices((grid_size,) * 3).reshape(3, -1).T
        vertex_ids = self.random.permutation(len(cells))
        pairs = []
        for step in np.indices((2, 2, 2)).reshape(3, -1).T[1:]:
            first = np.flatnonzero((cells + step < grid_size).all(1))
            pairs.append(
                np.stack([vertex_ids[first], vertex_ids[first + step @ [grid_size * grid_size, grid_size, 1]]], 1)
            )
        points = np.empty(cells.shape)
        points[vertex_ids] = (cells + self.random.uniform(-0.3, 0.3, cells.shape)) / grid_size - 0.5
        return self.make_mass_spring_mesh(
            points, self.random.permutation(np.concatenate(pairs)), points[:, 1] > 0.45, 50
        )

    def make_particles(self, count: int) -> Json:
        """Baseline-compatible."""
        points = self.random.uniform(-1, 1, (count, 3))
        mesh = self.make_mass_spring_mesh(points, np.empty((0, 2), int), np.zeros(count, bool), 0)
        return {**mesh, "point": list(range(count)), "norm": [0, 0, 1] * count}

    def make_skinned_mesh(self, grid_size: int, frame_count: int) -> Json:
        """Baseline-compatible: 32 joints, with four influences per vertex."""
        points = self.make_displaced_sphere(grid_size)
        first_joint = np.clip((points[:, 1] + 1.2) * 12, 0, 28).astype(int)
        poses = np.tile(np.eye(4), (frame_count, 32, 1, 1))
        poses[..., 0, 3] = 0.2 * np.sin(np.arange(frame_count)[:, None] / 5 + np.arange(32) / 4)
        skinning = {
            "bone_ids": to_flat_list(first_joint[:, None] + np.arange(4)),
            "bone_weights": to_flat_list(self.random.dirichlet([20] * 4, len(points))),
            "bone_xforms": [to_flat_list(pose) for pose in poses],
        }
        return {
            "pos": to_flat_list(points),
            "norm": to_flat_list(points),
            "quad": to_flat_list(make_grid_quads(grid_size)),
            "skinning": skinning,
        }

    def make_keyframed_boxes(self, count: int) -> list[Json]:
        return [
            {
                "box": 0.8 / count ** (1 / 3),
                "material": {"kd": to_flat_list(self.random.random(3))},
                "animation": {
                    "keytimes": [0, 60],
                    "translation": to_flat_list(self.random.uniform(-1.2, 1.2, 6)),
                    "rotation": to_flat_list(self.random.uniform(-3, 3, 6)),
                },
            }
            for _ in range(count)
        ]

    def make_lights(self, count: int) -> list[Json]:
        return [
            {"frame": {"o": to_flat_list(self.random.normal(0, 4, 3))}, "intensity": 60 / count} for _ in range(count)
        ]

    def write_obj(self, grid_size: int) -> str:
        lines = ["v %f %f %f" % tuple(point) for point in self.make_displaced_sphere(grid_size)]
        lines += ["f %d %d %d" % tuple(face) for face in make_grid_triangles(grid_size) + 1]
        return self.write_file(f"sphere{grid_size}.obj", "\n".join(lines))

    def write_raw(self, grid_size: int) -> str:
        rows = self.make_displaced_sphere(grid_size)[make_grid_triangles(grid_size)].reshape(-1, 9)
        return self.write_file(f"sphere{grid_size}.raw", "\n".join("%f " * 9 % tuple(row) for row in rows))

    def write_swp(self, steps: int) -> str:
        return self.write_file(f"ring{steps}.swp", f"circ a {steps} 0.3\ncirc b {steps} 1\ngcyl ring a b\n")

    def write_attach(self, grid_size: int) -> str:
        self.write_obj(grid_size)
        self.write_file(f"sphere{grid_size}.skel", "".join(f"0 0.1 0 {parent}\n" for parent in range(-1, 17)))
        weights = self.random.random((grid_size * grid_size, 17)) * (
            self.random.random((grid_size * grid_size, 17)) < 0.3
        )
        return self.write_file(f"sphere{grid_size}.attach", "\n".join("%g " * 17 % tuple(row) for row in weights))

    def write_gltf(self, grid_size: int) -> str:
        """A skinned sphere with one joint that rotates for two seconds."""
        points = self.make_displaced_sphere(grid_size).astype("f4")
        weight = np.clip(points[:, 1:2] / 2 + 0.5, 0, 1)
        arrays = [
            (points, "VEC3"),
            (points / np.linalg.norm(points, axis=1, keepdims=True), "VEC3"),
            (np.tile(np.array([0, 1, 0, 0], "u2"), (len(points), 1)), "VEC4"),
            (np.hstack([1 - weight, weight, 0 * weight, 0 * weight]).astype("f4"), "VEC4"),
            (make_grid_triangles(grid_size).astype("u4").ravel(), "SCALAR"),
            (np.array([0, 2], "f4"), "SCALAR"),
            (np.array([[0, 0, 0, 1], [0, 0, 0.6, 0.8]], "f4"), "VEC4"),
        ]
        component_types = {"float32": 5126, "uint16": 5123, "uint32": 5125}
        primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 4}
        channel = {"sampler": 0, "target": {"node": 2, "path": "rotation"}}
        prefix = "data:application/octet-stream;base64,"
        model = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, 1]}],
            "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {}],
            "skins": [{"joints": [1, 2]}],
            "meshes": [{"primitives": [primitive]}],
            "animations": [{"samplers": [{"input": 5, "output": 6}], "channels": [channel]}],
            "buffers": [
                {"byteLength": a.nbytes, "uri": prefix + base64.b64encode(a.tobytes()).decode()} for a, _ in arrays
            ],
            "bufferViews": [{"buffer": i, "byteLength": a.nbytes} for i, (a, _) in enumerate(arrays)],
            "accessors": [
                {
                    "bufferView": i,
                    "componentType": component_types[a.dtype.name],
                    "count": len(a),
                    "type": accessor_type,
                }
                for i, (a, accessor_type) in enumerate(arrays)
            ],
        }
        return self.write_file(f"skinned{grid_size}.gltf", json.dumps(model))

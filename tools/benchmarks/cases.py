"""The benchmarks. Each is constructed only when selected, as some inputs are large."""

import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .inputs import QUAD_COLLIDER, SPHERE_COLLIDER, InputGenerator, Json

Command = list[str]


@dataclass
class Benchmark:
    """The commands of each list run sequentially, and their times are summed."""

    commands: list[Command]
    baseline_commands: list[Command] = field(default_factory=list)

    def has_rendering(self) -> bool:
        return not {"--no-images", "--version", "compare"}.intersection(self.commands[0])


BenchmarkIterator = Iterator[tuple[str, Callable[[], Benchmark]]]


@dataclass
class BenchmarkRegistry:
    inputs: InputGenerator
    animate: str
    baseline: str | None
    course: Path | None
    blender_models: list[Path]
    release: str | None
    turntable_models: list[Path]

    def get_output_directory(self) -> str:
        return str(self.inputs.directory / "out")

    def build_render_command(self, scene: str, *options: str) -> Command:
        return [self.animate, scene, "--quiet", "--out", self.get_output_directory(), *options]

    def make_benchmark(self, scene: Callable[[], str], *options: str) -> Callable[[], Benchmark]:
        return lambda: Benchmark([self.build_render_command(scene(), *options)])

    def make_baseline_benchmark(self, scenes: list[str], mode: str, *options: str) -> Benchmark:
        flags: dict[str, Command] = {"all": [], "last": ["--frames", "last"], "none": ["--no-images"]}
        baseline_commands = (
            [[self.baseline, scene, self.get_output_directory(), mode] for scene in scenes] if self.baseline else []
        )
        return Benchmark(
            [self.build_render_command(scene, *flags[mode], *options) for scene in scenes], baseline_commands
        )

    def make_simulation_benchmark(self, mesh: Callable[[], Json], frame_count: int) -> Callable[[], Benchmark]:
        scene = partial(
            self.inputs.write_scene,
            "simulated",
            frame_count=frame_count,
            surfaces=[SPHERE_COLLIDER, QUAD_COLLIDER],
            animation={"dt": 0.005},
        )
        return lambda: self.make_baseline_benchmark([scene([mesh()])], "none")

    def write_sphere_scene(self, frame_count: int = 60, **keys: object) -> str:
        return self.inputs.write_scene("sphere", [self.inputs.make_rotating_sphere(50)], frame_count, **keys)

    def list_load_benchmarks(self) -> BenchmarkIterator:
        inputs = self.inputs
        yield "start-up: --version", lambda: Benchmark([[self.animate, "--version"]])
        yield "one frame", lambda: self.make_baseline_benchmark([self.write_sphere_scene(1)], "all")
        writers: dict[str, Callable[[int], str]] = {
            "JSON": lambda grid_size: inputs.write_scene("load", [inputs.make_rotating_sphere(grid_size)], 1),
            "OBJ": inputs.write_obj,
            "RAW": inputs.write_raw,
            "SWP": inputs.write_swp,
            "character": inputs.write_attach,
            "glTF": inputs.write_gltf,
        }
        for file_format, write_input in writers.items():
            for grid_size, label in ((224, "50k"), (707, "500k")):
                yield f"load {file_format}: {label} vertices", self.make_benchmark(
                    partial(write_input, grid_size), "--no-images", "--frames", "0"
                )

    def list_simulation_benchmarks(self) -> BenchmarkIterator:
        inputs = self.inputs
        for grid_size, frame_count in ((16, 1000), (64, 200), (256, 100), (512, 10)):
            yield f"simulate cloth: {grid_size}x{grid_size}, {frame_count} frames", self.make_simulation_benchmark(
                partial(inputs.make_cloth, grid_size), frame_count
            )
        for grid_size, frame_count in ((14, 200), (30, 40)):
            name = f"simulate tetrahedra: {grid_size ** 3} vertices, {frame_count} frames"
            yield name, self.make_simulation_benchmark(
                partial(inputs.make_tetrahedral_mesh, grid_size), frame_count
            )
        for count, frame_count in ((100_000, 100), (1_000_000, 10)):
            yield f"simulate particles: {count}, {frame_count} frames", self.make_simulation_benchmark(
                partial(inputs.make_particles, count), frame_count
            )
        for name in ("euler", "forward_euler", "trapezoid", "midpoint", "rk4"):
            scene = partial(
                inputs.write_scene,
                "cloth",
                [{"cloth": {"columns": 64, "rows": 64, "pins": "top"}}],
                200,
                animation={"dt": 0.002, "simsteps": 100},
            )
            yield f"integrator {name}: 64x64, 200 frames", self.make_benchmark(
                scene, "--no-images", "--integrator", name
            )

    def write_skinned_scene(self, grid_size: int, frame_count: int) -> str:
        return self.inputs.write_scene("skin", [self.inputs.make_skinned_mesh(grid_size, frame_count)], frame_count)

    def write_unweighted_scene(self, joint_count: int) -> str:
        joints = [
            {"parent": index - 1, "offset": [0, 2 / joint_count if index else -1, 0]} for index in range(joint_count)
        ]
        return self.inputs.write_scene("unweighted", [{"sphere": 1, "steps": 300, "skeleton": {"joints": joints}}], 1)

    def list_animation_benchmarks(self) -> BenchmarkIterator:
        inputs = self.inputs
        for grid_size, label in ((316, "100k"), (1000, "1M")):
            yield f"skin: {label} vertices, 300 frames", partial(
                lambda grid_size: self.make_baseline_benchmark([self.write_skinned_scene(grid_size, 300)], "none"),
                grid_size,
            )
            yield f"skin and draw: {label} vertices, 30 frames", partial(
                lambda grid_size: self.make_baseline_benchmark([self.write_skinned_scene(grid_size, 30)], "all"),
                grid_size,
            )
        for joint_count in (20, 200, 2000):
            yield f"automatic weights: {joint_count} joints", self.make_benchmark(
                partial(self.write_unweighted_scene, joint_count), "--no-images"
            )
        yield "skin in the shader: 100k vertices, 30 frames", self.make_benchmark(
            partial(self.write_skinned_scene, 316, 30), "--skinning", "gpu"
        )
        for count in (1000, 10_000):
            yield f"keyframes: {count} objects, 60 frames", self.make_benchmark(
                partial(lambda count: inputs.write_scene("boxes", inputs.make_keyframed_boxes(count), 60), count)
            )
        for count in (100_000, 1_000_000):
            yield f"draw particles: {count}, 10 frames", self.make_benchmark(
                partial(inputs.write_scene, "burst", [{"burst": {"count": count}}], 10)
            )
        for level in (6, 8):
            mesh = {"box": 2, "subdivision_catmullclark_level": level, "subdivision_catmullclark_smooth": True}
            yield f"subdivide: {6 * 4 ** level} quads", self.make_benchmark(
                partial(inputs.write_scene, "smooth", [mesh], 1)
            )
        for grid_size, label in ((70, "5k"), (224, "50k")):
            yield f"glTF: {label} vertices, 60 frames", self.make_benchmark(partial(inputs.write_gltf, grid_size))

    def list_render_benchmarks(self) -> BenchmarkIterator:
        yield "draw: 512x512, 60 frames", lambda: self.make_baseline_benchmark([self.write_sphere_scene()], "all")
        for size in ("1920x1080", "3840x2160"):
            yield f"draw: {size}, 60 frames", self.make_benchmark(self.write_sphere_scene, "--size", size)
        for samples in ("2", "4"):
            yield f"draw: {samples}x{samples} samples", self.make_benchmark(
                self.write_sphere_scene, "--samples", samples
            )
        for count in (6, 64):
            yield f"draw: {count} lights", self.make_benchmark(
                partial(lambda count: self.write_sphere_scene(lights=self.inputs.make_lights(count)), count)
            )
        cloth = partial(self.inputs.write_scene, "cloth", [{"cloth": {"columns": 32, "rows": 32, "pins": "top"}}], 60)
        for option in ("wireframe", "normals", "particles", "springs", "ground", "transparent"):
            yield f"display: --{option}, 32x32 cloth", self.make_benchmark(cloth, f"--{option}")
        for file_format in ("npy", "obj"):
            yield f"dump {file_format}: 100k vertices, 30 frames", self.make_benchmark(
                partial(self.write_skinned_scene, 316, 30), "--no-images", "--dump", file_format
            )
        for file_format in ("mp4", "webm", "gif"):
            yield f"video: {file_format}, 60 frames", partial(
                lambda file_format: Benchmark(
                    [
                        [
                            self.animate,
                            self.write_sphere_scene(),
                            "--quiet",
                            "--out",
                            f"{self.get_output_directory()}/v.{file_format}",
                        ]
                    ]
                ),
                file_format,
            )

    def write_suite(self, frame_count: int) -> str:
        # Every device is tested against the default one's references.
        case = {
            "scene": self.write_sphere_scene(frame_count),
            "reference": f"references{frame_count}",
            "max_pixels": "0.1%",
        }
        suite = self.inputs.write_file("suite.json", json.dumps({"cases": [case]}))
        subprocess.run([self.animate, "test", suite, "--update", "--quiet"], check=True)
        return suite

    def make_compare_benchmark(self, frame_count: int) -> Benchmark:
        similar_directory = str(self.inputs.directory / f"similar{frame_count}")
        subprocess.run(
            [
                self.animate,
                self.write_sphere_scene(frame_count, ambient=[0.201] * 3),
                "--quiet",
                "--out",
                similar_directory,
            ],
            check=True,
        )
        subprocess.run(
            [
                self.animate,
                str(self.inputs.directory / "sphere.json"),
                "--set=/ambient/0=0.204",
                "--quiet",
                "--out",
                similar_directory + "b",
            ],
            check=True,
        )
        return Benchmark([[self.animate, "compare", similar_directory, similar_directory + "b", "--quiet"]])

    def make_grade_benchmark(self, suite: str, submissions: list[Path]) -> Benchmark:
        directories = [self.inputs.directory / "class" / str(student_index) for student_index in range(200)]
        for student_index, directory in enumerate(directories):
            shutil.copytree(submissions[student_index % len(submissions)], directory, dirs_exist_ok=True)
        return Benchmark([[self.animate, "grade", suite, *map(str, directories), "--quiet"]])

    def list_regression_benchmarks(self) -> BenchmarkIterator:
        for frame_count in (100, 1000):
            yield f"compare: {frame_count} pairs", partial(self.make_compare_benchmark, frame_count)
            yield f"test: {frame_count} frames", partial(
                lambda frame_count: Benchmark([[self.animate, "test", self.write_suite(frame_count), "--quiet"]]),
                frame_count,
            )
        yield "grade: 200 students, 11 images", lambda: self.make_grade_benchmark(
            self.write_suite(11), [self.inputs.directory / "references11"]
        )

    def list_course_benchmarks(self, course: Path) -> BenchmarkIterator:
        short_scenes = sorted(map(str, course.glob("*_render.json")))
        full_scenes = [scene.replace("_render.json", ".json") for scene in short_scenes]
        cloth = [scene for scene in full_scenes if "cloth" in Path(scene).name][:1]
        yield "course: every frame", lambda: self.make_baseline_benchmark(full_scenes, "all")
        yield "course: every frame, one thread", lambda: Benchmark(
            self.make_baseline_benchmark(full_scenes, "all", "--threads", "1").commands
        )
        yield "course: every frame, AVX2", lambda: Benchmark(
            self.make_baseline_benchmark(full_scenes, "all", "--vectors", "avx2").commands
        )
        yield "course: cloth, simulation only", lambda: self.make_baseline_benchmark(cloth, "none")
        yield "course: cloth, simulation only, AVX2", lambda: self.make_baseline_benchmark(
            cloth, "none", "--vectors", "avx2"
        )
        yield "course: one frame", lambda: self.make_baseline_benchmark(short_scenes[:1], "last")
        yield "course: test", lambda: Benchmark(
            [[self.animate, "test", str(course), "--quiet"]],
            self.make_baseline_benchmark(short_scenes, "last").baseline_commands,
        )
        if submissions := sorted(course.parent.glob("submissions/*/")):
            yield "course: grade 200 students", lambda: self.make_grade_benchmark(str(course), submissions)

    def make_blender_benchmark(self, model: Path) -> Benchmark:
        script = str(Path(__file__).with_name("blender_render.py"))
        blender = [
            "xvfb-run",
            "-a",
            "blender",
            "-b",
            "--python-exit-code",
            "1",
            "--python",
            script,
            "--",
            str(model),
            self.get_output_directory(),
        ]
        command = self.build_render_command(str(model), "--samples", "1", "--set", "/animation/length=60")
        return Benchmark([command], [blender])

    def make_release_benchmark(self, scenes: list[Path], *options: str) -> Benchmark:
        commands = [self.build_render_command(str(scene), *options) for scene in scenes]
        return Benchmark(commands, [[self.release, *command[1:]] for command in commands] if self.release else [])

    def list_example_benchmarks(self) -> BenchmarkIterator:
        scenes = sorted((Path(__file__).parents[2] / "scenes").glob("*.json"))
        yield "examples: every frame", partial(self.make_release_benchmark, scenes)
        for model in self.turntable_models:
            for samples in ("1", "2"):
                yield f"turntable: {model.stem}, --samples {samples}", partial(
                    self.make_release_benchmark, [model], "--turntable", "--samples", samples
                )

    def list_benchmarks(self) -> BenchmarkIterator:
        for group in (
            self.list_load_benchmarks,
            self.list_simulation_benchmarks,
            self.list_animation_benchmarks,
            self.list_render_benchmarks,
            self.list_regression_benchmarks,
            self.list_example_benchmarks,
        ):
            yield from group()
        if self.course:
            yield from self.list_course_benchmarks(self.course)
        for model in self.blender_models:
            yield f"Blender: {model.stem}, 60 frames", partial(self.make_blender_benchmark, model)

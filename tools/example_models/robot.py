"""A skinned robot with two looping clips. It faces +z, and stands on y = 0."""

from collections.abc import Callable
from math import cos, sin, tau

from .gltf_builder import ARRAY_BUFFER, GltfBuilder
from .shapes import Shape, Vector, add_vectors, make_rounded_box, make_sphere

# Maps (joint name, glTF animation path) to the value.
Pose = dict[tuple[str, str], Vector]

SIDES = {"left": 1, "right": -1}
LEG_SEGMENT_LENGTH = 0.25
# The parent, and the bind position in model space. Parents precede their children.
JOINTS: dict[str, tuple[str | None, Vector]] = {
    "hips": (None, (0, 0.62, 0)),
    "chest": ("hips", (0, 0.7, 0)),
    "head": ("chest", (0, 1.2, 0)),
    "antenna": ("head", (0, 1.84, 0)),
}
for side, sign in SIDES.items():
    JOINTS |= {
        f"{side} shoulder": ("chest", (0.36 * sign, 1.08, 0)),
        f"{side} elbow": (f"{side} shoulder", (0.36 * sign, 0.83, 0)),
        f"{side} hip": ("hips", (0.16 * sign, 0.12 + 2 * LEG_SEGMENT_LENGTH, 0)),
        f"{side} knee": (f"{side} hip", (0.16 * sign, 0.12 + LEG_SEGMENT_LENGTH, 0)),
        f"{side} ankle": (f"{side} knee", (0.16 * sign, 0.12, 0)),
    }
JOINT_INDICES = {name: index for index, name in enumerate(JOINTS)}


def make_rotation(x: float = 0, y: float = 0, z: float = 0) -> Vector:
    """The quaternion that rotates about x, then y, then z, in radians."""
    (sx, cx), (sy, cy), (sz, cz) = ((sin(angle / 2), cos(angle / 2)) for angle in (x, y, z))
    return (
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


def compute_wave_pose(phase: float) -> Pose:
    bend = 0.25 - 0.12 * cos(2 * phase)
    # The hips descend by as much as the legs shorten, so that the feet stay fixed.
    hip_height = 0.12 + 2 * LEG_SEGMENT_LENGTH * cos(bend)
    pose: Pose = {
        ("hips", "translation"): (0, hip_height, 0),
        ("chest", "rotation"): make_rotation(y=0.1 * sin(phase), z=-0.05),
        ("head", "rotation"): make_rotation(-0.06, 0.15 + 0.1 * sin(phase), 0.1 * cos(phase)),
        ("antenna", "rotation"): make_rotation(z=0.4 * sin(2 * phase)),
        ("right shoulder", "rotation"): make_rotation(-0.2, 0, -1.6 - 0.12 * sin(2 * phase)),
        ("right elbow", "rotation"): make_rotation(z=-0.8 - 0.4 * cos(2 * phase)),
        ("left shoulder", "rotation"): make_rotation(z=0.55),
        ("left elbow", "rotation"): make_rotation(-0.4, 0, -0.45),
    }
    for side in SIDES:
        for joint, angle in ("hip", -bend), ("knee", 2 * bend), ("ankle", -bend):
            pose[f"{side} {joint}", "rotation"] = make_rotation(angle)
    return pose


def compute_walk_pose(phase: float) -> Pose:
    pose: Pose = {
        ("chest", "rotation"): make_rotation(0.08, 0.15 * cos(phase)),
        ("head", "rotation"): make_rotation(-0.08, -0.15 * cos(phase), 0.05 * sin(phase)),
        ("antenna", "rotation"): make_rotation(0.3 * sin(2 * phase)),
    }
    leg_heights = []
    for side, sign in SIDES.items():
        swing = 0.5 * sign * cos(phase)
        knee_angle = 0.1 + 1.1 * max(0, -sign * sin(phase)) ** 2
        hip_angle = -swing - knee_angle / 2
        leg_heights.append(LEG_SEGMENT_LENGTH * (cos(hip_angle) + cos(hip_angle + knee_angle)))
        pose |= {
            (f"{side} hip", "rotation"): make_rotation(hip_angle),
            (f"{side} knee", "rotation"): make_rotation(knee_angle),
            (f"{side} ankle", "rotation"): make_rotation(-hip_angle - knee_angle),
            (f"{side} shoulder", "rotation"): make_rotation(1.3 * swing, 0, 0.3 * sign),
            (f"{side} elbow", "rotation"): make_rotation(-0.7 + 0.5 * swing),
        }
    return pose | {("hips", "translation"): (0, 0.12 + max(leg_heights), 0)}


def add_clip(gltf: GltfBuilder, name: str, duration_seconds: float, compute_pose: Callable[[float], Pose]) -> None:
    """Samples one period of `compute_pose`. Joint indices must equal node indices."""
    fractions = [key / 30 for key in range(31)]
    poses = [compute_pose(tau * fraction) for fraction in fractions]
    times = gltf.add_accessor([(duration_seconds * fraction,) for fraction in fractions], has_bounds=True)
    samplers = [{"input": times, "output": gltf.add_accessor([pose[track] for pose in poses])} for track in poses[0]]
    channels = [
        {"sampler": index, "target": {"node": JOINT_INDICES[joint], "path": path}}
        for index, (joint, path) in enumerate(poses[0])
    ]
    gltf.add_item("animations", name=name, samplers=samplers, channels=channels)


def add_skeleton(gltf: GltfBuilder) -> int:
    """Adds the first nodes of `gltf`, and returns the skin."""
    inverse_bind_matrices = []
    for name, (parent, position) in JOINTS.items():
        origin = JOINTS[parent][1] if parent else (0, 0, 0)
        translation = [round(a - b, 6) for a, b in zip(position, origin)]
        gltf.add_node(name, JOINT_INDICES[parent] if parent else None, translation=translation)
        inverse_bind_matrices.append((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-value for value in position), 1))
    accessor = gltf.add_accessor(inverse_bind_matrices)
    return gltf.add_item("skins", joints=list(JOINT_INDICES.values()), inverseBindMatrices=accessor)


class SkinnedPrimitive:
    """The parts that share one material."""

    def __init__(self, material: int) -> None:
        self.material = material
        self.shape = Shape()
        self.joints: list[Vector] = []
        self.weights: list[Vector] = []

    def add_part(self, part: Shape, center: Vector, joint: str, child_joint: str | None = None) -> None:
        """Weights blend from `joint` to `child_joint` around the latter's height."""
        offset = len(self.shape.positions)
        positions = [add_vectors(center, position) for position in part.positions]
        self.shape.positions += positions
        self.shape.normals += part.normals
        self.shape.triangles += [(a + offset, b + offset, c + offset) for a, b, c in part.triangles]
        for _, y, _ in positions:
            weight = 0
            if child_joint:
                child_height = JOINTS[child_joint][1][1]
                direction = 1 if child_height > JOINTS[joint][1][1] else -1
                t = min(max(0.5 + direction * (y - child_height) / 0.3, 0), 1)
                weight = round(255 * t * t * (3 - 2 * t))
            # glTF requires joint 0 for a weight of 0.
            first = JOINT_INDICES[joint] if weight < 255 else 0
            self.joints.append((first, JOINT_INDICES[child_joint] if child_joint and weight else 0, 0, 0))
            self.weights.append((255 - weight, weight, 0, 0))

    def add_to_document(self, gltf: GltfBuilder) -> dict[str, object]:
        primitive = gltf.add_geometry(self.shape)
        weights = gltf.add_accessor(self.weights, "B", target=ARRAY_BUFFER)
        gltf.document["accessors"][weights]["normalized"] = True
        joints = gltf.add_accessor(self.joints, "B", target=ARRAY_BUFFER)
        primitive["attributes"] |= {"JOINTS_0": joints, "WEIGHTS_0": weights}
        return primitive | {"material": self.material}


def build_robot() -> GltfBuilder:
    gltf = GltfBuilder()
    skin = add_skeleton(gltf)
    coat = {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.08}
    paint = SkinnedPrimitive(gltf.add_material("paint", (0.9, 0.22, 0.03), 0.45, clearcoat=coat))
    enamel = SkinnedPrimitive(gltf.add_material("enamel", (0.85, 0.83, 0.78), 0.3))
    steel = SkinnedPrimitive(gltf.add_material("steel", (0.55, 0.58, 0.62), 0.3, 1))
    screen = SkinnedPrimitive(gltf.add_material("screen", (0.005, 0.008, 0.015), 0.12))
    lamp = SkinnedPrimitive(gltf.add_material("lamp", (0, 0, 0), 0.5, emission=(0.15, 0.9, 1)))

    paint.add_part(make_rounded_box((0.31, 0.31, 0.24), 0.17, 4), (0, 0.87, 0), "chest")
    enamel.add_part(make_rounded_box((0.15, 0.1, 0.04), 0.04, 2), (0, 0.9, 0.22), "chest")
    enamel.add_part(make_rounded_box((0.42, 0.28, 0.3), 0.18, 5), (0, 1.48, 0), "head")
    screen.add_part(make_rounded_box((0.31, 0.18, 0.12), 0.11, 4), (0, 1.48, 0.215), "head")
    steel.add_part(make_rounded_box((0.016, 0.13, 0.016), 0.016, 2, 4), (0, 1.85, 0), "head", "antenna")
    paint.add_part(make_sphere(0.06, 3), (0, 2, 0), "antenna")
    limb = make_rounded_box((0.06, 0.31, 0.06), 0.06, 3, 8)
    for side, sign in SIDES.items():
        shoulder, elbow, hip, knee = (f"{side} {joint}" for joint in ("shoulder", "elbow", "hip", "knee"))
        lamp.add_part(make_rounded_box((0.04, 0.07, 0.04), 0.04, 3), (0.13 * sign, 1.49, 0.315), "head")
        paint.add_part(make_sphere(0.1, 3), (0.39 * sign, 1.48, 0), "head")
        enamel.add_part(make_sphere(0.095, 3), JOINTS[shoulder][1], shoulder)
        steel.add_part(limb, JOINTS[elbow][1], shoulder, elbow)
        enamel.add_part(make_sphere(0.1, 4), (0.36 * sign, 0.55, 0), elbow)
        steel.add_part(limb, JOINTS[knee][1], hip, knee)
        paint.add_part(make_rounded_box((0.11, 0.075, 0.17), 0.07, 3), (0.16 * sign, 0.075, 0.05), f"{side} ankle")

    primitives = [primitive.add_to_document(gltf) for primitive in (paint, enamel, steel, screen, lamp)]
    gltf.add_node("robot", mesh=gltf.add_item("meshes", name="robot", primitives=primitives), skin=skin)
    add_clip(gltf, "wave", 2, compute_wave_pose)
    add_clip(gltf, "walk", 1, compute_walk_pose)
    return gltf

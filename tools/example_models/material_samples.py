"""Static models that show the material extensions."""

from math import pi

from .gltf_builder import GltfBuilder, JsonObject
from .shapes import make_backdrop, make_rounded_box, make_sphere, make_torus

WHITE = 1, 1, 1
# Linear reflectance at normal incidence.
METAL_COLORS = {"gold": (1, 0.77, 0.34), "copper": (0.95, 0.64, 0.54), "silver": (0.97, 0.96, 0.92)}


def build_glass() -> GltfBuilder:
    """A dispersive sphere, an absorbing block and a frosted ring, on a checkerboard."""
    gltf = GltfBuilder()
    colors = bytes.fromhex("f2eee4"), bytes.fromhex("7d8590")
    texture = gltf.add_texture([[colors[(x // 32 + y // 32) % 2] for x in range(64)] for y in range(64)])
    checkerboard = gltf.add_material("checkerboard", WHITE, 0.9, texture=texture)
    backdrop = gltf.add_geometry(make_backdrop(9, 3.5, 1, 0.5))
    gltf.add_object("backdrop", backdrop, checkerboard, translation=(0, 0, -0.6))

    transmission = {"transmissionFactor": 1}
    flint = gltf.add_material(
        "flint glass", WHITE, 0, transmission=transmission, ior={"ior": 1.7}, dispersion={"dispersion": 2},
        volume={"thicknessFactor": 0.6},
    )
    amber = gltf.add_material(
        "amber", WHITE, 0.04, transmission=transmission, ior={"ior": 1.55},
        volume={"thicknessFactor": 0.6, "attenuationColor": (1, 0.38, 0.04), "attenuationDistance": 0.6},
    )
    frosted = gltf.add_material(
        "frosted glass", (0.3, 0.8, 0.9), 0.35, transmission=transmission, volume={"thicknessFactor": 0.3}
    )
    sphere = gltf.add_geometry(make_sphere(0.55, 12))
    block = gltf.add_geometry(make_rounded_box((0.3, 0.7, 0.3), 0.08, 4))
    ring = gltf.add_geometry(make_torus(0.4, 0.19, 48, 20))
    # Glass casts no shadow, so an opaque base shows where each object stands.
    base = gltf.add_geometry(make_rounded_box((0.38, 0.06, 0.38), 0.03, 2))
    base_material = gltf.add_material("base", (0.03, 0.03, 0.035), 0.35)
    for name, geometry, material, half_height, x, z, rotation in (
        ("sphere", sphere, flint, 0.55, 0, 0.9, (0, 0, 0, 1)),
        ("block", block, amber, 0.7, -1.05, -0.2, (0, 0.6, 0, 0.8)),
        ("ring", ring, frosted, 0.59, 1.08, -0.2, (0, 0, 0, 1)),
    ):
        parent = gltf.add_object(f"{name} base", base, base_material, translation=(x, 0.06, z), rotation=rotation)
        gltf.add_object(name, geometry, material, parent=parent, translation=(0, 0.06 + half_height, 0))
    return gltf


def add_sphere_row(gltf: GltfBuilder, tier: int, spheres: list[tuple[JsonObject, int]]) -> None:
    """Adds a step of a pyramid, with a sphere for each pair of geometry and material."""
    height, z = 0.1 + 0.85 * tier, 1.1 * (1 - tier)
    step = gltf.add_geometry(make_rounded_box((0.55 * len(spheres), height / 2, 0.55), 0.04, 3))
    slate = gltf.add_material(f"slate {tier}", (0.05, 0.06, 0.08), 0.6)
    gltf.add_object(f"step {tier}", step, slate, translation=(0, height / 2, z))
    for index, (geometry, material) in enumerate(spheres):
        translation = 1.1 * (index - (len(spheres) - 1) / 2), height + 0.5, z
        gltf.add_object(gltf.document["materials"][material]["name"], geometry, material, translation=translation)


def build_metal() -> GltfBuilder:
    """Spheres of increasing roughness, whose metal is a variant, below spheres with other extensions."""
    gltf = GltfBuilder()
    gltf.document |= gltf.declare_material_extensions(variants={"variants": [{"name": name} for name in METAL_COLORS]})
    sphere = gltf.add_geometry(make_sphere(0.5, 12), has_tangents=True)

    roughness_row = []
    for roughness in 0.05, 0.25, 0.45, 0.75:
        materials = [
            gltf.add_material(f"{name} {roughness}", color, roughness, 1) for name, color in METAL_COLORS.items()
        ]
        mappings = [{"material": material, "variants": [variant]} for variant, material in enumerate(materials)]
        roughness_row.append((sphere | gltf.declare_material_extensions(variants={"mappings": mappings}), materials[0]))
    add_sphere_row(gltf, 0, roughness_row)

    steel = 0.7, 0.72, 0.75
    brushing = {"anisotropyStrength": 0.85}
    film = {"iridescenceFactor": 1, "iridescenceIor": 1.8, "iridescenceThicknessMaximum": 400}
    metals = [
        gltf.add_material("turned steel", steel, 0.2, 1, anisotropy=brushing | {"anisotropyRotation": pi / 2}),
        gltf.add_material("anodized titanium", (0.45, 0.45, 0.45), 0.2, 1, iridescence=film),
        gltf.add_material("brushed steel", steel, 0.2, 1, anisotropy=brushing),
    ]
    add_sphere_row(gltf, 1, [(sphere, material) for material in metals])

    coat = {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.03}
    fibers = {"sheenColorFactor": (0.45, 0.6, 1), "sheenRoughnessFactor": 0.45}
    car_paint = gltf.add_material("car paint", (0.6, 0.01, 0.02), 0.5, 0.8, clearcoat=coat)
    velvet = gltf.add_material("velvet", (0.01, 0.02, 0.16), 0.9, sheen=fibers)
    add_sphere_row(gltf, 2, [(sphere, car_paint), (sphere, velvet)])
    return gltf

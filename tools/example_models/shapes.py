"""Indexed triangle meshes with analytic normals and counterclockwise front faces."""

from dataclasses import dataclass, field
from math import cos, dist, hypot, pi, sin, tau

Vector = tuple[float, ...]


@dataclass
class Shape:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    triangles: list[tuple[int, int, int]] = field(default_factory=list)
    tangents: list[Vector] = field(default_factory=list)
    texcoords: list[Vector] = field(default_factory=list)

    def triangulate_grid(self, column_count: int) -> None:
        """Connects row-major vertices, with columns left to right and rows bottom to top."""
        for a in range(len(self.positions) - column_count):
            if (a + 1) % column_count == 0:
                continue
            b, c, d = a + 1, a + column_count + 1, a + column_count
            for i, j, k in (a, b, c), (a, c, d):
                if all(dist(self.positions[p], self.positions[q]) > 1e-9 for p, q in ((i, j), (j, k), (k, i))):
                    self.triangles.append((i, j, k))


def add_vectors(a: Vector, b: Vector) -> Vector:
    return tuple(x + y for x, y in zip(a, b))


def make_rounded_box(half_size: Vector, radius: float, arc_steps: int, height_steps: int = 1) -> Shape:
    """A box with edges of `radius`, which may be a capsule or a sphere. Tangents follow the latitudes."""
    x, y, z = (extent - radius for extent in half_size)
    arc = [pi / 2 * step / arc_steps for step in range(arc_steps + 1)]
    rows = [(angle - pi / 2, -y) for angle in arc]
    rows += [(0, y * (2 * step / height_steps - 1)) for step in range(1, height_steps)]
    rows = list(dict.fromkeys(rows + [(angle, y) for angle in arc]))
    corners = (x, z), (x, -z), (-x, -z), (-x, z)
    columns = [(quadrant * pi / 2 + angle, corner) for quadrant, corner in enumerate(corners) for angle in arc]
    columns = list(dict.fromkeys(columns + [(tau, corners[0])]))
    shape = Shape()
    for latitude, offset_y in rows:
        for longitude, (offset_x, offset_z) in columns:
            normal = cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude)
            shape.positions.append(add_vectors((offset_x, offset_y, offset_z), tuple(radius * n for n in normal)))
            shape.normals.append(normal)
            shape.tangents.append((cos(longitude), 0, -sin(longitude), 1))
    shape.triangulate_grid(len(columns))
    if x > 0 and z > 0:
        bottom = [quadrant * len(arc) for quadrant in (3, 2, 1, 0)]
        top = [len(shape.positions) - len(columns) + index for index in reversed(bottom)]
        for a, b, c, d in bottom, top:
            shape.triangles += [(a, b, c), (a, c, d)]
    return shape


def make_sphere(radius: float, arc_steps: int) -> Shape:
    return make_rounded_box((radius, radius, radius), radius, arc_steps)


def make_torus(major_radius: float, minor_radius: float, major_steps: int, minor_steps: int) -> Shape:
    """The axis is z."""
    shape = Shape()
    for row in range(minor_steps + 1):
        for column in range(major_steps + 1):
            u, v = tau * column / major_steps, tau * row / minor_steps
            distance = major_radius + minor_radius * cos(v)
            shape.positions.append((distance * cos(u), distance * sin(u), minor_radius * sin(v)))
            shape.normals.append((cos(v) * cos(u), cos(v) * sin(u), sin(v)))
    shape.triangulate_grid(major_steps + 1)
    return shape


def make_backdrop(width: float, flat_length: float, radius: float, texture_period: float) -> Shape:
    """A floor at y = 0 that curves up into a wall at z = -radius. The texture is mapped by arc length."""
    angles = [pi / 2 * step / 12 for step in range(13)]
    profile = [(0.0, flat_length, 0.0)]
    profile += [(radius * (1 - cos(angle)), -radius * sin(angle), angle) for angle in angles]
    profile += [(radius + flat_length, -radius, pi / 2)]
    shape = Shape()
    arc_length = 0.0
    for previous, (y, z, angle) in zip(profile[:1] + profile, profile):
        arc_length += hypot(y - previous[0], z - previous[1])
        for x in -width / 2, width / 2:
            shape.positions.append((x, y, z))
            shape.normals.append((0, cos(angle), sin(angle)))
            shape.texcoords.append((x / texture_period, arc_length / texture_period))
    shape.triangulate_grid(2)
    return shape

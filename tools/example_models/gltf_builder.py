"""Assembles a glTF 2.0 document and its binary buffer."""

import json
import struct
import zlib
from collections.abc import Sequence
from typing import Any

from .shapes import Shape, Vector

JsonObject = dict[str, Any]

COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
ACCESSOR_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
ARRAY_BUFFER = 34962
ELEMENT_ARRAY_BUFFER = 34963


def encode_png(rows: list[list[bytes]]) -> bytes:
    """Each pixel is three bytes of RGB."""
    header = struct.pack(">2I5B", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + b"".join(row) for row in rows))
    chunks = b"IHDR" + header, b"IDAT" + pixels, b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


class GltfBuilder:
    def __init__(self) -> None:
        self.document: JsonObject = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.buffer = bytearray()

    def add_item(self, array_name: str, **properties: Any) -> int:
        """Appends to a top-level array, and returns the index."""
        items = self.document.setdefault(array_name, [])
        items.append(properties)
        return len(items) - 1

    def add_node(self, name: str, parent: int | None = None, **properties: Any) -> int:
        index = self.add_item("nodes", name=name, **properties)
        if parent is None:
            self.document["scenes"][0]["nodes"].append(index)
        else:
            self.document["nodes"][parent].setdefault("children", []).append(index)
        return index

    def add_buffer_view(self, data: bytes, **properties: Any) -> int:
        offset = len(self.buffer)
        self.buffer += data + bytes(-len(data) % 4)
        return self.add_item("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **properties)

    def add_accessor(
        self, elements: Sequence[Vector], format_code: str = "f", has_bounds: bool = False, **view_properties: Any
    ) -> int:
        """`format_code` is a key of COMPONENT_TYPES, as in the struct module."""
        layout = struct.Struct(f"<{len(elements[0])}{format_code}")
        # Rounding makes the bytes independent of the last bits of the C library's sines.
        data = b"".join(layout.pack(*(round(value, 6) + 0 for value in element)) for element in elements)
        components = list(zip(*layout.iter_unpack(data)))
        bounds = {"min": list(map(min, components)), "max": list(map(max, components))} if has_bounds else {}
        return self.add_item(
            "accessors",
            bufferView=self.add_buffer_view(data, **view_properties),
            componentType=COMPONENT_TYPES[format_code],
            type=ACCESSOR_TYPES[len(components)],
            count=len(elements),
            **bounds,
        )

    def add_geometry(self, shape: Shape, has_tangents: bool = False) -> JsonObject:
        """Returns a primitive without a material."""
        attributes = {
            "POSITION": shape.positions,
            "NORMAL": shape.normals,
            "TANGENT": shape.tangents if has_tangents else [],
            "TEXCOORD_0": shape.texcoords,
        }
        indices = [(index,) for triangle in shape.triangles for index in triangle]
        return {
            "attributes": {
                name: self.add_accessor(values, has_bounds=name == "POSITION", target=ARRAY_BUFFER)
                for name, values in attributes.items()
                if values
            },
            "indices": self.add_accessor(indices, "H", target=ELEMENT_ARRAY_BUFFER),
        }

    def add_texture(self, rows: list[list[bytes]]) -> int:
        image = self.add_item("images", bufferView=self.add_buffer_view(encode_png(rows)), mimeType="image/png")
        return self.add_item("textures", source=image)

    def declare_material_extensions(self, **extensions: JsonObject) -> JsonObject:
        """Prefixes the names with KHR_materials_, and returns the `extensions` property."""
        prefixed = {f"KHR_materials_{name}": value for name, value in extensions.items()}
        if not prefixed:
            return {}
        self.document["extensionsUsed"] = sorted({*self.document.get("extensionsUsed", []), *prefixed})
        return {"extensions": prefixed}

    def add_material(
        self,
        name: str,
        color: Vector,
        roughness: float,
        metallic: float = 0,
        texture: int | None = None,
        emission: Vector = (0, 0, 0),
        **extensions: JsonObject,
    ) -> int:
        """Colors are linear RGB."""
        pbr: JsonObject = {"baseColorFactor": [*color, 1], "roughnessFactor": roughness, "metallicFactor": metallic}
        if texture is not None:
            pbr["baseColorTexture"] = {"index": texture}
        return self.add_item(
            "materials",
            name=name,
            pbrMetallicRoughness=pbr,
            emissiveFactor=emission,
            **self.declare_material_extensions(**extensions),
        )

    def add_object(self, name: str, geometry: JsonObject, material: int, **node_properties: Any) -> int:
        mesh = self.add_item("meshes", name=name, primitives=[{**geometry, "material": material}])
        return self.add_node(name, mesh=mesh, **node_properties)

    def encode_glb(self) -> bytes:
        document = {**self.document, "buffers": [{"byteLength": len(self.buffer)}]}
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.buffer), b"BIN\0") + self.buffer
        return struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks

#include "gl/mesh_binder.hpp"

#include "core/base/error.hpp"
#include "gl/shader_program.hpp"

namespace animate::gl {
namespace {

// As declared in the vertex shader.
enum AttributeLocation : uint8_t {
  position_location,
  normal_location,
  tangent_location,
  color_location,
  influence_range_location,
  first_instance_location,
  object_index_location = first_instance_location + 4,
  first_texcoord_location
};

// An attribute without values gets a constant.
template <class Value>
void set_vertex_attribute(GLuint location, const BufferHandle& buffer,
                          std::span<const Value> values) {
  if (values.empty()) {
    const float constant = location == color_location ? 1 : 0;
    glDisableVertexAttribArray(location);
    return glVertexAttrib4f(location, constant, constant, constant, 1);
  }
  glBindBuffer(GL_ARRAY_BUFFER, buffer.get_id());
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, Value::length(), GL_FLOAT, GL_FALSE, 0, nullptr);
}

template <class Texel>
void upload_buffer_texture(const TextureHandle& texture, TextureUnit unit,
                           const BufferHandle& buffer, GLenum format,
                           std::span<const Texel> texels) {
  GLint max_texel_count = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &max_texel_count);
  if (std::ssize(texels) > max_texel_count) {
    throw EnvironmentError(
        "the skin exceeds this device's buffer texture size; use --skinning cpu");
  }
  upload_buffer(buffer, GL_TEXTURE_BUFFER, texels, GL_DYNAMIC_DRAW);
  bind_texture(unit, GL_TEXTURE_BUFFER, texture.get_id());
  glTexBuffer(GL_TEXTURE_BUFFER, format, buffer.get_id());
}

}  // namespace

MeshBinder::GpuMesh::GpuMesh(const Mesh& mesh) {
  upload_buffer<vec3>(attribute_buffers[position_location], GL_ARRAY_BUFFER, mesh.positions);
  upload_buffer<vec3>(attribute_buffers[normal_location], GL_ARRAY_BUFFER, mesh.normals);
  upload_buffer<vec4>(attribute_buffers[tangent_location], GL_ARRAY_BUFFER, mesh.tangents);
  upload_buffer<vec4>(attribute_buffers[color_location], GL_ARRAY_BUFFER, mesh.colors);
}

MeshBinder::GpuTexcoords::GpuTexcoords(const Mesh& mesh, int set) {
  upload_buffer(buffer, GL_ARRAY_BUFFER, mesh.get_texcoords(set));
}

MeshBinder::GpuIndices::GpuIndices(const IndexedMesh& mesh) {
  upload_buffer<int>(buffer, GL_ELEMENT_ARRAY_BUFFER, mesh.indices);
}

MeshBinder::GpuSkin::GpuSkin(const SkinBinding& binding) {
  const SkinWeights& weights = binding.skin.weights;
  std::vector<vec2> texels;
  texels.reserve(weights.influences.size());
  for (const auto [joint_index, weight] : weights.influences) {
    texels.emplace_back(joint_index, weight);
  }
  upload_buffer_texture<vec2>(influence_texture, influence_unit, influence_buffer, GL_RG32F,
                              texels);
  upload_buffer<int>(vertex_offset_buffer, GL_ARRAY_BUFFER, weights.vertex_offsets);
}

MeshBinder::MeshBinder() {
  glBindVertexArray(vertex_array_.get_id());
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_.get_id());
  for (GLuint row = 0; row < sizeof(Instance) / sizeof(vec4); ++row) {
    glEnableVertexAttribArray(first_instance_location + row);
    glVertexAttribPointer(first_instance_location + row, 4, GL_FLOAT, GL_FALSE, sizeof(Instance),
                          to_offset_pointer(row * sizeof(vec4)));
    glVertexAttribDivisor(first_instance_location + row, 1);
  }
  glBindBuffer(GL_ARRAY_BUFFER, object_index_buffer_.get_id());
  glVertexAttribIPointer(object_index_location, 1, GL_INT, 0, nullptr);
  glVertexAttribDivisor(object_index_location, 1);
}

void MeshBinder::bind_skin(const DrawBatch& batch) {
  if (!batch.skin_binding) return glDisableVertexAttribArray(influence_range_location);
  const GpuSkin& skin = *skins_.get_or_create(batch.skin_binding, 0);
  bind_texture(influence_unit, GL_TEXTURE_BUFFER, skin.influence_texture.get_id());
  // With a stride of one int, each vertex reads its own offset and the next vertex's.
  glBindBuffer(GL_ARRAY_BUFFER, skin.vertex_offset_buffer.get_id());
  glEnableVertexAttribArray(influence_range_location);
  glVertexAttribIPointer(influence_range_location, 2, GL_INT, sizeof(int), nullptr);

  std::vector<vec4> rows;
  for (const auto& [position_matrix, normal_matrix] : batch.joint_palette) {
    for (const mat4& matrix : {transpose(position_matrix), transpose(mat4(normal_matrix))}) {
      rows.insert(rows.end(), {matrix[0], matrix[1], matrix[2]});
    }
  }
  upload_buffer_texture<vec4>(joint_texture_, joint_unit, joint_buffer_, GL_RGBA32F, rows);
}

void MeshBinder::bind_batch(const DrawBatch& batch) {
  const Mesh& mesh = *batch.mesh;
  const auto& buffers = meshes_.get_or_create(batch.mesh, 0)->attribute_buffers;
  const auto set_dynamic_attribute = [&](AttributeLocation location, auto values,
                                         const auto& rest_values,
                                         const BufferHandle& stream_buffer) {
    const bool is_deformed = values.data() != rest_values.data();
    if (is_deformed) upload_buffer(stream_buffer, GL_ARRAY_BUFFER, values, GL_STREAM_DRAW);
    set_vertex_attribute(location, is_deformed ? stream_buffer : buffers[location], values);
  };
  set_dynamic_attribute(position_location, batch.positions, mesh.positions, position_buffer_);
  set_dynamic_attribute(normal_location, batch.normals, mesh.normals, normal_buffer_);
  set_dynamic_attribute(tangent_location, batch.tangents, mesh.tangents, tangent_buffer_);
  set_vertex_attribute<vec4>(color_location, buffers[color_location], mesh.colors);
  upload_buffer<Instance>(instance_buffer_, GL_ARRAY_BUFFER, batch.instances, GL_STREAM_DRAW);
  bind_skin(batch);
}

void MeshBinder::bind_texcoords(const std::shared_ptr<const Mesh>& mesh,
                                std::span<const int> sets) {
  for (GLuint index = 0; index < max_material_texcoord_set_count; ++index) {
    const GLuint location = first_texcoord_location + index;
    if (index >= sets.size()) {
      glDisableVertexAttribArray(location);
      continue;
    }
    const int set = sets[index];
    set_vertex_attribute(location, texcoords_.get_or_create(mesh, set, set)->buffer,
                         mesh->get_texcoords(set));
  }
}

void MeshBinder::bind_object_indices(std::span<const int> object_indices) {
  if (object_indices.empty()) return glDisableVertexAttribArray(object_index_location);
  upload_buffer(object_index_buffer_, GL_ARRAY_BUFFER, object_indices, GL_STREAM_DRAW);
  glEnableVertexAttribArray(object_index_location);
}

void MeshBinder::bind_indices(const std::shared_ptr<const IndexedMesh>& mesh) {
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.get_or_create(mesh, 0)->buffer.get_id());
}

void MeshBinder::evict_expired() {
  meshes_.evict_expired();
  texcoords_.evict_expired();
  indices_.evict_expired();
  skins_.evict_expired();
}

}  // namespace animate::gl

#include "gl/readback.hpp"

#include "core/base/error.hpp"
#include "core/render/resolve.hpp"

namespace animate::gl {
namespace {

void check_gl_error() {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw EnvironmentError("the OpenGL device is out of memory");
  if (error != GL_NO_ERROR) {
    throw EnvironmentError(std::format("OpenGL failed with error {:#x}", error));
  }
}

size_t get_area(ivec2 size) {
  return static_cast<size_t>(size.x) * size.y;
}

size_t compute_byte_count(const TileTask& task, ivec2 size) {
  size_t byte_count = 0;
  for (const TexelFormat& format : get_color_formats(task.plan.view.targets)) {
    byte_count += format.byte_count * get_area(size);
  }
  return byte_count;
}

// `address` is an offset if a pixel pack buffer is bound.
void read_attachments(const TileTask& task, uintptr_t address) {
  const Rect scissor = task.tile.get_scissor_in_samples();
  GLenum attachment = GL_COLOR_ATTACHMENT0;
  for (const TexelFormat& format : get_color_formats(task.plan.view.targets)) {
    glReadBuffer(attachment++);
    glReadPixels(scissor.min.x, scissor.min.y, scissor.size().x, scissor.size().y, format.format,
                 format.type, to_offset_pointer(address));
    address += format.byte_count * get_area(scissor.size());
  }
  check_gl_error();
}

}  // namespace

void read_samples(const TileTask& task, std::vector<std::byte>& samples) {
  const size_t byte_count = compute_byte_count(task, task.tile.get_scissor_in_samples().size());
  if (samples.size() < byte_count) samples.resize(byte_count);
  read_attachments(task, reinterpret_cast<uintptr_t>(samples.data()));
}

void AsyncReadback::begin_readback(const TileTask& task) {
  byte_count_ =
      static_cast<GLsizeiptr>(compute_byte_count(task, task.tile.get_scissor_in_samples().size()));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.get_id());
  if (capacity_ < byte_count_) {
    // Sized for the whole tile, as the scissor changes with every frame.
    capacity_ = static_cast<GLsizeiptr>(compute_byte_count(task, task.tile.get_framebuffer_size()));
    glBufferData(GL_PIXEL_PACK_BUFFER, capacity_, nullptr, GL_STREAM_READ);
  }
  read_attachments(task, 0);
  glFlush();
}

const std::byte* AsyncReadback::map_pixels() {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.get_id());
  const void* samples = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, byte_count_, GL_MAP_READ_BIT);
  if (samples == nullptr) throw EnvironmentError("OpenGL could not map a pixel buffer");
  return static_cast<const std::byte*>(samples);
}

void AsyncReadback::unmap_pixels() {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.get_id());
  if (glUnmapBuffer(GL_PIXEL_PACK_BUFFER) == GL_FALSE) {
    throw EnvironmentError("OpenGL lost a pixel buffer's contents while it was mapped");
  }
}

void resolve_tile(const TileTask& task, const std::byte* samples, RenderTargets& targets) {
  const ViewPlan& view = task.plan.view;
  const Rect& region = task.tile.scissor;
  const ivec2 size = task.tile.get_scissor_in_samples().size();
  const auto row_stride = static_cast<size_t>(size.x);
  if (view.targets.has_geometry) {
    GeometryBuffers& geometry = targets.geometry;
    const auto* normals = reinterpret_cast<const vec4*>(samples);
    copy_flipped_rows(normals, row_stride, region, geometry.size, geometry.normals_and_depths);
    copy_flipped_rows(reinterpret_cast<const int32_t*>(normals + get_area(size)), row_stride,
                      region, geometry.size, geometry.object_indices);
    return;
  }
  const auto* radiance = reinterpret_cast<const Half4*>(samples);
  const auto* display =
      reinterpret_cast<const Rgba8*>(radiance + (view.targets.has_radiance ? get_area(size) : 0));
  resolve_color<Half4>({radiance, display, row_stride}, view, task.plan.uniforms, region,
                       targets.color);
}

}  // namespace animate::gl

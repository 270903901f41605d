#pragma once

#include <glad/gl.h>

#include <span>

namespace animate::gl {

// Owns an OpenGL object. Its context must be current during construction and destruction.
template <auto* Generate, auto* Delete>
class Handle {
 public:
  Handle() { (*Generate)(1, &id_); }
  ~Handle() { (*Delete)(1, &id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  GLuint get_id() const { return id_; }

 private:
  GLuint id_ = 0;
};

using BufferHandle = Handle<&glGenBuffers, &glDeleteBuffers>;
using VertexArrayHandle = Handle<&glGenVertexArrays, &glDeleteVertexArrays>;
using TextureHandle = Handle<&glGenTextures, &glDeleteTextures>;
using SamplerHandle = Handle<&glGenSamplers, &glDeleteSamplers>;
using QueryHandle = Handle<&glGenQueries, &glDeleteQueries>;
using FramebufferHandle = Handle<&glGenFramebuffers, &glDeleteFramebuffers>;

// Leaves the buffer bound to `target`.
template <class T>
void upload_buffer(const BufferHandle& buffer, GLenum target, std::span<const T> values,
                   GLenum usage = GL_STATIC_DRAW) {
  glBindBuffer(target, buffer.get_id());
  glBufferData(target, static_cast<GLsizeiptr>(values.size_bytes()), values.data(), usage);
}

// OpenGL takes offsets into a buffer as pointers.
inline void* to_offset_pointer(size_t byte_offset) {
  return reinterpret_cast<void*>(byte_offset);  // NOLINT(performance-no-int-to-ptr)
}

inline void set_enabled(GLenum capability, bool is_enabled) {
  is_enabled ? glEnable(capability) : glDisable(capability);
}

// Leaves `unit` active.
inline void bind_texture(int unit, GLenum target, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
}

// For the texture that is bound to `target` of the active unit.
inline void set_texture_sampling(GLenum target, GLint min_filter, GLint mag_filter,
                                 GLint wrap_s = GL_CLAMP_TO_EDGE) {
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, min_filter);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, mag_filter);
  glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap_s);
  glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

inline void attach_depth_texture(GLuint texture) {
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
}

// Enables depth writes.
inline void clear_depth(float depth) {
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &depth);
}

}  // namespace animate::gl

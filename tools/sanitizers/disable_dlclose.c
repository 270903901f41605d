// Keeps the OpenGL driver loaded until exit: suppressions cannot match a frame of an unloaded library.
int dlclose(void* handle) {
  (void)handle;
  return 0;
}

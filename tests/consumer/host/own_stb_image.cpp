// Most games hold a copy of stb_image, under the names that the library's copy would have too.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

/* XXH3, compiled in from the system's header so that the runtime links nothing but libc. */
#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The analyser gets the declarations alone: it would report on xxHash's own code otherwise. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

content_hash hash_content(const void *bytes, size_t size) {
    XXH128_hash_t value = XXH3_128bits(bytes, size);
    content_hash hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64 "%016" PRIx64, value.high64, value.low64);
    return hash;
}

content_hash hash_text(const char *text) {
    return hash_content(text, strlen(text));
}

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

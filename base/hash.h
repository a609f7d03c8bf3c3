/* The fast hash (XXH3) that names files by content and notices damage. It does not resist
 * forgery: the gameplay hash, which must, is the importer's. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* 128 bits in lower-case hexadecimal. A struct, so that it is returned and copied by value. */
typedef struct content_hash {
    char text[33];
} content_hash;

content_hash hash_content(const void *bytes, size_t size);
content_hash hash_text(const char *text);

/* To hash several pieces, pass each result as the next one's seed. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

#endif

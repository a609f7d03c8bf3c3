/* An entry is the key, and then each result followed by the name and the size of each of its files.
 *
 * A server for Bazel takes only an ActionResult under a key. So all that is wrapped as such a
 * message's field 5, `stdout_raw`, after which the server may add fields of its own. */
#include "store/shared_entry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <sodium.h>

#include "base/program/map.h"
#include "protocol/transfer.h"
#include "store/cache.h"

enum {
    FIELD_TAG = 5 << 3 | 2, /* its number, and "bytes with a length" */
    MORE_DIGITS = 0x80,     /* a length has seven bits in a byte, the lowest first */
    DIGEST_DIGITS = 2 * crypto_hash_sha256_BYTES,
};

static const char *name_by_digest(arena *memory, const char *folder, const void *bytes,
                                  size_t size) {
    unsigned char digest[crypto_hash_sha256_BYTES];
    char digits[DIGEST_DIGITS + 1];
    crypto_hash_sha256(digest, bytes, size);
    return text_format(memory, "%s%s", folder,
                       sodium_bin2hex(digits, sizeof digits, digest, sizeof digest));
}

const char *shared_entry_name(arena *memory, content_hash key) {
    const char *text = text_format(memory, "stagedb import %s", key.text);
    return name_by_digest(memory, TRANSFER_ENTRIES, text, strlen(text));
}

shared_file shared_file_describe(arena *memory, const buffer *contents) {
    return (shared_file){name_by_digest(memory, TRANSFER_FILES, contents->bytes, contents->size),
                         contents->size};
}

static void put_text(arena *memory, buffer *out, const char *text) {
    buffer_append(memory, out, text, strlen(text) + 1);
}

static buffer encode_result(arena *memory, const shared_result *shared) {
    buffer out = {0};
    import_result_encode(memory, &shared->result, &out);
    for (size_t i = 0; i < shared->result.artifacts.count; i++) {
        put_text(memory, &out, shared->files[i].name);
        put_text(memory, &out, text_format(memory, "%" PRIu64, shared->files[i].size));
    }
    return out;
}

buffer shared_entry_encode(arena *memory, content_hash key, shared_entry entry) {
    buffer field = {0};
    put_text(memory, &field, key.text);
    map seen = {0};
    for (size_t i = 0; i < entry.count && seen.entries.count < RESULTS_KEPT; i++) {
        buffer one = encode_result(memory, &entry.items[i]);
        if (map_put_key(memory, &seen, (map_key){.bytes = one.bytes, .size = one.size}, NULL)) {
            buffer_append(memory, &field, one.bytes, one.size);
        }
    }
    buffer message = {0};
    buffer_append(memory, &message, &(uint8_t){FIELD_TAG}, 1);
    for (size_t left = field.size; left > 0; left /= MORE_DIGITS) {
        uint8_t digit = (uint8_t)(left % MORE_DIGITS + (left >= MORE_DIGITS ? MORE_DIGITS : 0));
        buffer_append(memory, &message, &digit, 1);
    }
    buffer_append(memory, &message, field.bytes, field.size);
    return message;
}

/* Empty if there is none. */
static buffer unwrap(arena *memory, const buffer *message) {
    const size_t longest_length = 5;
    const uint8_t *bytes = (const uint8_t *)message->bytes;
    uint64_t size = 0;
    for (size_t at = 1; at < message->size && at <= longest_length && bytes[0] == FIELD_TAG; at++) {
        size |= (uint64_t)(bytes[at] % MORE_DIGITS) << 7 * (at - 1);
        if (bytes[at] < MORE_DIGITS) {
            size = size < message->size - at ? size : 0;
            return (buffer){arena_copy(memory, bytes + at + 1, size), .size = size};
        }
    }
    return (buffer){0};
}

/* "" past the end. */
static const char *take_text(const buffer *field, size_t *offset) {
    const char *text = *offset < field->size ? field->bytes + *offset : "";
    *offset += strlen(text) + 1;
    return text;
}

/* Both names come from the server, and go into a path or an address. */
static bool take_file(arena *memory, const buffer *field, size_t *offset,
                      const import_artifact *artifact, shared_file *file) {
    file->name = take_text(field, offset);
    file->size = strtoull(take_text(field, offset), NULL, 10);
    const char *digits =
        text_starts_with(file->name, TRANSFER_FILES) ? file->name + strlen(TRANSFER_FILES) : "";
    return strlen(digits) == DIGEST_DIGITS && strspn(digits, "0123456789abcdef") == DIGEST_DIGITS &&
           store_file_is_artifact(artifact_file(memory, artifact));
}

bool shared_entry_decode(arena *memory, content_hash key, const buffer *bytes,
                         shared_entry *entry) {
    const buffer field = unwrap(memory, bytes);
    size_t offset = 0;
    bool is_whole = text_equal(take_text(&field, &offset), key.text);
    while (is_whole && offset < field.size) {
        shared_result shared;
        is_whole = import_result_decode(memory, &field, &offset, &shared.result);
        shared.files = ARENA_NEW(memory, shared_file, shared.result.artifacts.count);
        for (size_t i = 0; i < shared.result.artifacts.count && is_whole; i++) {
            is_whole = take_file(memory, &field, &offset, &shared.result.artifacts.items[i],
                                 &shared.files[i]);
        }
        if (is_whole) {
            ARRAY_PUSH(memory, entry, shared);
        }
    }
    return is_whole;
}

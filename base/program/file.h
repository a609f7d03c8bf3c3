/* Reading and writing whole files. */
#ifndef BASE_PROGRAM_FILE_H
#define BASE_PROGRAM_FILE_H

#include "base/program/text.h"

/* Reads a regular file, and puts a NUL after it. A file of more than `limit` bytes is refused
 * unread, with STAGEDB_ERROR_LIMIT. It is copied and never mapped, because a rewrite in place
 * would raise SIGBUS. A FIFO is an error, not a wait. */
stagedb_status file_read(arena *memory, const char *path, size_t limit, buffer *contents,
                         stagedb_error *error);

/* Takes a byte order mark off a file's bytes, and turns what that marks as UTF-16 into UTF-8. A NUL
 * must follow them. False, with the text up to there, where the UTF-16 is broken. */
bool file_take_mark(arena *memory, buffer *contents);

/* False sets errno. */
bool descriptor_write_all(int descriptor, const void *bytes, size_t size);

/* Creates or overwrites a file in place. */
stagedb_status file_write(const char *path, const void *bytes, size_t size, stagedb_error *error);

/* Writes aside and renames, so that a reader sees the old file or the new one, and a failure
 * leaves the old. What is not a regular file (/dev/stdout, a link) is written in place. */
stagedb_status file_replace(const char *path, const void *bytes, size_t size, stagedb_error *error);

/* Waits until a file's bytes, or a folder's names, are on the disk. */
stagedb_status file_flush(const char *path, stagedb_error *error);

/* Like mkdir -p. */
stagedb_status folder_create(const char *path, stagedb_error *error);

/* The names in a folder, sorted, without "." and "..". */
stagedb_status folder_list(arena *memory, const char *path, text_list *names, stagedb_error *error);

/* Like rm -rf: links are not followed, and a missing path is no error. */
stagedb_status folder_remove(const char *path, stagedb_error *error);

/* Reads a file that is named by the hash of its bytes, as those of a store are, and gives
 * STAGEDB_ERROR_DAMAGED unless they match. So neither damage nor a link to some other file is ever
 * passed on. */
stagedb_status file_read_hashed(arena *memory, const char *path, buffer *contents,
                                stagedb_error *error);

#endif

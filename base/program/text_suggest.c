/* "Did you mean": the nearest of some names, by edit distance. */
#include <ctype.h>
#include <string.h>

#include "base/program/text.h"

enum {
    LONGEST_COMPARED = 127,
    MOST_EDITS = 3,
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours each count as one edit: the optimal
 * string alignment distance. Three rows of the table are enough, and take turns. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
            row[j] = smaller(replaced, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

const char *text_suggest(const char *typed, const char *const *candidates, size_t count) {
    size_t typed_length = strlen(typed);
    /* Past a third of its letters, a word is another word and not a slip. */
    size_t too_far = smaller((typed_length + 1) / 3, MOST_EDITS) + 1;
    const char *best = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(candidates[i]);
        bool could_be_near = length < typed_length + too_far && typed_length < length + too_far;
        if (!could_be_near || length > LONGEST_COMPARED) {
            continue;
        }
        size_t distance = edit_distance(typed, typed_length, candidates[i], length);
        if (distance < too_far) {
            too_far = distance;
            best = candidates[i];
        }
    }
    return best;
}

const char *text_did_you_mean(arena *memory, const char *typed, const char *const *candidates,
                              size_t count) {
    const char *suggestion = text_suggest(typed, candidates, count);
    /* With a path, a likely slip is to leave out the folder. */
    const char *ending = text_format(memory, "/%s", typed);
    for (size_t i = 0; i < count && suggestion == NULL; i++) {
        suggestion = text_ends_with(candidates[i], ending) ? candidates[i] : NULL;
    }
    return suggestion != NULL ? text_format(memory, "; did you mean '%s'?", suggestion) : "";
}

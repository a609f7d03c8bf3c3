/* Globs. Only the latest star is ever tried again, so no pattern takes more than quadratic time. */
#include "config/syntax/glob.h"

#include <string.h>

/* Moves past one character, or one stray byte. */
static uint32_t take_character(const char **text) {
    uint32_t code_point = (unsigned char)**text;
    size_t length = text_decode(*text, &code_point);
    *text += length > 0 ? length : 1;
    return code_point;
}

/* The set lies between its brackets. */
static bool set_holds(const char *set, const char *set_end, uint32_t character) {
    bool is_inverted = *set == '!' || *set == '^';
    for (set += is_inverted; set < set_end;) {
        uint32_t first = take_character(&set);
        uint32_t last = first;
        if (set + 1 < set_end && *set == '-') {
            set++;
            last = take_character(&set);
        }
        if (character >= first && character <= last) {
            return !is_inverted;
        }
    }
    return is_inverted;
}

/* The bracket that closes a set which starts here, or NULL. */
static const char *find_set_end(const char *element, const char *end) {
    bool may_be_set = *element == '[' && element + 2 < end;
    return may_be_set ? memchr(element + 2, ']', (size_t)(end - element - 2)) : NULL;
}

/* Moves past one element of the pattern other than a star, and says whether the character fits. */
static bool take_element(const char **pattern, const char *end, uint32_t character) {
    const char *element = *pattern;
    const char *set_end = find_set_end(element, end);
    if (set_end != NULL) {
        *pattern = set_end + 1;
        return set_holds(element + 1, set_end, character);
    }
    if (*element == '\\' && element + 1 < end) {
        (*pattern)++;
    }
    return take_character(pattern) == character || *element == '?';
}

static bool matches(const char *pattern, size_t pattern_length, const char *text, size_t length) {
    const char *pattern_end = pattern + pattern_length;
    const char *text_end = text + length;
    const char *after_star = NULL;
    const char *star_reach = NULL;
    while (text < text_end) {
        if (pattern < pattern_end && *pattern == '*') {
            after_star = ++pattern;
            star_reach = text;
        } else if (pattern == pattern_end ||
                   !take_element(&pattern, pattern_end, take_character(&text))) {
            if (after_star == NULL) {
                return false;
            }
            take_character(&star_reach);
            pattern = after_star;
            text = star_reach;
        }
    }
    return pattern + strspn(pattern, "*") >= pattern_end;
}

bool glob_has_wildcards(const char *pattern) {
    return strpbrk(pattern, "*?[\\") != NULL;
}

static const char *next_part(const char *path) {
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool covers_path(const char *pattern, const char *path) {
    const char *after_stars = NULL;
    const char *stars_reach = NULL;
    while (*pattern != '\0' && *path != '\0') {
        if (text_starts_with(pattern, "**/")) {
            pattern = after_stars = next_part(pattern);
            stars_reach = path;
        } else if (matches(pattern, strcspn(pattern, "/"), path, strcspn(path, "/"))) {
            pattern = next_part(pattern);
            path = next_part(path);
        } else if (after_stars != NULL) {
            pattern = after_stars;
            path = stars_reach = next_part(stars_reach);
        } else {
            return false;
        }
    }
    return *pattern == '\0';
}

typedef struct glob_node {
    glob_indexes globs; /* whose run ends here */
} glob_node;

typedef struct glob_branch {
    const glob_node *from;
    uintptr_t byte;
} glob_branch;

/* The runs that whatever matches the pattern must hold. A path's parts are matched apart. */
static text_list plain_runs(arena *memory, const char *pattern) {
    text_list runs = {0};
    const char *end = pattern + strlen(pattern);
    const char *last_bracket = strrchr(pattern, ']');
    while (pattern < end) {
        size_t length = strcspn(pattern, "*?[\\/");
        if (length > 0) {
            ARRAY_PUSH(memory, &runs, arena_copy(memory, pattern, length));
        }
        pattern += length;
        const char *set_end = last_bracket != NULL ? find_set_end(pattern, last_bracket + 1) : NULL;
        if (set_end != NULL) {
            pattern = set_end + 1;
        } else if (pattern < end) {
            pattern += *pattern == '\\' && pattern + 1 < end ? 2 : 1;
        }
    }
    return runs;
}

/* The run that the fewest globs share, and of those the longest: in "Platform*_12", the number. */
static const char *rarest_run(const text_list *runs, const map *uses) {
    const char *best = "";
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < runs->count; i++) {
        const size_t *count = map_get(uses, runs->items[i]);
        if (*count < fewest || (*count == fewest && strlen(runs->items[i]) > strlen(best))) {
            best = runs->items[i];
            fewest = *count;
        }
    }
    return best;
}

static glob_node *follow(const glob_set *set, const glob_node *from, char byte) {
    glob_branch branch = {from, (unsigned char)byte};
    return map_get_key(&set->branches, MAP_KEY(branch));
}

static void file_under(arena *memory, glob_set *set, const char *run, size_t glob) {
    const size_t longest = 64; /* any part of a run will do */
    size_t length = strlen(run);
    glob_node *node = set->root;
    for (run += length > longest ? length - longest : 0; *run != '\0'; run++) {
        glob_branch branch = {node, (unsigned char)*run};
        MAP_CLAIM(memory, &set->branches, MAP_KEY(branch), &node);
    }
    ARRAY_PUSH(memory, &node->globs, glob);
}

glob_set glob_set_create(arena *memory, text_list patterns) {
    glob_set set = {patterns, .root = ARENA_NEW(memory, glob_node, 1)};
    arena scratch = {0};
    text_list *runs = ARENA_NEW(&scratch, text_list, patterns.count);
    map uses = {0};
    for (size_t i = 0; i < patterns.count; i++) {
        runs[i] = plain_runs(&scratch, patterns.items[i]);
        for (size_t run = 0; run < runs[i].count; run++) {
            size_t *count;
            MAP_CLAIM(&scratch, &uses, MAP_KEY_TEXT(runs[i].items[run]), &count);
            ++*count;
        }
    }
    for (size_t i = 0; i < patterns.count; i++) {
        file_under(memory, &set, rarest_run(&runs[i], &uses), i);
    }
    arena_release(&scratch);
    return set;
}

static void add_globs(arena *memory, const glob_node *node, glob_indexes *found) {
    for (size_t i = 0; i < node->globs.count; i++) {
        ARRAY_PUSH(memory, found, node->globs.items[i]);
    }
}

static int compare_indexes(const void *first, const void *second) {
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    return (a > b) - (a < b);
}

static void find_matches(arena *memory, const glob_set *set, const char *text,
                         bool (*fits)(const char *pattern, const char *text), glob_indexes *found) {
    found->count = 0;
    if (set->patterns.count == 0) {
        return;
    }
    add_globs(memory, set->root, found);
    for (const char *start = text; *start != '\0'; start++) {
        const glob_node *node = set->root;
        for (const char *at = start; *at != '\0' && (node = follow(set, node, *at)) != NULL; at++) {
            add_globs(memory, node, found);
        }
    }
    ARRAY_SORT(found, compare_indexes);
    size_t kept = 0;
    for (size_t i = 0, previous = SIZE_MAX; i < found->count; i++) {
        size_t glob = found->items[i];
        if (glob != previous && fits(set->patterns.items[glob], text)) {
            found->items[kept++] = glob;
        }
        previous = glob;
    }
    found->count = kept;
}

static bool matches_name(const char *pattern, const char *name) {
    return matches(pattern, strlen(pattern), name, strlen(name));
}

void glob_set_match_name(arena *memory, const glob_set *set, const char *name,
                         glob_indexes *found) {
    find_matches(memory, set, name, matches_name, found);
}

void glob_set_match_path(arena *memory, const glob_set *set, const char *path,
                         glob_indexes *found) {
    find_matches(memory, set, path, covers_path, found);
}

bool glob_set_covers_path(const glob_set *set, const char *path) {
    arena scratch = {0};
    glob_indexes found = {0};
    glob_set_match_path(&scratch, set, path, &found);
    arena_release(&scratch);
    return found.count > 0;
}

/* OBJ models, which are taken to be in glTF's frame.
 *
 * assimp passes over a vertex that is indented or has a number such as .5, and so gives every later
 * face the wrong corners. It also splits an index such as 007, and cuts and merges names. So it
 * is given each statement in one plain spelling, and only those that a stage can use. */
#include <ctype.h>

#include <assimp/material.h>

#include "importer/formats/assimp/mtl.h"
#include "importer/formats/assimp/statements.h"

/* What assimp calls the object of faces that come before any. */
#define FIRST_OBJECT "defaultobject"

enum {
    MOST_NUMBERS = 7, /* a position, and a colour with opacity */
};

typedef struct tidier {
    const model *owner;
    arena *memory;
    assimp_source source;
    mtl_library library;
    bool has_objects; /* so its groups are only parts of those */
    bool has_colors;  /* assimp needs them on all vertices or on none */
    const char *object;
    const char *warned_of; /* the last object whose lines, maybe millions, had their warning */
    uint64_t object_count, triangle_count;
    const char *fault;
} tidier;

static void put(tidier *work, const char *text) {
    buffer_append(work->memory, &work->source.contents, text, strlen(text));
}

/* A name may hold a #, but a line of numbers ends at one. */
static char *without_comment(char *numbers) {
    numbers[strcspn(numbers, "#")] = '\0';
    return numbers;
}

static size_t split_numbers(char *text, const char *numbers[MOST_NUMBERS]) {
    size_t count = 0;
    for (text = without_comment(text); text[0] != '\0' && count < MOST_NUMBERS; count++) {
        numbers[count] = take_word(&text);
    }
    return count;
}

static bool is_number(const char *word) {
    return isdigit((unsigned char)word[0]) || strchr("+-.", word[0]) != NULL ||
           text_equal_ignoring_case(word, "nan") || text_equal_ignoring_case(word, "inf");
}

static void put_numbers(tidier *work, const char *keyword, const char *const *numbers,
                        size_t count) {
    put(work, keyword);
    for (size_t i = 0; i < count; i++) {
        work->fault =
            is_number(numbers[i]) ? work->fault : "a vertex has a word in place of a number";
        put(work, numbers[i][0] == '.' ? " 0" : " ");
        put(work, numbers[i]);
    }
    put(work, "\n");
}

/* A fourth number alone is a weight. */
static void copy_vertex(tidier *work, char *rest) {
    const char *numbers[MOST_NUMBERS];
    size_t count = split_numbers(rest, numbers);
    if (count < 3) {
        work->fault = "a vertex has fewer than three coordinates";
        return;
    }
    if (work->has_colors && count < 6) {
        numbers[3] = numbers[4] = numbers[5] = "1";
    }
    size_t plain_count = count == 4 ? 4 : 3;
    put_numbers(work, "v", numbers, work->has_colors ? 6 : plain_count);
}

static void copy_attribute(tidier *work, const statement *read, size_t width) {
    const char *numbers[MOST_NUMBERS] = {"0", "0", "0"};
    split_numbers(read->rest, numbers);
    put_numbers(work, read->keyword, numbers, width);
}

/* In place: a corner such as +007//02 becomes 7//2. */
static bool tidy_corner(char *corner) {
    char *out = corner;
    bool starts_index = true;
    for (const char *next = corner; *next != '\0'; next++) {
        bool is_sign = starts_index && (*next == '+' || *next == '-');
        if (!is_sign && *next != '/' && !isdigit((unsigned char)*next)) {
            return false;
        }
        bool is_padding =
            *next == '+' || (starts_index && *next == '0' && isdigit((unsigned char)next[1]));
        *out = *next;
        out += !is_padding;
        starts_index = is_padding || is_sign || *next == '/';
    }
    *out = '\0';
    return true;
}

/* Gives its corners. */
static size_t copy_face(tidier *work, char *rest) {
    buffer *out = &work->source.contents;
    size_t start = out->size;
    size_t count = 0;
    put(work, "f");
    for (rest = without_comment(rest); rest[0] != '\0'; count++) {
        char *corner = take_word(&rest);
        work->fault = tidy_corner(corner) ? work->fault : "a face has a word in place of a number";
        put(work, " ");
        put(work, corner);
    }
    put(work, "\n");
    if (count < 3) {
        out->size = start;
    }
    work->triangle_count += count > 2 ? count - 2 : 0;
    return count;
}

/* assimp reads groups well, so objects are written as those. A group may be named again to go on.
 */
static void start_object(tidier *work, const char *name, bool is_group) {
    if (is_group &&
        (work->has_objects || (work->object_count > 0 && text_equal(name, work->object)))) {
        return;
    }
    size_t number = mtl_stand_in(&work->library, name);
    buffer_format(work->memory, &work->source.contents, "g @%zu\n", number);
    work->object = work->source.stand_ins.items[number].text;
    work->object_count++;
}

/* Blender writes (null) where faces have no material. */
static void use_material(tidier *work, const char *name) {
    if (name[0] == '\0' || text_equal(name, "(null)")) {
        put(work, "usemtl " AI_DEFAULT_MATERIAL_NAME "\n");
    } else {
        buffer_format(work->memory, &work->source.contents, "usemtl @%zu\n",
                      mtl_material(&work->library, name));
    }
}

static void copy_statement(tidier *work, const statement *read, bool is_unended) {
    const char *keyword = read->keyword;
    if (text_equal(keyword, "v")) {
        copy_vertex(work, read->rest);
    } else if (text_equal(keyword, "f")) {
        if (copy_face(work, read->rest) < 3 && is_unended) {
            work->fault = "a face has fewer than three corners";
        }
    } else if (text_equal(keyword, "vt") || text_equal(keyword, "vn")) {
        copy_attribute(work, read, keyword[1] == 't' ? 2 : 3);
    } else if (text_equal(keyword, "o") || text_equal(keyword, "g")) {
        start_object(work, read->rest, keyword[0] == 'g');
    } else if (text_equal(keyword, "usemtl")) {
        use_material(work, read->rest);
    } else if (text_equal(keyword, "l") || text_equal(keyword, "p") ||
               text_equal(keyword, "curv")) {
        if (work->warned_of != work->object) {
            model_warn(work->owner, work->object, LOSS_OF_LINES);
        }
        work->warned_of = work->object;
    } else if (text_equal(keyword, "surf")) {
        model_warn(work->owner, work->object, LOSS_OF_NURBS);
    }
}

/* Materials files count wherever they are named. assimp leaves the last material that it read in
 * use, so that is its own default. */
static void survey(tidier *work, const buffer *contents) {
    statement read = {work->memory, .next = contents->bytes};
    while (statement_next(&read)) {
        const char *numbers[MOST_NUMBERS];
        work->has_objects |= text_equal(read.keyword, "o");
        if (text_equal(read.keyword, "mtllib")) {
            mtl_add_files(&work->library, read.rest);
        } else if (!work->has_colors && text_equal(read.keyword, "v")) {
            work->has_colors = split_numbers(read.rest, numbers) >= 6;
        }
    }
    buffer_format(work->memory, &work->source.library, "newmtl " AI_DEFAULT_MATERIAL_NAME "\n");
    put(work, "mtllib " ASSIMP_LIBRARY_NAME "\n");
}

static bool tidy(tidier *work, const buffer *contents) {
    survey(work, contents);
    bool ends_in_a_line = strchr("\r\n", contents->bytes[contents->size - 1]) == NULL;
    statement read = {work->memory, .next = contents->bytes};
    while (statement_next(&read)) {
        bool is_unended = ends_in_a_line && read.next[0] == '\0';
        copy_statement(work, &read, is_unended);
        if (work->fault != NULL) {
            return is_unended ? model_incomplete(work->owner, contents)
                              : model_damaged(work->owner, work->fault);
        }
        if ((work->object_count > 0 && !model_has_room(work->owner, work->object_count - 1, 1)) ||
            !model_has_room_for_triangles(work->owner, work->triangle_count)) {
            return false;
        }
    }
    return true;
}

static bool read_obj(model *result, const buffer *contents) {
    if (strlen(contents->bytes) + 1 < contents->size) {
        return contents->bytes[contents->size - 1] == '\0'
                   ? model_incomplete(result, contents)
                   : model_damaged(result, "there are zero bytes in its text");
    }
    arena scratch = {0};
    tidier work = {
        result, &scratch, {.extension = "obj", .full_shininess = 1000}, .object = FIRST_OBJECT};
    work.library = (mtl_library){.owner = result, .memory = &scratch, .source = &work.source};
    /* Room that is not written costs nothing, and growing would copy it all. */
    size_t capacity = 2 * contents->size + 1;
    work.source.contents =
        (buffer){.bytes = ARENA_NEW(&scratch, char, capacity), .capacity = capacity};
    /* assimp would call a short file without faces damaged. */
    bool good =
        tidy(&work, contents) && (work.triangle_count == 0 || assimp_read(result, &work.source));
    arena_release(&scratch);
    return good;
}

static bool is_obj(const buffer *contents) {
    return contents_have_line(contents, "v ") || contents_have_line(contents, "v\t") ||
           contents_have_line(contents, "mtllib ") ||
           text_starts_with(contents->bytes, "# Blender");
}

const model_reader obj_reader = {is_obj, read_obj, assimp_version};

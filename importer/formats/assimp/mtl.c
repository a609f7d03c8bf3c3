/* assimp crashes on some statements and misreads the short forms of others, so it is given only
 * those that a stage can use, each in its one full spelling. */
#include "importer/formats/assimp/mtl.h"

#include <strings.h>

#include "base/program/file.h"
#include "importer/formats/assimp/statements.h"

typedef struct mtl_file {
    mtl_library *library;
    const char *folder; /* from the model's */
    bool is_in_material;
    bool has_opacity;
} mtl_file;

static const struct {
    const char *keyword, *for_assimp;
    size_t numbers; /* 0 for a texture */
} known_statements[] = {
    {"Kd", "Kd", 3},
    {"Ke", "Ke", 3},
    {"Ns", "Ns", 1},
    {"Pr", "Pr", 1},
    {"Pm", "Pm", 1},
    {"d", "d", 1},
    {"Tr", "Tr", 1},
    {"map_Kd", "map_Kd", 0},
    {"map_Ke", "map_Ke", 0},
    {"map_emissive", "map_Ke", 0},
    {"map_d", "map_d", 0},
    {"norm", "map_Kn", 0},
    {"map_Kn", "map_Kn", 0},
    {"bump", "map_bump", 0},
    {"map_bump", "map_bump", 0},
    {"map_Pr", "map_Pr", 0},
    {"map_Ns", "map_Ns", 0},
    {"map_Pm", "map_Pm", 0},
    {"map_refl", "map_Pm", 0},
    {"map_Ks", "map_Ks", 0},
    {"disp", "map_disp", 0},
    {"map_disp", "map_disp", 0},
};

size_t mtl_stand_in(mtl_library *library, const char *name) {
    ARRAY_PUSH(library->memory, &library->source->stand_ins,
               (stand_in){text_copy(library->owner->memory, name), mapping_default(), 1});
    return library->source->stand_ins.count - 1;
}

static size_t number_material(mtl_library *library, const char *name) {
    size_t *number = map_get(&library->materials, name);
    if (number == NULL) {
        number = ARENA_NEW(library->memory, size_t, 1);
        *number = mtl_stand_in(library, name);
        map_put(library->memory, &library->materials, text_copy(library->memory, name), number);
    }
    return *number;
}

size_t mtl_material(mtl_library *library, const char *name) {
    if (library->files.entries.count > 0 && !library->lacks_a_file &&
        !map_contains(&library->materials, name)) {
        model_report(library->owner, CODE_MATERIALS_MISSING,
                     "the material '%s' is in none of the model's materials files, so it is plain "
                     "grey; export the model again",
                     name);
    }
    return number_material(library, name);
}

/* Takes up to `most` numbers off a text, and gives how many. Some exporters write decimal commas.
 */
static size_t take_numbers(char **text, float *numbers, size_t most) {
    size_t count = 0;
    for (; count < most; count++) {
        char word[64];
        size_t length = strcspn(*text, BLANKS "#");
        snprintf(word, sizeof word, "%.*s", (int)length, *text);
        word[strcspn(word, ",")] = strchr(word, ',') != NULL ? '.' : '\0';
        char *end = NULL;
        float number = strtof(word, &end);
        if (end == word || *end != '\0' || !isfinite(number)) {
            break;
        }
        numbers[count] = number;
        *text += length + strspn(*text + length, BLANKS);
    }
    return count;
}

/* False where the text starts with no option, and so with the file's name. */
static bool take_option(char **text, stand_in *texture, float offset[3], float scale[3]) {
    static const char *const with_a_word[] = {"-blendu",  "-blendv", "-cc",        "-clamp",
                                              "-imfchan", "-type",   "-colorspace"};
    float unused[3];
    const struct {
        const char *name;
        float *numbers;
        size_t most;
    } with_numbers[] = {{"-o", offset, 3},     {"-s", scale, 3},   {"-bm", &texture->bump_scale, 1},
                        {"-t", unused, 3},     {"-mm", unused, 2}, {"-boost", unused, 1},
                        {"-texres", unused, 1}};
    size_t length = strcspn(*text, BLANKS);
    for (size_t i = 0; i < COUNT_OF(with_numbers); i++) {
        if (strlen(with_numbers[i].name) == length &&
            strncasecmp(*text, with_numbers[i].name, length) == 0) {
            take_word(text);
            take_numbers(text, with_numbers[i].numbers, with_numbers[i].most);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(with_a_word); i++) {
        if (strlen(with_a_word[i]) == length && strncasecmp(*text, with_a_word[i], length) == 0) {
            bool is_clamp = text_equal_ignoring_case(take_word(text), "-clamp");
            if (text_equal_ignoring_case(take_word(text), "on") && is_clamp) {
                texture->mapping.wrap_u = texture->mapping.wrap_v = STAGEDB_WRAP_CLAMP;
            }
            return true;
        }
    }
    return false;
}

static const char *without_quotes(arena *memory, const char *name) {
    size_t length = strlen(name);
    bool is_quoted = length > 2 && name[0] == '"' && strchr(name + 1, '"') == name + length - 1;
    return is_quoted ? arena_copy(memory, name + 1, length - 2) : text_copy(memory, name);
}

/* A path starts from its materials file, though some exporters start it from the model. */
static const char *texture_path(const mtl_file *file, const char *written) {
    const model *owner = file->library->owner;
    const char *const paths[] = {written, written_name(written)};
    for (size_t i = 0; i < COUNT_OF(paths) && file->folder[0] != '\0'; i++) {
        const char *path = text_format(owner->memory, "%s%s", file->folder, paths[i]);
        if (model_read_file(owner, path)->failure == NULL) {
            return path;
        }
    }
    return written;
}

static void copy_texture(const mtl_file *file, const char *keyword, char *rest) {
    mtl_library *library = file->library;
    stand_in texture = {.bump_scale = 1};
    float offset[3] = {0, 0, 0};
    float scale[3] = {1, 1, 1};
    while (take_option(&rest, &texture, offset, scale)) {
    }
    if (rest[0] != '\0') {
        mapping_place(&texture.mapping, (vec2){offset[0], offset[1]}, 0,
                      (vec2){scale[0], scale[1]});
        texture.text = texture_path(file, without_quotes(library->owner->memory, rest));
        buffer_format(library->memory, &library->source->library, "%s @%zu\n", keyword,
                      library->source->stand_ins.count);
        ARRAY_PUSH(library->memory, &library->source->stand_ins, texture);
    }
}

/* A colour of one number is grey. `d` is the standard statement, so it wins over `Tr`. */
static void copy_numbers(mtl_file *file, const char *keyword, size_t count, char *rest) {
    if (rest[0] == '-' && rest[1] == 'h') {
        take_word(&rest); /* -halo */
    }
    float numbers[3];
    size_t given = take_numbers(&rest, numbers, count);
    if (given == 0 || (file->has_opacity && text_equal(keyword, "Tr"))) {
        return;
    }
    file->has_opacity |= text_equal(keyword, "d");
    buffer *out = &file->library->source->library;
    buffer_format(file->library->memory, out, "%s", keyword);
    for (size_t i = 0; i < count; i++) {
        buffer_format(file->library->memory, out, " %s",
                      float_digits(numbers[i < given ? i : 0]).text);
    }
    buffer_format(file->library->memory, out, "\n");
}

static void copy_statement(mtl_file *file, const statement *read) {
    mtl_library *library = file->library;
    if (text_equal_ignoring_case(read->keyword, "newmtl")) {
        buffer_format(library->memory, &library->source->library, "newmtl @%zu\n",
                      number_material(library, read->rest));
        file->is_in_material = true;
        file->has_opacity = false;
    }
    for (size_t i = 0; i < COUNT_OF(known_statements) && file->is_in_material; i++) {
        if (!text_equal_ignoring_case(read->keyword, known_statements[i].keyword)) {
            continue;
        }
        if (known_statements[i].numbers == 0) {
            copy_texture(file, known_statements[i].for_assimp, read->rest);
        } else {
            copy_numbers(file, known_statements[i].for_assimp, known_statements[i].numbers,
                         read->rest);
        }
    }
}

/* False where there is no such file, at its path or beside the model. */
static bool add_file(mtl_library *library, const char *path) {
    const input_file *found = model_read_file(library->owner, path);
    if (found->failure != NULL) {
        return written_name(path) != path && written_name(path)[0] != '\0' &&
               add_file(library, written_name(path));
    }
    if (map_put(library->memory, &library->files, path, NULL)) {
        mtl_file file = {library, .folder = arena_copy(library->memory, path,
                                                       (size_t)(written_name(path) - path))};
        buffer text = found->contents;
        file_take_mark(library->memory, &text);
        statement read = {library->memory, .next = text.bytes};
        while (statement_next(&read)) {
            copy_statement(&file, &read);
        }
    }
    return true;
}

/* Blanks part the names, but are also in them. So where any name ends in .mtl, each does. */
static size_t length_of_first_name(const char *names) {
    if (names[0] == '"' && strchr(names + 1, '"') != NULL) {
        return (size_t)(strchr(names + 1, '"') + 1 - names);
    }
    for (const char *end = names; *end != '\0'; end += strspn(end, BLANKS)) {
        end += strcspn(end, BLANKS);
        if (end - names >= 4 && strncasecmp(end - 4, ".mtl", 4) == 0) {
            return (size_t)(end - names);
        }
    }
    return strlen(names);
}

void mtl_add_files(mtl_library *library, const char *names) {
    while (names[0] != '\0' && names[0] != '#') {
        size_t length = length_of_first_name(names);
        const char *path =
            without_quotes(library->memory, arena_copy(library->memory, names, length));
        if (!add_file(library, path)) {
            library->lacks_a_file = true;
            model_report(library->owner, CODE_MATERIALS_MISSING,
                         "the materials file '%s' %s; copy it beside the model", path,
                         model_read_file(library->owner, path)->failure);
        }
        names += length + strspn(names + length, BLANKS);
    }
}

/* The config's `script`, as text that does not depend on the editor that saved it. */
#include <string.h>

#include "base/program/file.h"
#include "importer/inputs.h"
#include "importer/steps/steps.h"
#include "script/sandbox/sandbox.h"

enum {
    MOST_SCRIPT_BYTES = 1 << 20,
};

/* A "#!" line, the kind of line end and blanks at the end mean nothing to Lua, so they must not
 * change the gameplay hash when an editor or a checkout on Windows changes them. */
static const char *plain_source(arena *memory, const char *from) {
    char *source = ARENA_NEW(memory, char, strlen(from) + sizeof "\n");
    char *to = source;
    for (from += *from == '#' ? strcspn(from, "\r\n") : 0; *from != '\0'; from++) {
        bool ends_line = *from == '\r';
        from += ends_line && from[1] == '\n';
        *to++ = (char)(ends_line ? '\n' : *from);
    }
    while (to > source && strchr(" \t\n", to[-1]) != NULL) {
        to--;
    }
    memcpy(to, "\n", sizeof "\n");
    return source;
}

/* Leaves UTF-8 in `text`, or says why not. In another encoding, no name in it would match. */
static const char *take_text(arena *memory, buffer *text) {
    if (text->size > MOST_SCRIPT_BYTES) {
        return "is larger than the limit of 1 MiB";
    }
    if (text_starts_with(text->bytes, LUA_SIGNATURE)) {
        return "is compiled; name its source";
    }
    bool is_text = file_take_mark(memory, text) && strlen(text->bytes) == text->size &&
                   text_is_utf8(text->bytes);
    return is_text ? NULL : "is not text in the UTF-8 encoding; save it as UTF-8";
}

static int compile(lua_State *lua) {
    const stagedb_script *script = sandbox_context();
    sandbox_compile(lua, script->source, strlen(script->source));
    return 0;
}

static void check_syntax(import_job *job) {
    sandbox *box = sandbox_create(&(stagedb_allocator){0});
    if (box == NULL) {
        memory_exhausted();
    }
    if (!sandbox_call(box, compile, &job->scene.script)) {
        const stagedb_error *failure = sandbox_failure(box);
        import_place place = {ANCHOR_SCRIPT, {.line = failure->line, .column = 1}};
        import_report(job, CODE_SCRIPT_SYNTAX, place, "%s", failure->message);
    }
    sandbox_destroy(box);
}

void add_script(import_job *job) {
    const config_text *name = &job->settings.script;
    if (!name->origin.given) {
        return;
    }
    const input_file *file = inputs_read(job, ANCHOR_CONFIG, name->value);
    buffer text = file->contents;
    const char *fault = file->failure != NULL ? file->failure : take_text(job->memory, &text);
    if (fault != NULL) {
        import_report(job, CODE_SCRIPT_UNREADABLE, place_in_config(name->origin),
                      "the script '%s' %s", name->value, fault);
        return;
    }
    job->scene.script = (stagedb_script){
        .file = name->value,
        .source = plain_source(job->memory, text.bytes),
        .space = settings_space(&job->settings),
    };
    check_syntax(job);
}

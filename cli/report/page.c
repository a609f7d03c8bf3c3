/* The report as HTML. Markup comes only from this file's literals; all else is put in as text. */
#include "cli/report/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/program/file.h"

typedef struct page {
    arena *memory;
    buffer html;
    size_t picture_budget; /* what is left of it */
    size_t linked_count;
} page;

static const char *const state_names[CARD_STATE_COUNT] = {"failed", "warned", "ok"};

static void put_markup(page *out, const char *markup) {
    buffer_append(out->memory, &out->html, markup, strlen(markup));
}

/* Control characters are spelled out too, since a page may be shown in a terminal. */
static void put_text(page *out, const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (const char *rest = text_printable(out->memory, text); *rest != '\0';) {
        size_t plain = strcspn(rest, special);
        buffer_append(out->memory, &out->html, rest, plain);
        rest += plain;
        if (*rest != '\0') {
            put_markup(out, entities[strchr(special, *rest++) - special]);
        }
    }
}

static void put_between(page *out, const char *opening, const char *text, const char *closing) {
    put_markup(out, opening);
    put_text(out, text);
    put_markup(out, closing);
}

static void put_paragraphs(page *out, const char *text) {
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        put_between(out, "<p>", arena_copy(out->memory, text, length), " </p>");
        text += length + strspn(text + length, "\n");
    }
}

static void put_base64(page *out, arena *scratch, const buffer *file) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    char *text = ARENA_NEW(scratch, char, (file->size + 2) / 3 * 4), *next = text;
    for (size_t i = 0; i < file->size; i += 3) {
        size_t left = file->size - i;
        uint32_t bits = (uint32_t)bytes[i] << 16 | (left > 1 ? (uint32_t)bytes[i + 1] << 8 : 0) |
                        (left > 2 ? bytes[i + 2] : 0);
        for (size_t digit = 0; digit < 4; digit++) {
            *next++ = (char)(digit <= left ? digits[bits >> (18 - 6 * digit) & 63] : '=');
        }
    }
    buffer_append(out->memory, &out->html, text, (size_t)(next - text));
}

static void put_file_address(page *out, const char *path) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._";
    put_markup(out, "file://");
    while (*path != '\0') {
        size_t length = strspn(path, plain);
        buffer_append(out->memory, &out->html, path, length);
        path += length;
        if (*path != '\0') {
            buffer_format(out->memory, &out->html, "%%%02X", (unsigned char)*path++);
        }
    }
}

/* A picture that has just left the store is left out, as the next report will have its heir. */
static void put_picture(page *out, const char *path) {
    arena scratch = {0};
    buffer file;
    stagedb_status status = file_read(&scratch, path, out->picture_budget, &file, NULL);
    if (status == STAGEDB_OK) {
        out->picture_budget -= file.size;
        put_markup(out, "<img alt=\"\" loading=\"lazy\" src=\"data:image/png;base64,");
        put_base64(out, &scratch, &file);
        put_markup(out, "\">");
    } else if (status == STAGEDB_ERROR_LIMIT) {
        out->linked_count++;
        put_markup(out, "<img alt=\"\" loading=\"lazy\" src=\"");
        put_file_address(out, path);
        put_markup(out, "\">");
    }
    arena_release(&scratch);
}

static void put_fact(page *out, const char *label, const char *const *values, size_t count) {
    if (count > 0 && values[0] != NULL) {
        put_between(out, "<dt>", label, " </dt><dd>");
        for (size_t i = 0; i < count; i++) {
            put_between(out, i > 0 ? ", " : "", values[i], "");
        }
        put_markup(out, " </dd>");
    }
}

static void put_facts(page *out, const stagedb_entry *entry) {
    arena *memory = out->memory;
    bool is_rated = entry->difficulty != STAGEDB_NO_DIFFICULTY;
    const char *const facts[][2] = {
        {"id", entry->id},
        {"file", entry->path},
        {"world", entry->world},
        {"difficulty", is_rated ? text_format(memory, "%" PRId32, entry->difficulty) : NULL},
        {"time limit",
         entry->time_limit > 0 ? text_format(memory, "%g s", entry->time_limit) : NULL},
        {"size", text_format(memory, "%" PRIu32 " objects, %" PRIu64 " triangles",
                             entry->object_count, entry->triangle_count)},
    };
    put_markup(out, "<dl>");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        put_fact(out, facts[i][0], &facts[i][1], 1);
    }
    put_fact(out, "tags", entry->tags, entry->tag_count);
    put_fact(out, "authors", entry->authors, entry->author_count);
    for (size_t i = 0; i < entry->property_count; i++) {
        put_fact(out, entry->properties[i].name, &entry->properties[i].text, 1);
    }
    put_markup(out, "</dl>");
}

static void put_problem(page *out, const ledger_diagnostic *problem) {
    put_between(out, "<li class=\"", problem->severity, "\">");
    put_between(out, "<code>", problem->file, "");
    if (problem->line > 0) {
        buffer_format(out->memory, &out->html, ":%" PRId32 ":%" PRId32, problem->line,
                      problem->column);
    }
    put_between(out, "</code> <b>", problem->severity, ":</b> ");
    put_text(out, problem->message);
    put_between(out, " <code>[", problem->code, "]</code> </li>");
}

static void put_card(page *out, const report_card *card) {
    const stagedb_entry *entry = card->entry;
    const char *state = state_names[card->state];
    put_between(out, "<article class=\"", state, "\">");
    if (entry != NULL && entry->preview != NULL) {
        put_picture(out, entry->preview);
    }
    put_between(out, "<div><mark>", entry != NULL && entry->is_stale ? "failed, stale" : state,
                " </mark>");
    put_between(out, "<h2>", entry != NULL ? entry->name : card->path, " </h2>");
    put_markup(out, "<ul>");
    for (size_t i = 0; i < card->problem_count; i++) {
        put_problem(out, &card->problems[i]);
    }
    put_markup(out, "</ul>");
    if (entry != NULL) {
        put_paragraphs(out, entry->description);
        put_facts(out, entry);
    }
    put_markup(out, "</div></article>\n");
}

/* The policy lets the page fetch nothing from a network, whatever it holds. */
static void put_head(page *out, const report *found) {
    put_markup(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "img-src data: file:; style-src 'unsafe-inline'; "
                    "script-src 'unsafe-inline'\">\n");
    put_between(out, "<title>", found->title, " - stagedb</title>\n<style>\n");
    put_markup(out, report_style);
    put_markup(out, "</style></head><body>\n");
}

static void put_header(page *out, const report *found) {
    size_t counts[CARD_STATE_COUNT] = {0};
    for (size_t i = 0; i < found->cards.count; i++) {
        counts[found->cards.items[i].state]++;
    }
    put_between(out, "<header><h1>", found->title, "</h1>");
    for (card_state state = 0; state < CARD_STATE_COUNT; state++) {
        buffer_format(out->memory, &out->html, "<span class=\"%s\"><mark>%zu %s</mark></span>",
                      counts[state] > 0 ? state_names[state] : "", counts[state],
                      state_names[state]);
    }
    put_markup(out, "<output id=\"found\"></output><input id=\"search\" type=\"search\" autofocus "
                    "aria-label=\"Search\" placeholder=\"Search names, tags, problems\">"
                    "</header>\n");
}

buffer report_page(arena *memory, const report *found, size_t picture_budget) {
    page out = {.memory = memory, .picture_budget = picture_budget};
    put_head(&out, found);
    put_header(&out, found);
    put_markup(&out, "<main>\n");
    for (size_t i = 0; i < found->cards.count; i++) {
        put_card(&out, &found->cards.items[i]);
    }
    put_markup(&out, "</main>\n<button id=\"more\" hidden>Show more</button>\n");
    if (out.linked_count > 0) {
        buffer_format(memory, &out.html,
                      "<footer>To keep this page small, %zu pictures are read from the store. "
                      "A larger --picture-budget embeds them too.</footer>\n",
                      out.linked_count);
    }
    buffer_format(memory, &out.html, "<script>\n%s</script></body></html>\n", report_script);
    return out.html;
}

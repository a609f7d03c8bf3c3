/* Decoding textures, halving them, and reading them between their texels. */
#include "views/picture/textures.h"

#include "base/vector.h"

enum {
    /* For a whole picture. It holds what large textures add to an import to about a second. */
    PIXEL_BUDGET = MOST_DECODED_PIXELS,
};

/* Past this many texels to a pixel, the next level is nearer to one. */
#define MOST_TEXELS_A_PIXEL 1.5F

/* A float that far from 0 has no fraction left, and the number of its texel must fit an int. */
#define FARTHEST_TEXEL 1e9F

texture *texture_named(texture_set *set, const char *name) {
    if (name == NULL || set->read == NULL) {
        return NULL;
    }
    texture *found = map_get(&set->by_name, name);
    if (found == NULL) {
        found = ARENA_NEW(set->memory, texture, 1);
        *found = (texture){.name = name, .number = set->by_name.entries.count};
        map_put(set->memory, &set->by_name, name, found);
    }
    return found;
}

/* What is transparent has no say in the colour, unless all of it is. */
static color average_of(const color four[4]) {
    unsigned red = 0, green = 0, blue = 0, alpha = 0, weights = 0;
    for (int i = 0; i < 4; i++) {
        unsigned weight = four[i].alpha + 1U;
        red += four[i].red * weight;
        green += four[i].green * weight;
        blue += four[i].blue * weight;
        alpha += four[i].alpha;
        weights += weight;
    }
    float share = 1 / (float)weights;
    return (color){(uint8_t)((float)red * share + 0.5F), (uint8_t)((float)green * share + 0.5F),
                   (uint8_t)((float)blue * share + 0.5F), (uint8_t)((alpha + 2) / 4)};
}

static picture halve(arena *memory, picture whole) {
    picture half = {(whole.width + 1) / 2, (whole.height + 1) / 2, NULL};
    color *next = half.pixels = ARENA_NEW(memory, color, (size_t)half.width * (size_t)half.height);
    for (int y = 0; y < whole.height; y += 2) {
        const color *upper = &whole.pixels[(size_t)y * (size_t)whole.width];
        const color *lower = y + 1 < whole.height ? upper + whole.width : upper;
        for (int x = 0; x < whole.width; x += 2) {
            int right = x + 1 < whole.width ? x + 1 : x;
            *next++ = average_of((color[]){upper[x], upper[right], lower[x], lower[right]});
        }
    }
    return half;
}

static int longer_side(const picture *image) {
    return image->width > image->height ? image->width : image->height;
}

static void keep_levels(arena *memory, arena *scratch, texture *wanted, picture level, int enough) {
    while (longer_side(&level) / 2 >= enough) {
        level = halve(scratch, level);
    }
    size_t size = sizeof(color) * (size_t)level.width * (size_t)level.height;
    level.pixels = (void *)arena_copy(memory, level.pixels, size);
    wanted->levels[wanted->level_count++] = level;
    while (longer_side(&level) > 1) {
        wanted->levels[wanted->level_count++] = level = halve(memory, level);
    }
}

void texture_load(texture_set *set, texture *wanted) {
    if (wanted->is_loaded) {
        return;
    }
    wanted->is_loaded = true;
    arena scratch = {0};
    buffer file = set->read(set->user, &scratch, wanted->name);
    int enough = 1 + (int)float_min(wanted->fineness, FARTHEST_TEXEL);
    picture whole = image_decode(&scratch, &file, enough, PIXEL_BUDGET - set->decoded_pixels);
    wanted->is_unreadable = whole.width == 0;
    if (whole.pixels != NULL) {
        set->decoded_pixels += (size_t)whole.width * (size_t)whole.height;
        keep_levels(set->memory, &scratch, wanted, whole, enough);
    }
    arena_release(&scratch);
}

static int compare_by_samples(const void *first, const void *second) {
    const texture *a = ((const map_entry *)first)->value, *b = ((const map_entry *)second)->value;
    if (a->samples != b->samples) {
        return a->samples > b->samples ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

void textures_load_seen(texture_set *set) {
    size_t count = set->by_name.entries.count;
    map_entry *order =
        (void *)arena_copy(set->memory, set->by_name.entries.items, count * sizeof *order);
    array_sort(order, count, sizeof *order, compare_by_samples);
    for (size_t i = 0; i < count && ((const texture *)order[i].value)->samples > 0; i++) {
        texture_load(set, order[i].value);
    }
}

const picture *texture_level(const texture *source, float step) {
    if (source == NULL || source->level_count == 0) {
        return NULL;
    }
    const picture *level = source->levels, *last = level + source->level_count - 1;
    while (level < last && step * (float)longer_side(level) > MOST_TEXELS_A_PIXEL) {
        level++;
    }
    return level;
}

static inline int wrap_texel(int texel, int size, stagedb_wrap wrap) {
    if (wrap == STAGEDB_WRAP_CLAMP) {
        return texel < 0 ? 0 : (texel < size ? texel : size - 1);
    }
    int period = wrap == STAGEDB_WRAP_MIRROR ? 2 * size : size;
    int within = (period & (period - 1)) == 0 ? texel & (period - 1) : texel % period;
    within += within < 0 ? period : 0;
    return within < size ? within : period - 1 - within;
}

/* The two texels around a place along one axis, and the second one's share. */
typedef struct texel_pair {
    int at[2];
    float share;
} texel_pair;

static inline texel_pair find_texels(float place, int size, stagedb_wrap wrap, bool is_nearest) {
    float texel = float_min(float_max(place * (float)size - 0.5F, -FARTHEST_TEXEL), FARTHEST_TEXEL);
    int first = (int)texel - ((float)(int)texel > texel);
    float share = texel - (float)first;
    return (texel_pair){{wrap_texel(first, size, wrap), wrap_texel(first + 1, size, wrap)},
                        is_nearest ? (float)(share >= 0.5F) : share};
}

stagedb_vec4 texture_sample(const picture *level, const stagedb_texture_mapping *mapping, float u,
                            float v) {
    bool is_nearest = mapping->magnify == STAGEDB_SAMPLING_NEAREST;
    texel_pair across = find_texels(u, level->width, mapping->wrap_u, is_nearest);
    texel_pair down = find_texels(1 - v, level->height, mapping->wrap_v, is_nearest);
    stagedb_vec4 sum = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        color texel = level->pixels[down.at[i / 2] * level->width + across.at[i % 2]];
        float weight = (i % 2 ? across.share : 1 - across.share) *
                       (i / 2 ? down.share : 1 - down.share) * (1.0F / UINT8_MAX);
        sum.x += weight * (float)texel.red;
        sum.y += weight * (float)texel.green;
        sum.z += weight * (float)texel.blue;
        sum.w += weight * (float)texel.alpha;
    }
    return sum;
}

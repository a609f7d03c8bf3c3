/* Unpacks the arrays of an FBX file. */
#include "importer/formats/fbx/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libdeflate.h>

enum {
    MOST_DEFLATED_IN_A_BYTE = 1032,
    MOST_WHOLE_DIGITS = 18,    /* that 64 bits can hold */
    MOST_FRACTION_DIGITS = 15, /* that count */
};

/* What to unpack into: items of the type d, f or i. */
typedef struct destination {
    void *items;
    size_t count;
    char type;
} destination;

size_t fbx_array_length(const fbx_record *record) {
    const fbx_value *array = fbx_value_at(record, 0, FBX_ARRAY);
    return array != NULL ? (size_t)array->integer : record != NULL ? record->value_count : 0;
}

/* By bytes, since items are narrowed where they were inflated. */
static inline void store(destination to, size_t index, double number) {
    char *items = to.items;
    if (to.type == 'd') {
        memcpy(items + index * sizeof number, &number, sizeof number);
    } else if (to.type == 'f') {
        float narrow = (float)number;
        memcpy(items + index * sizeof narrow, &narrow, sizeof narrow);
    } else {
        int32_t whole = fabs(number) <= INT32_MAX ? (int32_t)number : INT32_MAX;
        memcpy(items + index * sizeof whole, &whole, sizeof whole);
    }
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Passes a run of digits, and gives the number that the first `most` of them make. */
static uint64_t take_digits(const char **next, size_t most, size_t *count) {
    uint64_t number = 0;
    for (*count = 0; is_digit(**next); ++*next, ++*count) {
        number = *count < most ? 10 * number + (uint64_t)(**next - '0') : number;
    }
    return number;
}

static float power_of_ten(long exponent) {
    double power = 1;
    for (long i = 0; i < exponent || i < -exponent; i++) {
        power *= 10;
    }
    return (float)(exponent < 0 ? 1 / power : power);
}

/* The whole part, the fraction and the power of ten are each rounded to a float before they are
 * joined. That is not always the nearest float, but gameplay hashes and replays rest on it. */
static bool take_short_number(const char **text, char type, double *number) {
    static const double tenths[MOST_FRACTION_DIGITS + 1] = {0,     1e-1,  1e-2,  1e-3, 1e-4,  1e-5,
                                                            1e-6,  1e-7,  1e-8,  1e-9, 1e-10, 1e-11,
                                                            1e-12, 1e-13, 1e-14, 1e-15};
    const long largest_exponent = 37;
    const char *next = *text + (**text == '-');
    size_t digits = 0;
    uint64_t whole = take_digits(&next, MOST_WHOLE_DIGITS, &digits);
    if (digits == 0 || digits > MOST_WHOLE_DIGITS) {
        return false;
    }
    *number = type == 'f' ? (float)whole : (double)whole;
    if (type == 'f' && *next == '.') {
        next++;
        double fraction = (double)take_digits(&next, MOST_FRACTION_DIGITS, &digits);
        digits = digits < MOST_FRACTION_DIGITS ? digits : MOST_FRACTION_DIGITS;
        *number = (float)whole + (float)(fraction * tenths[digits]);
    }
    if (type == 'f' && (*next == 'e' || *next == 'E')) {
        char *end = NULL;
        long exponent = strtol(next + 1, &end, 10);
        if (exponent < -largest_exponent || exponent > largest_exponent) {
            return false;
        }
        *number = (float)*number * power_of_ten(exponent);
        next = end;
    }
    if (*next == '.' || *next == 'e' || *next == 'E' || *next == '#') {
        return false;
    }
    *number = **text == '-' ? -*number : *number;
    *text = next;
    return true;
}

/* Among FBX 6's keys a letter stands for its code. Windows spells a NaN as -1.#IND or the like. */
static bool take_any_number(const char **text, double *number) {
    char *end = NULL;
    *number = strtod(*text, &end);
    const char *next = end;
    if (next == *text && (*next | ' ') >= 'a' && (*next | ' ') <= 'z') {
        *number = *next++;
    } else if (*next == '#') {
        *number = NAN;
        next += strcspn(next, ", \t\r\n}");
    }
    bool moved = next != *text;
    *text = next;
    return moved;
}

static const char *skip_separators(const char *next) {
    while (*next == ',' || *next == ';' || (*next > '\0' && *next <= ' ')) {
        next += *next == ';' ? strcspn(next, "\r\n") : 1;
    }
    return next;
}

static bool unpack_written(const fbx_value *array, destination to) {
    const char *next = skip_separators(array->bytes);
    for (size_t i = 0; i < to.count; i++) {
        double number = 0;
        if (!take_short_number(&next, to.type, &number) && !take_any_number(&next, &number)) {
            return false;
        }
        store(to, i, number);
        next = skip_separators(next);
    }
    return next >= array->bytes + array->size;
}

static void unpack_tagged(const fbx_value *array, destination to) {
    const char *next = array->bytes;
    for (size_t i = 0; i < to.count; i++, next += 1 + fbx_type_size(*next)) {
        store(to, i, fbx_binary_number(next + 1, *next, array->big_endian).number);
    }
}

/* The items may be where they are to go, so those that widen are taken from the last. */
static void convert_items(const fbx_value *array, const char *items, destination to) {
    size_t size = fbx_type_size(array->item_type);
    if (array->item_type == to.type && !array->big_endian) {
        memmove(to.items, items, to.count * size);
    } else if (array->item_type == 'd' && !array->big_endian) {
        for (size_t i = 0; i < to.count; i++) {
            double number;
            memcpy(&number, items + i * sizeof number, sizeof number);
            store(to, i, number);
        }
    } else {
        bool widens = size < fbx_type_size(to.type);
        for (size_t done = 0; done < to.count; done++) {
            size_t i = widens ? to.count - 1 - done : done;
            store(to, i,
                  fbx_binary_number(items + i * size, array->item_type, array->big_endian).number);
        }
    }
}

static bool inflate_items(const fbx_value *array, void *items, size_t size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (inflater == NULL) {
        memory_exhausted();
    }
    enum libdeflate_result outcome =
        libdeflate_zlib_decompress(inflater, array->bytes, array->size, items, size, NULL);
    libdeflate_free_decompressor(inflater);
    return outcome == LIBDEFLATE_SUCCESS;
}

static bool unpack_array(const fbx_value *array, destination to) {
    size_t size = to.count * fbx_type_size(array->item_type);
    switch ((fbx_packing)array->packing) {
    case FBX_WRITTEN:
        return unpack_written(array, to);
    case FBX_TAGGED:
        unpack_tagged(array, to);
        return true;
    case FBX_PLAIN:
        if (size == array->size) {
            convert_items(array, array->bytes, to);
        }
        return size == array->size;
    case FBX_DEFLATED:
        break;
    }
    if (to.count > 0 && !inflate_items(array, to.items, size)) {
        return false;
    }
    convert_items(array, to.items, to);
    return true;
}

static void *unpack(arena *memory, const fbx_record *record, char type) {
    const fbx_value *array = fbx_value_at(record, 0, FBX_ARRAY);
    destination to = {.count = fbx_array_length(record), .type = type};
    size_t room = fbx_type_size(type);
    if (array == NULL) {
        to.items = arena_allocate(memory, to.count, room);
        for (uint32_t i = 0; i < to.count; i++) {
            store(to, i, fbx_number(record, i, NAN));
        }
        return to.items;
    }
    size_t most = array->size;
    if (array->packing == FBX_DEFLATED) {
        size_t inflated = fbx_type_size(array->item_type);
        most = array->size * MOST_DEFLATED_IN_A_BYTE / inflated;
        room = inflated > room ? inflated : room;
    }
    if (to.count > most) {
        return NULL;
    }
    to.items = arena_allocate(memory, to.count, room);
    return unpack_array(array, to) ? to.items : NULL;
}

double *fbx_doubles(arena *memory, const fbx_record *record) {
    return unpack(memory, record, 'd');
}

float *fbx_floats(arena *memory, const fbx_record *record) {
    return unpack(memory, record, 'f');
}

int32_t *fbx_integers(arena *memory, const fbx_record *record) {
    return unpack(memory, record, 'i');
}

/* Folding text for search and for sorting. */
#include "models/fold.h"

#include <string.h>

#include <utf8proc.h>

#include "base/macros.h"

enum {
    LONGEST_DECOMPOSITION = 32, /* Unicode's longest, of U+FDFA, has 18 code points */
    SORTED_BYTES = 250,
    LONGEST_NUMBER = '~' - '0',
    REPLACEMENT_CHARACTER = 0xfffd,
    FIRST_KATAKANA = 0x30a1,
    LAST_KATAKANA = 0x30f6,
    FIRST_HIRAGANA = 0x3041,
};

/* The marks that people leave out when they type: Latin, Greek and Cyrillic accents, and Hebrew and
 * Arabic vowel points. Other marks, such as Thai vowels or kana's voicing, make another letter. */
static const struct {
    int32_t first, last;
} accents[] = {
    {0x0300, 0x036f}, {0x0591, 0x05bd}, {0x05c1, 0x05c2}, {0x064b, 0x065f},
    {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0xfe20, 0xfe2f},
};

/* Letters and signs that Unicode does not take apart, as a plain keyboard has them. */
static const struct {
    int32_t code_point;
    const char *plain;
} spellings[] = {
    {0x00e6, "ae"}, {0x00f0, "d"}, {0x00f8, "o"}, {0x00fe, "th"}, {0x0111, "d"},
    {0x0127, "h"},  {0x0131, "i"}, {0x0142, "l"}, {0x0153, "oe"}, {0x2010, "-"},
    {0x2013, "-"},  {0x2018, "'"}, {0x2019, "'"}, {0x201c, "\""}, {0x201d, "\""},
};

/* Writes up to four bytes, and gives their number. */
static size_t spell(int32_t code_point, char *out) {
    for (size_t i = 0; i < COUNT_OF(accents); i++) {
        if (code_point >= accents[i].first && code_point <= accents[i].last) {
            return 0;
        }
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (code_point == spellings[i].code_point) {
            size_t length = strlen(spellings[i].plain);
            memcpy(out, spellings[i].plain, length + 1);
            return length;
        }
    }
    if (code_point >= FIRST_KATAKANA && code_point <= LAST_KATAKANA) {
        code_point += FIRST_HIRAGANA - FIRST_KATAKANA;
    }
    code_point = code_point < ' ' ? ' ' : code_point;
    return (size_t)utf8proc_encode_char(code_point, (utf8proc_uint8_t *)out);
}

/* `out` has room for LONGEST_DECOMPOSITION code points. */
static size_t fold_character(int32_t code_point, char *out) {
    utf8proc_option_t options =
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    utf8proc_int32_t parts[LONGEST_DECOMPOSITION];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code_point, parts, LONGEST_DECOMPOSITION, options, NULL);
    size_t size = 0;
    for (utf8proc_ssize_t i = 0; i < count && i < LONGEST_DECOMPOSITION; i++) {
        size += spell(parts[i], out + size);
    }
    return size;
}

/* Gives the folded size. Without `out` it only measures. */
static size_t fold(const char *text, char *out) {
    size_t size = 0;
    for (size_t remaining = strlen(text); remaining > 0;) {
        utf8proc_int32_t code_point = 0;
        utf8proc_ssize_t read = utf8proc_iterate((const utf8proc_uint8_t *)text,
                                                 (utf8proc_ssize_t)remaining, &code_point);
        char folded[LONGEST_DECOMPOSITION * sizeof code_point];
        size_t length = fold_character(read > 0 ? code_point : REPLACEMENT_CHARACTER, folded);
        if (out != NULL) {
            memcpy(out + size, folded, length);
        }
        size += length;
        text += read > 0 ? read : 1;
        remaining -= read > 0 ? (size_t)read : 1;
    }
    return size;
}

char *fold_for_search(arena *memory, const char *text) {
    char *folded = arena_try_allocate(memory, fold(text, NULL) + 1, 1);
    if (folded != NULL) {
        fold(text, folded);
    }
    return folded;
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

char *fold_cut(arena *memory, const char *text, size_t size) {
    size_t length = strlen(text);
    length = length < size ? length : size;
    while (length > 0 && continues_character(text[length])) {
        length--;
    }
    return arena_try_copy(memory, text, length);
}

/* A number is written as '0', which keeps it where digits sort, then its length, then its digits.
 */
char *fold_for_sorting(arena *memory, const char *text) {
    const char *next = fold_for_search(memory, text);
    if (next == NULL) {
        return NULL;
    }
    char key[SORTED_BYTES + 2 + LONGEST_NUMBER];
    size_t size = 0;
    while (*next != '\0' && (size < SORTED_BYTES || continues_character(*next))) {
        if (*next < '0' || *next > '9') {
            key[size++] = *next++;
            continue;
        }
        next += strspn(next, "0");
        size_t digits = strspn(next, "0123456789");
        size_t kept = digits < LONGEST_NUMBER ? digits : LONGEST_NUMBER;
        key[size++] = '0';
        key[size++] = (char)('0' + kept);
        memcpy(key + size, next, kept);
        size += kept;
        next += digits;
    }
    return arena_try_copy(memory, key, size);
}

/* A double's bits count up with its magnitude, so negative ones are turned over. */
number_key fold_number(double number) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    bits = number < 0 ? ~bits : bits | sign;
    number_key key = {""};
    for (size_t i = 0; i < 16; i++) {
        key.text[i] = "0123456789abcdef"[bits >> (60 - 4 * i) & 0xf];
    }
    return key;
}

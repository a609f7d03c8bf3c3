/* Numbers in the fewest digits that read back the same. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/program/text.h"

/* %g drops trailing zeros, so the first precision tried also finds anything shorter. */
number_digits float_digits(float number) {
    number_digits shortest;
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", precision, (double)number);
        if (strtof(shortest.text, NULL) == number) {
            break;
        }
    }
    return shortest;
}

number_digits double_digits(double number) {
    number_digits shortest;
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", precision, number);
        if (strtod(shortest.text, NULL) == number) {
            break;
        }
    }
    return shortest;
}

const char *float_text(arena *memory, float number) {
    return text_copy(memory, float_digits(number).text);
}

const char *double_text(arena *memory, double number) {
    return text_copy(memory, double_digits(number).text);
}

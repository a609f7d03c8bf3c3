/* Comes before each file that Clang parses in its MSVC mode. Microsoft's headers are not at hand,
 * and MinGW's, which stand in for them, must be set up as for GCC. */
#ifndef TESTS_WINDOWS_LIKE_MSVC_H
#define TESTS_WINDOWS_LIKE_MSVC_H

#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#include <_mingw.h>
#undef __GNUC__
#undef __MINGW_IMPORT
#define __MINGW_IMPORT extern
#define __INTRIN_H   /* Clang's intrin.h, which disagrees with them */
#define XXH_VECTOR 0 /* and so xxHash, which would use that, goes without */
#define XXH_NO_PREFETCH

/* Without GCC they make this a variable, where C and Microsoft have a constant. */
#include <math.h>
#undef INFINITY
#define INFINITY __builtin_inff()

#endif

/* Hints to the compiler, which change speed and nothing else. */
#ifndef RUNTIME_COLLISION_HINTS_H
#define RUNTIME_COLLISION_HINTS_H

/* FLATTEN compiles into a function all that it calls. A prefetch of a wrong address is harmless. */
#ifdef __GNUC__
#define FLATTEN __attribute__((flatten, noinline))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define FLATTEN
#define PREFETCH(address) (void)(address)
#endif

#endif

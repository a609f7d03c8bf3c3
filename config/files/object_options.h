/* What a config or a model's custom properties say about an object. */
#ifndef CONFIG_FILES_OBJECT_OPTIONS_H
#define CONFIG_FILES_OBJECT_OPTIONS_H

#include "config/files/mechanics.h"

enum {
    MOST_CONVEX_PARTS = 1024,
    DEFAULT_CONVEX_PARTS = 32,
    MOST_FRACTURE_PIECES = 1024,
    MOST_HOLES = 256,
    MOST_OUTLINE_POINTS = 256,
};

#define DEFAULT_PARTS_TOLERANCE 0.05 /* metres */

typedef enum slice_side {
    SLICE_KEEP_BOTH,
    SLICE_KEEP_ABOVE, /* where the normal points */
    SLICE_KEEP_BELOW,
} slice_side;

/* Slices and holes are in the object's local space. */
typedef struct slice_settings {
    config_origin origin;
    config_vector point;  /* default: the origin */
    config_vector normal; /* always given, and not zero; of any length */
    config_integer keep;  /* a slice_side; default: both */
    config_text cap_material;
} slice_settings;

typedef struct hole_settings {
    config_origin origin;
    struct {
        config_origin origin;
        ARRAY(config_vector) list; /* 3 to MOST_OUTLINE_POINTS; not checked for being convex */
    } outline;
    config_vector direction; /* always given, and not zero; of any length */
    config_text cap_material;
} hole_settings;

typedef struct hole_list {
    config_origin origin;
    ARRAY(hole_settings) list;
} hole_list;

typedef struct fracture_settings {
    config_origin origin;
    config_integer pieces; /* always given: 2 to MOST_FRACTURE_PIECES */
    config_integer seed;   /* 0 to UINT32_MAX; default 0 */
    config_text cap_material;
} fracture_settings;

/* How each kind of value in base/object_values.h is held until the importer converts it. */
#define WRITTEN_NUMBER config_number
#define WRITTEN_METRIC config_number
#define WRITTEN_INTEGER config_integer
#define WRITTEN_BITS config_integer
#define WRITTEN_FLAG config_integer
#define WRITTEN_VECTOR config_vector

/* Each is optional. A choice holds its enum's value, and the designer's layer 1 is the lowest bit.
 */
typedef struct object_options {
#define OPTION(name, type, ...) type name;
#define VALUE(name, kind, ...) WRITTEN_##kind name;
#include "base/object_options.def"
} object_options;

/* Not a whole record, which would begin with an origin, but a group of keys for one. */
extern const config_type object_options_type;

/* Likewise, of only the options that a material can have. */
extern const config_type surface_options_type;

/* The words for a stagedb_role, a stagedb_collider_kind and a stagedb_loop. Each ends in NULL. */
extern const char *const role_names[], *const collider_names[], *const loop_names[];

/* Reads an object's custom properties. All of them go into `options->properties`, and those named
 * for an option, in any letter case, also set it. A bad value gets a warning against `file`, which
 * names the object. Positions are zero, so a zero position tells that the model is at fault. */
void object_options_from_properties(arena *memory, const char *file, const char *object_name,
                                    const stagedb_property *properties, size_t count,
                                    object_options *options, diagnostics *problems);

/* Likewise for a material's, of which only those that name a surface value count. */
object_options surface_options_from_properties(arena *memory, const char *material,
                                               const stagedb_property *properties, size_t count,
                                               diagnostics *problems);

bool property_sets_option(arena *memory, const char *name);

/* For a custom property that sets none, but seems meant to: the end of a message. Else NULL. */
const char *property_slip_hint(arena *memory, const char *name);

/* Replaces each option that `over` gives. `properties` and `motion` are merged by name. */
void object_options_overlay(arena *memory, object_options *options, const object_options *over);

#endif

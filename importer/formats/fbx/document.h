/* The objects of an FBX file, with their connections, properties and animation. What differs in
 * those between FBX 6 and FBX 7 ends here. */
#ifndef IMPORTER_FORMATS_FBX_DOCUMENT_H
#define IMPORTER_FORMATS_FBX_DOCUMENT_H

#include "base/program/map.h"
#include "importer/formats/fbx/records.h"
#include "importer/geometry/affine.h"

typedef struct fbx_link {
    struct fbx_element *element;
    const fbx_value *property; /* of the parent; NULL for a link to the parent itself */
} fbx_link;

/* What one layer of one take gives one property, axis by axis. */
typedef struct fbx_track {
    const fbx_value *property;
    const struct fbx_element *layer;
    const fbx_record *curves[3]; /* NULL where an axis has no keys */
    triple values;               /* for such an axis; NaN where it has no value either */
} fbx_track;

typedef struct fbx_properties {
    const fbx_record *first;
    size_t count;
    const map *by_name; /* NULL for a short list */
} fbx_properties;

typedef struct fbx_element {
    const fbx_record *record; /* NULL for the scene */
    const fbx_value *name;    /* NULL for the scene */
    fbx_properties own;
    fbx_properties defaults;  /* the template of its class */
    ARRAY(fbx_link) children; /* in the order of the connections */
    ARRAY(fbx_track) tracks;
    struct fbx_element *owner; /* for a curve node its layer, and for a layer its take */
    uint32_t rank;             /* of a layer within its take, from the base layer's 0 */
    uint64_t tree_size;        /* of an object and all below it, once that is counted */
    bool has_solo_layer;       /* of a take */
    bool is_in_hidden_layer;   /* of an object, whose display layer is not shown */
    bool reached;              /* from the scene: an object, or a material or texture of one */
} fbx_element;

/* For a map, of a variable that points to an element. */
#define FBX_ELEMENT_KEY(pointer) ((map_key){&(pointer), sizeof(const fbx_element *), NULL})

typedef struct fbx_document {
    arena *memory;
    const fbx_record *root;
    map elements;       /* fbx_elements in the file's order, by id, or in FBX 6 by name */
    fbx_element *scene; /* whose children are the top-level objects */
    fbx_element settings;
    double ticks_per_second;
    double frame_seconds;
    bool from_blender, from_3ds_max;
} fbx_document;

fbx_document fbx_document_index(arena *memory, const fbx_record *root);

const char *fbx_element_name(const fbx_document *document, const fbx_element *element);

/* Whether its record has this name and, unless that is NULL, this subclass. */
bool fbx_element_is(const fbx_element *element, const char *name, const char *subclass);

/* Its first child of that kind, or NULL. */
const fbx_element *fbx_linked(const fbx_element *element, const char *name, const char *subclass);

/* The element's own, else its template's, else NULL. */
const fbx_record *fbx_property(const fbx_element *element, const char *name);

/* A property's record begins with its name and its type. Its flags are just before this index. */
uint32_t fbx_first_value(const fbx_record *property);

double fbx_property_number(const fbx_element *element, const char *name, double fallback);
triple fbx_property_triple(const fbx_element *element, const char *name, double fallback);
char *fbx_property_text(arena *memory, const fbx_element *element, const char *name);

#endif

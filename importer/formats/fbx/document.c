/* Indexes the objects of an FBX file.
 *
 * In FBX 7 an object has an id, a name and a subclass, and takes, layers and curves are objects
 * too. In FBX 6 it has no id, its name stands for it, and the takes are a tree of their own. */
#include "importer/formats/fbx/document.h"

#include <string.h>

enum {
    LONGEST_UNINDEXED_LIST = 96, /* FBX 6 gives every object about 70 properties */
};

#define TEXT_VALUE(text)                                                                           \
    { .kind = FBX_TEXT, .bytes = (text), .size = sizeof(text) - 1 }

/* Whether there is an id or a name at this index. */
static bool key_at(const fbx_record *record, uint32_t index, map_key *key) {
    const fbx_value *id = fbx_value_at(record, index, FBX_NUMBER);
    const fbx_value *name = fbx_value_at(record, index, FBX_TEXT);
    if (id != NULL) {
        *key = MAP_KEY(id->integer);
    } else if (name != NULL) {
        *key = (map_key){name->bytes, name->size, "name"};
    }
    return id != NULL || name != NULL;
}

static fbx_element *find_element(const fbx_document *document, const fbx_record *record,
                                 uint32_t index) {
    static const char binary_scene[] = "Scene\0\1Model";
    const fbx_value *name = fbx_value_at(record, index, FBX_TEXT);
    if (fbx_integer(record, index, -1) == 0 || fbx_value_is(name, "Model::Scene") ||
        (name != NULL && name->size == sizeof binary_scene - 1 &&
         memcmp(name->bytes, binary_scene, name->size) == 0)) {
        return document->scene;
    }
    map_key key;
    return key_at(record, index, &key) ? map_get_key(&document->elements, key) : NULL;
}

static fbx_properties properties_of(arena *memory, const fbx_record *owner) {
    const fbx_record *holder = fbx_child(owner, "Properties70");
    fbx_properties list = {
        .first = fbx_first_child(holder != NULL ? holder : fbx_child(owner, "Properties60"))};
    for (const fbx_record *property = list.first; property != NULL; property = property->next) {
        list.count++;
    }
    map *by_name = list.count > LONGEST_UNINDEXED_LIST ? ARENA_NEW(memory, map, 1) : NULL;
    for (const fbx_record *property = list.first; by_name && property; property = property->next) {
        const char *name = fbx_text(memory, property, 0);
        if (!map_contains(by_name, name)) {
            map_put(memory, by_name, name, arena_copy(memory, property, sizeof *property));
        }
    }
    list.by_name = by_name;
    return list;
}

static fbx_element element_of(const fbx_document *document, const fbx_record *record) {
    uint32_t name_index = fbx_value_at(record, 0, FBX_NUMBER) != NULL;
    return (fbx_element){.record = record,
                         .name = fbx_value_at(record, name_index, FBX_TEXT),
                         .own = properties_of(document->memory, record)};
}

static fbx_element *new_element(const fbx_document *document, const fbx_record *record) {
    fbx_element *element = ARENA_NEW(document->memory, fbx_element, 1);
    *element = element_of(document, record);
    return element;
}

static void list_elements(fbx_document *document) {
    map templates = {0};
    const fbx_record *record = fbx_first_child(fbx_child(document->root, "Definitions"));
    for (; record != NULL; record = record->next) {
        const fbx_value *class = fbx_value_at(record, 0, FBX_TEXT);
        if (class != NULL) {
            map_put_key(document->memory, &templates, (map_key){class->bytes, class->size, NULL},
                        new_element(document, fbx_child(record, "PropertyTemplate")));
        }
    }
    record = fbx_first_child(fbx_child(document->root, "Objects"));
    for (map_key key; record != NULL; record = record->next) {
        if (key_at(record, 0, &key)) {
            const fbx_element *template =
                map_get_key(&templates, (map_key){record->name, record->name_size, NULL});
            fbx_element *element = new_element(document, record);
            element->defaults = template != NULL ? template->own : (fbx_properties){0};
            map_put_key(document->memory, &document->elements, key, element);
        }
    }
}

static void note_owner(fbx_element *child, fbx_element *parent) {
    if (fbx_is(parent->record, "AnimationLayer")) {
        child->owner = parent;
    } else if (fbx_is(parent->record, "AnimationStack")) {
        child->owner = parent;
        child->rank = (uint32_t)parent->children.count;
        parent->has_solo_layer |= fbx_property_number(child, "Solo", 0) != 0;
    } else if (fbx_element_is(parent, "CollectionExclusive", "DisplayLayer")) {
        child->is_in_hidden_layer |= fbx_property_number(parent, "Show", 1) == 0;
    }
}

/* Each end of a connection is an object, O, or a property, P, whose name follows its object. */
static void connect_elements(fbx_document *document) {
    const fbx_record *record = fbx_first_child(fbx_child(document->root, "Connections"));
    for (; record != NULL; record = record->next) {
        bool between_properties = fbx_text_is(record, 0, "PP");
        bool to_property = between_properties || fbx_text_is(record, 0, "OP");
        uint32_t parent_index = between_properties ? 3 : 2;
        fbx_link link = {find_element(document, record, 1),
                         to_property ? fbx_value_at(record, parent_index + 1, FBX_TEXT) : NULL};
        fbx_element *parent = find_element(document, record, parent_index);
        if (link.element == NULL || parent == NULL ||
            (link.property == NULL && !fbx_text_is(record, 0, "OO"))) {
            continue;
        }
        if (link.property == NULL) {
            note_owner(link.element, parent);
        }
        ARRAY_PUSH(document->memory, &parent->children, link);
    }
}

/* A property of one number has one curve, which is named after the property. Blender fills a curve
 * node with whatever baking the take before it left behind, so there the object's values count. */
static fbx_track track_of_curve_node(const fbx_document *document, const fbx_link *link) {
    static const char *const axis_names[] = {"d|X", "d|Y", "d|Z"};
    const fbx_element *node = link->element;
    fbx_track track = {.property = link->property, .layer = node->owner};
    for (int axis = 0; axis < 3; axis++) {
        track.values.at[axis] =
            document->from_blender ? NAN : fbx_property_number(node, axis_names[axis], NAN);
    }
    for (size_t i = 0; i < node->children.count; i++) {
        const fbx_link *curve = &node->children.items[i];
        int axis = 2;
        while (axis > 0 && !fbx_value_is(curve->property, axis_names[axis])) {
            axis--;
        }
        if (fbx_array_length(fbx_child(curve->element->record, "KeyTime")) > 0) {
            track.curves[axis] = curve->element->record;
        }
    }
    return track;
}

static void add_curve_nodes(const fbx_document *document, fbx_element *element) {
    for (size_t i = 0; i < element->children.count; i++) {
        const fbx_link *link = &element->children.items[i];
        const fbx_element *layer = link->element->owner;
        if (link->property != NULL && fbx_is(link->element->record, "AnimationCurveNode") &&
            layer != NULL && layer->owner != NULL) {
            ARRAY_PUSH(document->memory, &element->tracks, track_of_curve_node(document, link));
        }
    }
}

/* A channel of FBX 6 holds its keys, or a channel for each axis. */
static fbx_track track_of_channel(const fbx_record *channel, const fbx_element *layer) {
    static const char *const axis_names[] = {"X", "Y", "Z"};
    fbx_track track = {fbx_value_at(channel, 0, FBX_TEXT), layer, .values = {{NAN, NAN, NAN}}};
    const fbx_record *part = fbx_child(channel, "Channel");
    for (part = part != NULL ? part : channel; part != NULL;
         part = part != channel ? fbx_seek(part->next, "Channel") : NULL) {
        int axis = 2;
        while (axis > 0 && !fbx_text_is(part, 0, axis_names[axis])) {
            axis--;
        }
        track.values.at[axis] = fbx_number(fbx_child(part, "Default"), 0, NAN);
        track.curves[axis] = fbx_array_length(fbx_child(part, "Key")) > 0 ? part : NULL;
    }
    return track;
}

static void add_channels(const fbx_document *document, const fbx_record *holder,
                         fbx_element *element, const fbx_element *layer) {
    static const fbx_value renamed[][2] = {{TEXT_VALUE("T"), TEXT_VALUE("Lcl Translation")},
                                           {TEXT_VALUE("R"), TEXT_VALUE("Lcl Rotation")},
                                           {TEXT_VALUE("S"), TEXT_VALUE("Lcl Scaling")}};
    const fbx_record *channel = fbx_child(holder, "Channel");
    for (; channel != NULL; channel = fbx_seek(channel->next, "Channel")) {
        if (fbx_text_is(channel, 0, "Transform")) {
            add_channels(document, channel, element, layer);
            continue;
        }
        fbx_track track = track_of_channel(channel, layer);
        for (size_t i = 0; i < COUNT_OF(renamed) && fbx_is(holder, "Channel"); i++) {
            if (fbx_text_is(channel, 0, renamed[i][0].bytes)) {
                track.property = &renamed[i][1];
            }
        }
        ARRAY_PUSH(document->memory, &element->tracks, track);
    }
}

/* A take of FBX 6 is its own only layer. FBX 7 lists its takes here too, with nothing in them. */
static void add_old_takes(const fbx_document *document) {
    const fbx_record *record = fbx_child(fbx_child(document->root, "Takes"), "Take");
    for (; record != NULL; record = fbx_seek(record->next, "Take")) {
        fbx_element *take = new_element(document, record);
        take->owner = take;
        for (const fbx_record *moved = record->first_child; moved != NULL; moved = moved->next) {
            fbx_element *element = find_element(document, moved, 0);
            if (element != NULL) {
                add_channels(document, moved, element, take);
            }
        }
    }
}

/* FBX 2020 brought a new tick, which a file uses unless its time code is the old one, 127. */
static double find_ticks_per_second(const fbx_record *root) {
    const fbx_record *flags = fbx_child(fbx_child(root, "FBXHeaderExtension"), "OtherFlags");
    return fbx_integer(fbx_child(flags, "TCDefinition"), 0, 127) == 127 ? 46186158000.0 : 141120000;
}

static double find_frame_seconds(const fbx_element *settings) {
    /* By time mode. Mode 14 is the custom rate. */
    static const double rates[] = {24, 120, 100,  60,     50, 48, 30, 30,    29.97, 29.97,
                                   25, 24,  1000, 23.976, 0,  96, 72, 59.94, 119.88};
    double mode = fbx_property_number(settings, "TimeMode", 0);
    double rate = mode >= 0 && mode <= 18 ? rates[(size_t)mode] : 0;
    rate = rate > 0 ? rate : fbx_property_number(settings, "CustomFrameRate", 0);
    return 1 / (rate >= 1 ? rate : rates[0]);
}

static void find_origin(fbx_document *document) {
    const fbx_record *header = fbx_child(document->root, "FBXHeaderExtension");
    const fbx_record *creators[] = {fbx_child(header, "Creator"),
                                    fbx_child(document->root, "Creator")};
    for (size_t i = 0; i < COUNT_OF(creators); i++) {
        document->from_blender |=
            text_starts_with(fbx_text(document->memory, creators[i], 0), "Blender");
    }
    const fbx_record *record = fbx_child(header, "SceneInfo");
    fbx_element info = element_of(
        document,
        record != NULL ? record : fbx_child(fbx_child(document->root, "Objects"), "SceneInfo"));
    document->from_3ds_max = text_equal(
        fbx_property_text(document->memory, &info, "Original|ApplicationName"), "3ds Max");
}

fbx_document fbx_document_index(arena *memory, const fbx_record *root) {
    fbx_document document = {.memory = memory, .root = root};
    document.scene = new_element(&document, NULL);
    find_origin(&document);
    list_elements(&document);
    connect_elements(&document);
    for (size_t i = 0; i < document.elements.entries.count; i++) {
        add_curve_nodes(&document, document.elements.entries.items[i].value);
    }
    add_old_takes(&document);
    const fbx_record *settings = fbx_child(root, "GlobalSettings");
    document.settings = element_of(
        &document,
        settings != NULL ? settings : fbx_child(fbx_child(root, "Objects"), "GlobalSettings"));
    document.ticks_per_second = find_ticks_per_second(root);
    document.frame_seconds = find_frame_seconds(&document.settings);
    return document;
}

/* A binary file has "Name\0\1Class", and a text file "Class::Name". FBX 6's takes have no class. */
const char *fbx_element_name(const fbx_document *document, const fbx_element *element) {
    if (element->name == NULL) {
        return "";
    }
    const char *name = arena_copy(document->memory, element->name->bytes, element->name->size);
    const char *separator = fbx_is(element->record, "Take") ? NULL : strstr(name, "::");
    return separator != NULL && strlen(name) == element->name->size ? separator + 2 : name;
}

bool fbx_element_is(const fbx_element *element, const char *name, const char *subclass) {
    const fbx_record *record = element->record;
    return fbx_is(record, name) &&
           (subclass == NULL ||
            fbx_text_is(record, fbx_value_at(record, 0, FBX_NUMBER) != NULL ? 2 : 1, subclass));
}

const fbx_element *fbx_linked(const fbx_element *element, const char *name, const char *subclass) {
    for (size_t i = 0; i < element->children.count; i++) {
        if (fbx_element_is(element->children.items[i].element, name, subclass)) {
            return element->children.items[i].element;
        }
    }
    return NULL;
}

static const fbx_record *find_in(const fbx_properties *list, const char *name) {
    if (list->by_name != NULL) {
        return map_get(list->by_name, name);
    }
    const fbx_record *property = list->first;
    size_t size = strlen(name);
    for (; property != NULL; property = property->next) {
        if (property->value_count > 0 && property->values[0].size == size &&
            fbx_text_is(property, 0, name)) {
            break;
        }
    }
    return property;
}

const fbx_record *fbx_property(const fbx_element *element, const char *name) {
    const fbx_record *own = find_in(&element->own, name);
    return own != NULL ? own : find_in(&element->defaults, name);
}

/* FBX 7 calls the record P, and has a label after the type. */
uint32_t fbx_first_value(const fbx_record *property) {
    return property != NULL && property->name_size == 1 ? 4 : 3;
}

double fbx_property_number(const fbx_element *element, const char *name, double fallback) {
    const fbx_record *property = fbx_property(element, name);
    return fbx_number(property, fbx_first_value(property), fallback);
}

triple fbx_property_triple(const fbx_element *element, const char *name, double fallback) {
    const fbx_record *property = fbx_property(element, name);
    triple value;
    for (uint32_t axis = 0; axis < 3; axis++) {
        value.at[axis] = fbx_number(property, fbx_first_value(property) + axis, fallback);
    }
    return value;
}

char *fbx_property_text(arena *memory, const fbx_element *element, const char *name) {
    const fbx_record *property = fbx_property(element, name);
    return fbx_text(memory, property, fbx_first_value(property));
}

/* Warns of what an FBX file holds that could be felt or seen, and that a stage has no place for.
 * What a material's textures lose is told where they are read. */
#include "importer/formats/fbx/reading.h"

#include <stdio.h>

static void warn(const curve_source *curves, const fbx_element *element, const char *loss) {
    model_warn(curves->owner, fbx_element_name(curves->document, element), loss);
}

static size_t count_children(const fbx_record *record, const char *name) {
    size_t count = 0;
    for (record = fbx_child(record, name); record != NULL; record = fbx_seek(record->next, name)) {
        count++;
    }
    return count;
}

void fbx_warn_of_mesh(const model *owner, const fbx_element *geometry, const char *object) {
    const fbx_record *mesh = geometry->record;
    const struct {
        bool happens;
        const char *text;
    } losses[] = {
        {fbx_linked(geometry, "Deformer", "Skin") != NULL, LOSS_OF_SKIN},
        {fbx_linked(geometry, "Deformer", "BlendShape") != NULL || fbx_child(mesh, "Shape") != NULL,
         LOSS_OF_BLEND_SHAPES},
        {fbx_linked(geometry, "Deformer", "VertexCacheDeformer") != NULL,
         "has a vertex cache, which is not imported, so it keeps its base shape; animate rigid "
         "objects instead"},
        {fbx_integer(fbx_child(mesh, "Smoothness"), 0, 0) > 0 &&
             fbx_integer(fbx_child(mesh, "PreviewDivisionLevels"), 0, 0) > 0,
         "is a subdivision surface, of which only the cage is imported; apply the subdivision, or "
         "export without 'Smooth Mesh' or 'Export Subdivision Surface'"},
        {fbx_child(mesh, "LayerElementHole") != NULL,
         "has faces that are marked as holes, and they are imported as faces; delete them"},
        {fbx_child(mesh, "LayerElementSmoothing") != NULL &&
             fbx_child(mesh, "LayerElementNormal") == NULL,
         "has smoothing groups but no normals, so it is shaded flat; export it with normals"},
        {count_children(mesh, "LayerElementUV") > 2, LOSS_OF_UV_SETS},
        {count_children(mesh, "LayerElementColor") > 1, LOSS_OF_COLOR_SETS},
    };
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        if (losses[i].happens) {
            model_warn(owner, object, losses[i].text);
        }
    }
}

/* What the animation of a property would have changed, or NULL if that is nothing or imported. */
static const char *loss_of_track(arena *memory, const fbx_element *element,
                                 const fbx_track *track) {
    if (!fbx_is(element->record, "Model")) {
        return "is an animated material or texture, which is imported as it stands; have the game "
               "animate it";
    }
    if (fbx_value_is(track->property, "Visibility")) {
        return LOSS_OF_ANIMATED_VISIBILITY;
    }
    if (track->property == NULL || rig_part_named(track->property) != RIG_PART_COUNT) {
        return NULL;
    }
    const char *name = arena_copy(memory, track->property->bytes, track->property->size);
    if (text_starts_with(name, "Geometric") || text_equal(name, "RotationOrder")) {
        return "has an animated geometric transform or rotation order, which is not imported; "
               "animate its position, rotation and scale instead";
    }
    return fbx_is_custom(fbx_property(element, name))
               ? "has an animated custom property, which keeps the value that it was exported "
                 "with; delete its keys"
               : NULL;
}

static bool warn_of_tracks(curve_source *curves, const fbx_element *element) {
    bool good = true;
    for (size_t i = 0; i < element->tracks.count && good; i++) {
        arena scratch = {0};
        const fbx_track *track = &element->tracks.items[i];
        const char *loss = loss_of_track(&scratch, element, track);
        for (int axis = 0; axis < 3 && loss != NULL && good; axis++) {
            curve keys = {0};
            good = track->curves[axis] == NULL ||
                   curve_source_read(curves, track->curves[axis], &scratch, &keys);
            if (good && curve_moves(&keys)) {
                warn(curves, element, loss);
            }
        }
        arena_release(&scratch);
    }
    return good;
}

static bool is_curved_surface(const fbx_element *element, const char *class) {
    static const char *const kinds[] = {"NurbsSurface", "TrimNurbsSurface", "Nurbs", "Nurb",
                                        "Patch"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (fbx_element_is(element, class, kinds[i])) {
            return true;
        }
    }
    return false;
}

/* By another object that it looks at, or by a property that is wired to its transform. */
static bool is_driven(const fbx_element *object, const fbx_link *link) {
    if (fbx_value_is(link->property, "LookAtProperty")) {
        return !fbx_element_is(object, "Model", "Camera") &&
               !fbx_element_is(object, "Model", "Light");
    }
    return rig_part_named(link->property) != RIG_PART_COUNT &&
           !fbx_is(link->element->record, "AnimationCurveNode");
}

static const char LOSS_OF_CONSTRAINT[] = "is moved by a constraint, which is not imported; export "
                                         "with 'Bake Animation' and without constraints";

static void warn_of_links(const curve_source *curves, const fbx_element *object) {
    bool is_curved = is_curved_surface(object, "Model") && fbx_child(object->record, "Points");
    for (size_t i = 0; i < object->children.count; i++) {
        const fbx_link *link = &object->children.items[i];
        is_curved |= is_curved_surface(link->element, "Geometry");
        if (is_driven(object, link)) {
            warn(curves, object, LOSS_OF_CONSTRAINT);
        }
    }
    if (is_curved) {
        warn(curves, object, LOSS_OF_NURBS);
    }
}

static void warn_of_constraint(const curve_source *curves, const fbx_element *constraint) {
    for (size_t i = 0; i < constraint->children.count; i++) {
        const fbx_link *link = &constraint->children.items[i];
        bool is_moved = fbx_value_is(link->property, "Constrained Object") ||
                        fbx_value_is(link->property, "Constrained object (Child)") ||
                        fbx_value_is(link->property, "First Joint");
        if (is_moved && link->element->reached &&
            fbx_property_number(constraint, "Active", 1) != 0) {
            warn(curves, link->element, LOSS_OF_CONSTRAINT);
        }
    }
}

/* A limit holds only if it is switched on both for its part of the transform and for its axis. */
static bool has_limits(const fbx_element *object) {
    static const char *const parts[] = {"Translation", "Rotation", "Scaling"};
    static const char *const ends[] = {"MinX", "MinY", "MinZ", "MaxX", "MaxY", "MaxZ"};
    char name[32];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        snprintf(name, sizeof name, "%sActive", parts[i]);
        bool is_active = fbx_property_number(object, name, 0) != 0;
        for (size_t j = 0; j < COUNT_OF(ends) && is_active; j++) {
            snprintf(name, sizeof name, "%s%s", parts[i], ends[j]);
            if (fbx_property_number(object, name, 0) != 0) {
                return true;
            }
        }
    }
    return false;
}

static bool is_cropped(const fbx_element *texture) {
    const fbx_record *sides = fbx_child(texture->record, "Cropping");
    return fbx_number(sides, 0, 0) != 0 || fbx_number(sides, 1, 0) != 0 ||
           fbx_number(sides, 2, 0) != 0 || fbx_number(sides, 3, 0) != 0;
}

static void warn_of_element(const curve_source *curves, const fbx_element *element) {
    if (fbx_is(element->record, "Constraint")) {
        warn_of_constraint(curves, element);
    } else if (element->reached && fbx_is(element->record, "Model")) {
        warn_of_links(curves, element);
        if (element->tracks.count > 0 && has_limits(element)) {
            warn(curves, element,
                 "has limits on its transform, which are not applied to its keys; bake its "
                 "animation, and switch the limits off");
        }
    } else if (fbx_element_is(element, "Model", "Mesh")) {
        warn(curves, element,
             "is left out, since its parents do not lead to the scene or form a cycle; give it "
             "another parent and export again");
    } else if (element->reached && fbx_is(element->record, "Texture") && is_cropped(element)) {
        warn(curves, element,
             "is a cropped texture, and all of its picture is used; crop the picture itself");
    }
}

bool fbx_warn_of_losses(curve_source *curves) {
    const fbx_document *document = curves->document;
    for (size_t i = 0; i < document->elements.entries.count; i++) {
        const fbx_element *element = document->elements.entries.items[i].value;
        warn_of_element(curves, element);
        if (element->reached && !warn_of_tracks(curves, element)) {
            return false;
        }
    }
    return true;
}

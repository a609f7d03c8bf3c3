/* A posed stage as a Wavefront OBJ file. */
#include "views/obj.h"

#include <stdio.h>
#include <string.h>

#include "base/frame.h"
#include "base/transform.h"

enum {
    LONGEST_LINE = 64, /* of numbers */
};

typedef struct obj_writer {
    arena *memory;
    const stagedb_pose *pose;
    const stagedb_stage *stage;
    buffer text;
    size_t position_count, uv_count, normal_count; /* written so far */
} obj_writer;

static void append_text(obj_writer *writer, const char *text) {
    buffer_append(writer->memory, &writer->text, text, strlen(text));
}

/* A name stays on its line: a backslash at the end would join the next line to it. */
static void write_name(obj_writer *writer, const char *keyword, const char *name) {
    const char *printable = text_printable(writer->memory, name[0] != '\0' ? name : "unnamed");
    buffer_format(writer->memory, &writer->text, "%s %s%s\n", keyword, printable,
                  text_ends_with(printable, "\\") ? "_" : "");
}

/* Nine digits read back as the same float. Adding 0 turns -0 into 0. */
static void write_vector(obj_writer *writer, const char *keyword, vec3 v) {
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "%s %.9g %.9g %.9g\n", keyword, v.x + 0.0, v.y + 0.0, v.z + 0.0);
    append_text(writer, line);
}

static void write_uv(obj_writer *writer, vec2 uv) {
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "vt %.9g %.9g\n", uv.x + 0.0, uv.y + 0.0);
    append_text(writer, line);
}

/* The cofactors are the inverse's transpose times the determinant, and need no division. */
static stagedb_transform normal_transform(const stagedb_transform *world, bool is_mirrored) {
    vec3 x = transform_column(world, 0);
    vec3 y = transform_column(world, 1);
    vec3 z = transform_column(world, 2);
    float sign = is_mirrored ? -1.0F : 1.0F;
    return transform_from_columns(vec3_scale(vec3_cross(y, z), sign),
                                  vec3_scale(vec3_cross(z, x), sign),
                                  vec3_scale(vec3_cross(x, y), sign), (vec3){0, 0, 0});
}

static void write_vertices(obj_writer *writer, const stagedb_mesh *mesh,
                           const stagedb_transform *world, bool is_mirrored) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        write_vector(writer, "v", transform_point(world, mesh->positions[i]));
    }
    for (uint32_t i = 0; mesh->uvs != NULL && i < mesh->vertex_count; i++) {
        write_uv(writer, mesh->uvs[i]);
    }
    stagedb_transform turn = normal_transform(world, is_mirrored);
    for (uint32_t i = 0; mesh->normals != NULL && i < mesh->vertex_count; i++) {
        write_vector(writer, "vn", vec3_normalize(transform_direction(&turn, mesh->normals[i])));
    }
}

/* Faces are most of a file, and printf would take most of their time. */
static void write_number(obj_writer *writer, const char *before, size_t number) {
    char digits[LONGEST_LINE];
    char *end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    append_text(writer, before);
    buffer_append(writer->memory, &writer->text, first, (size_t)(end - first));
}

static void write_corner(obj_writer *writer, const stagedb_mesh *mesh, uint32_t vertex) {
    size_t number = (size_t)vertex + 1;
    write_number(writer, " ", writer->position_count + number);
    if (mesh->uvs != NULL) {
        write_number(writer, "/", writer->uv_count + number);
    }
    if (mesh->normals != NULL) {
        write_number(writer, mesh->uvs != NULL ? "/" : "//", writer->normal_count + number);
    }
}

static void write_group(obj_writer *writer, const stagedb_mesh *mesh,
                        const stagedb_mesh_group *group, bool is_mirrored) {
    /* A material holds until the next is named, so a group without one has to say so. */
    if (stagedb_stage_describe(writer->stage)->material_count > 0) {
        const stagedb_material *material = stagedb_stage_material(writer->stage, group->material);
        write_name(writer, "usemtl", material != NULL ? material->name : "none");
    }
    for (size_t i = 0; i < group->triangle_count; i++) {
        const uint32_t *triangle = mesh->indices + 3 * (group->first_triangle + i);
        append_text(writer, "f");
        write_corner(writer, mesh, triangle[0]);
        write_corner(writer, mesh, triangle[is_mirrored ? 2 : 1]);
        write_corner(writer, mesh, triangle[is_mirrored ? 1 : 2]);
        append_text(writer, "\n");
    }
}

static void write_mesh(obj_writer *writer, const char *name, uint32_t object, uint32_t index) {
    const stagedb_mesh *mesh = stagedb_stage_mesh(writer->stage, index);
    bool is_mirrored = stagedb_pose_is_mirrored(writer->pose, object);
    write_name(writer, "o", name);
    write_vertices(writer, mesh, stagedb_pose_world(writer->pose, object), is_mirrored);
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        write_group(writer, mesh, &mesh->groups[i], is_mirrored);
    }
    writer->position_count += mesh->vertex_count;
    writer->uv_count += mesh->uvs != NULL ? mesh->vertex_count : 0;
    writer->normal_count += mesh->normals != NULL ? mesh->vertex_count : 0;
}

static void write_object(obj_writer *writer, uint32_t index, bool by_parts) {
    const stagedb_object *object = stagedb_stage_object(writer->stage, index);
    if (by_parts && object->part_count > 0) {
        for (uint32_t i = 0; i < object->part_count; i++) {
            write_mesh(writer, text_format(writer->memory, "%s.part%u", object->name, i), index,
                       stagedb_stage_part(writer->stage, index, i)->mesh);
        }
    } else if (object->mesh != STAGEDB_NONE) {
        write_mesh(writer, object->name, index, object->mesh);
    }
}

buffer obj_encode(arena *memory, const stagedb_pose *pose, bool by_parts) {
    obj_writer writer = {.memory = memory, .pose = pose, .stage = stagedb_pose_stage(pose)};
    const stagedb_stage_info *info = stagedb_stage_describe(writer.stage);
    buffer_format(memory, &writer.text, "# stagedb export, in the frame of the target '%s'\n",
                  frame_describe(info->frame)->name);
    for (uint32_t i = 0; i < info->object_count + info->fragment_count; i++) {
        if (stagedb_pose_is_active(pose, i)) {
            write_object(&writer, i, by_parts);
        }
    }
    return writer.text;
}

/* A blob that is cut, damaged or forged gives an error. */
#include <stdlib.h>

#include "importer/blob/layout.h"
#include "tests/support/dressed_scene.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

/* The status of opening and then verifying. The bytes get an allocation of exactly their size, so
 * that the address sanitizer sees any read past them. */
static stagedb_status inspect(blob given, stagedb_error *error) {
    void *bytes = NULL;
    if (posix_memalign(&bytes, STAGEDB_BLOB_ALIGNMENT, given.size > 0 ? given.size : 1) != 0) {
        give_up("out of memory");
    }
    memcpy(bytes, given.bytes, given.size);
    stagedb_stage *stage = NULL;
    stagedb_status status = stagedb_stage_open_memory(bytes, given.size, NULL, &stage, error);
    if (status == STAGEDB_OK) {
        status = stagedb_stage_verify(stage, error);
    }
    stagedb_stage_close(stage);
    free(bytes);
    return status;
}

static blob sample(void) {
    return write_scene(build_sample_scene(test_memory));
}

static blob_header *header_of(blob written) {
    return (void *)written.bytes;
}

static blob_section *directory_of(blob written) {
    return (void *)(written.bytes + header_of(written)->tables_offset);
}

/* Puts the checksums right, as a forger would. */
static void assert_forgery_fails(blob forged, const char *fault) {
    header_of(forged)->data_checksum = blob_data_checksum(header_of(forged));
    blob_seal_tables(forged);
    stagedb_error error;
    ck_assert_msg(inspect(forged, &error) == STAGEDB_ERROR_DAMAGED, "not seen: %s", fault);
    assert_contains(error.message, fault);
}

static scene *build_mechanical_scene(void) {
    scene *source = build_sample_scene(test_memory);
    source->ball = (stagedb_ball_traits){.radius = 2};
    source->script =
        (stagedb_script){.file = "long.lua", .source = text_format(test_memory, "%64s", "")};
    source->objects.items[1].motion.phase = 0.5;
    ARRAY_PUSH(test_memory, &source->surfaces, (blob_value){.value = OBJECT_VALUE_grip});
    for (uint32_t object = 0; object < 2; object++) {
        stagedb_action action = {
            .object = object, .kind = STAGEDB_ACTION_PAUSE, .target = 1, .signal = ""};
        ARRAY_PUSH(test_memory, &source->actions, action);
    }
    return source;
}

static blob sample_with(blob_table table) {
    switch (blob_table_describe(table).need) {
    case TABLE_ALWAYS:
        return sample();
    case TABLE_OPTIONAL:
        return write_scene(build_dressed_scene(test_memory, STAGEDB_FRAME_GODOT));
    default:
        return write_scene(build_mechanical_scene());
    }
}

/* Changes one field of one record in a new sample. */
#define ASSERT_FORGED_FIELD(table, type, index, field, value, fault)                               \
    do {                                                                                           \
        blob forged = sample_with(table);                                                          \
        ((type *)blob_find_table(forged, table))[index].field = (value);                           \
        assert_forgery_fails(forged, fault);                                                       \
    } while (0)

START_TEST(a_blob_cut_at_any_length_is_refused) {
    blob whole = sample();
    size_t refused = 0;
    for (size_t size = 0; size < whole.size; size++) {
        refused += inspect((blob){whole.bytes, size}, NULL) == STAGEDB_ERROR_DAMAGED;
    }
    ck_assert_uint_eq(refused, whole.size);
    ck_assert_int_eq(inspect(whole, NULL), STAGEDB_OK);
}
END_TEST

START_TEST(a_flipped_bit_in_any_byte_is_noticed) {
    blob written = sample();
    size_t noticed = 0;
    for (size_t i = 0; i < written.size; i++) {
        written.bytes[i] ^= (unsigned char)(1U << i % 8);
        noticed += inspect(written, NULL) != STAGEDB_OK;
        written.bytes[i] ^= (unsigned char)(1U << i % 8);
    }
    ck_assert_uint_eq(noticed, written.size);
}
END_TEST

START_TEST(a_later_format_is_told_from_damage) {
    blob written = sample();
    header_of(written)->version = BLOB_VERSION + 1;
    stagedb_error error;
    ck_assert_int_eq(inspect(written, &error), STAGEDB_ERROR_VERSION);
    assert_contains(error.message, "format 3");
}
END_TEST

/* As a later release might write it: a new directory at the old one's place, one entry longer. */
static blob sample_with_unknown_section(uint32_t flags) {
    blob old = sample();
    uint32_t count = header_of(old)->section_count;
    size_t shift = 2 * sizeof(blob_section);
    size_t end = header_of(old)->tables_offset + count * sizeof(blob_section);
    blob later = {arena_allocate(test_memory, old.size + shift, 1), old.size + shift};
    memcpy(later.bytes, old.bytes, end);
    memcpy(later.bytes + end + shift, old.bytes + end, old.size - end);
    for (uint32_t i = 0; i < count; i++) {
        directory_of(later)[i].offset += shift;
    }
    directory_of(later)[count] = (blob_section){{'N', 'E', 'W', '\033'}, flags, end, 0};
    header_of(later)->version = flags != 0 ? BLOB_VERSION : BLOB_PLAIN_VERSION;
    header_of(later)->section_count++;
    header_of(later)->size = later.size;
    blob_seal_tables(later);
    return later;
}

START_TEST(a_section_of_an_unknown_tag_is_passed_over_unless_it_is_essential) {
    ck_assert_int_eq(inspect(sample_with_unknown_section(0), NULL), STAGEDB_OK);
    stagedb_error error;
    ck_assert_int_eq(inspect(sample_with_unknown_section(BLOB_SECTION_ESSENTIAL), &error),
                     STAGEDB_ERROR_VERSION);
    assert_contains(error.message, "needs a newer stagedb");
    assert_contains(error.message, "'NEW?'");
}
END_TEST

static blob sample_with_value(blob_value stored) {
    blob plain = sample_with_unknown_section(BLOB_SECTION_ESSENTIAL);
    size_t end =
        (plain.size + BLOB_ARRAY_ALIGNMENT - 1) / BLOB_ARRAY_ALIGNMENT * BLOB_ARRAY_ALIGNMENT;
    blob longer = {arena_allocate(test_memory, end + sizeof stored, 1), end + sizeof stored};
    memcpy(longer.bytes, plain.bytes, plain.size);
    memcpy(longer.bytes + end, &stored, sizeof stored);
    directory_of(longer)[header_of(longer)->section_count - 1] =
        (blob_section){{'V', 'A', 'L', 'S'}, BLOB_SECTION_ESSENTIAL, end, sizeof stored};
    header_of(longer)->size = longer.size;
    blob_seal_tables(longer);
    return longer;
}

START_TEST(a_further_value_is_read_if_it_is_known_and_sound) {
    blob known = sample_with_value((blob_value){1, OBJECT_VALUE_points, {{-7}}});
    stagedb_stage *stage = NULL;
    ck_assert_int_eq(stagedb_stage_open_memory(known.bytes, known.size, NULL, &stage, NULL),
                     STAGEDB_OK);
    ck_assert_int_eq(stagedb_stage_object(stage, 1)->points, -7);
    stagedb_stage_close(stage);
    ck_assert_int_eq(inspect(sample_with_value((blob_value){1, OBJECT_VALUE_COUNT, {{1}}}), NULL),
                     STAGEDB_ERROR_VERSION);
    assert_forgery_fails(sample_with_value((blob_value){1, OBJECT_VALUE_points, {{NAN}}}),
                         "not finite");
    assert_forgery_fails(sample_with_value((blob_value){999, OBJECT_VALUE_points, {{1}}}),
                         "names nothing");
}
END_TEST

START_TEST(a_forged_directory_is_refused) {
    blob forged = sample();
    header_of(forged)->section_count = UINT32_MAX;
    assert_forgery_fails(forged, "directory lies outside");

    forged = sample();
    directory_of(forged)[BLOB_PARTS].tag[0] = '?';
    assert_forgery_fails(forged, "section is missing");

    forged = sample();
    directory_of(forged)[BLOB_OBJECTS].size = UINT64_MAX - sizeof(blob_object) + 1;
    assert_forgery_fails(forged, "section lies outside");

    forged = sample();
    forged.bytes[forged.size - 1] = '!';
    assert_forgery_fails(forged, "text has no end");
}
END_TEST

START_TEST(forged_objects_are_refused) {
    ASSERT_FORGED_FIELD(BLOB_STAGE, blob_stage, 0, frame, 4, "no known kind");
    ASSERT_FORGED_FIELD(BLOB_STAGE, blob_stage, 0, object_count, 9, "objects are missing");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 2, parent, 2, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 0, collision_mesh, 4, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 0, name, STAGEDB_NONE, "outside its text");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 0, loop, 3, "no known kind");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 0, part_count, 1, "too short");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 0, friction, NAN, "not finite");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 1, key_count, UINT32_MAX, "outside its data");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 1, duration, NAN, "no length");
    ASSERT_FORGED_FIELD(BLOB_OBJECTS, blob_object, 7, parent, 6, "piece of nothing");
    ASSERT_FORGED_FIELD(BLOB_PARTS, blob_part, 0, fragment, 0, "no fragment");
    ASSERT_FORGED_FIELD(BLOB_PARTS, blob_part, 0, hull, STAGEDB_NONE, "no mesh");
}
END_TEST

START_TEST(forged_meshes_are_refused) {
    ASSERT_FORGED_FIELD(BLOB_MESHES, blob_mesh, 0, streams[STREAM_POSITIONS], 68,
                        "outside its data");
    ASSERT_FORGED_FIELD(BLOB_MESHES, blob_mesh, 0, indices, UINT64_MAX - 15, "outside its data");
    ASSERT_FORGED_FIELD(BLOB_MESHES, blob_mesh, 0, vertex_count, 0, "no vertices");
    ASSERT_FORGED_FIELD(BLOB_MESHES, blob_mesh, 0, vertex_count, 15, "vertex that is not there");
    ASSERT_FORGED_FIELD(BLOB_MESHES, blob_mesh, 0, collider_size, 64, "collider");
    ASSERT_FORGED_FIELD(BLOB_GROUPS, stagedb_mesh_group, 0, material, 2, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_GROUPS, stagedb_mesh_group, 1, first_triangle, 99, "gap");
    ASSERT_FORGED_FIELD(BLOB_GROUPS, stagedb_mesh_group, 2, triangle_count, 99, "do not cover");
}
END_TEST

START_TEST(forged_optional_sections_are_refused) {
    ASSERT_FORGED_FIELD(BLOB_STREAMS, blob_stream, 0, mesh, 1, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_STREAMS, blob_stream, 1, values, 1 << 20, "outside its data");
    ASSERT_FORGED_FIELD(BLOB_FINISHES, blob_finish, 0, material, 1, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_FINISHES, blob_finish, 0, alpha_mode, 3, "no known kind");
    ASSERT_FORGED_FIELD(BLOB_FINISHES, blob_finish, 0, normal_scale, NAN, "not finite");
    ASSERT_FORGED_FIELD(BLOB_TEXTURES, blob_texture, 0, material, 1, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_TEXTURES, blob_texture, 0, wrap_v, 3, "no known kind");
    ASSERT_FORGED_FIELD(BLOB_TEXTURES, blob_texture, 0, transform[1][2], NAN, "not finite");
    ASSERT_FORGED_FIELD(BLOB_LEVELS, blob_level, 0, object, 3, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_LEVELS, blob_level, 1, object, 1, "tangled");
    ASSERT_FORGED_FIELD(BLOB_LEVELS, blob_level, 1, object, 2, "tangled");
    ASSERT_FORGED_FIELD(BLOB_LEVELS, blob_level, 1, finest, 1, "tangled");
}
END_TEST

START_TEST(forged_mechanics_are_refused) {
    ASSERT_FORGED_FIELD(BLOB_SCRIPT, blob_script, 0, space, 4, "no known kind");
    ASSERT_FORGED_FIELD(BLOB_BALL, blob_ball, 0, traits.radius, 0, "out of its range");
    ASSERT_FORGED_FIELD(BLOB_SURFACES, blob_value, 0, owner, 99, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_SURFACES, blob_value, 0, numbers.at[2], 1e30, "too large");
    ASSERT_FORGED_FIELD(BLOB_CLOCKS, blob_clock, 0, object, 99, "names nothing");
    ASSERT_FORGED_FIELD(BLOB_CLOCKS, blob_clock, 0, period, 1e-9, "out of its range");
    ASSERT_FORGED_FIELD(BLOB_ACTIONS, blob_action, 0, object, 2, "mixed up");
    ASSERT_FORGED_FIELD(BLOB_ACTIONS, blob_action, 1, target, STAGEDB_NONE, "names no object");
    ASSERT_FORGED_FIELD(BLOB_ACTIONS, blob_action, 1, delay, NAN, "out of its range");

    const blob_script *script = blob_find_table(sample_with(BLOB_SCRIPT), BLOB_SCRIPT);
    ASSERT_FORGED_FIELD(BLOB_ACTIONS, blob_action, 0, signal, script->source, "too long");
}
END_TEST

START_TEST(an_action_of_a_later_release_is_told_from_damage) {
    blob later = sample_with(BLOB_ACTIONS);
    ((blob_action *)blob_find_table(later, BLOB_ACTIONS))->kind = STAGEDB_ACTION_SIGNAL + 1;
    blob_seal_tables(later);
    ck_assert_int_eq(inspect(later, NULL), STAGEDB_ERROR_VERSION);
}
END_TEST

static blob crowd(void) {
    scene *source = build_scene(test_memory);
    for (int i = 0; i < 300; i++) {
        build_object(source, "Marker", STAGEDB_NONE);
    }
    return write_scene(source);
}

START_TEST(a_list_of_neighbours_must_name_each_object_once) {
    const uint32_t strangers[] = {0, 300, STAGEDB_NONE};
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        blob forged = crowd();
        ((uint32_t *)blob_find_table(forged, BLOB_NEIGHBOURS))[299] = strangers[i];
        assert_forgery_fails(forged, "each object once");
    }
    blob forged = crowd();
    directory_of(forged)[header_of(forged)->section_count - 1].size -= sizeof(uint32_t);
    assert_forgery_fails(forged, "each object once");
}
END_TEST

START_TEST(a_stream_or_texture_of_a_later_release_is_passed_over) {
    blob later = sample_with(BLOB_STREAMS);
    ((blob_stream *)blob_find_table(later, BLOB_STREAMS))->stream = STREAM_COUNT;
    ((blob_texture *)blob_find_table(later, BLOB_TEXTURES))->use = TEXTURE_USE_COUNT;
    blob_seal_tables(later);
    ck_assert_int_eq(inspect(later, NULL), STAGEDB_OK);
}
END_TEST

START_TEST(arrays_cannot_claim_the_same_bytes_over_and_over) {
    blob forged = sample();
    blob_object *objects = blob_find_table(forged, BLOB_OBJECTS);
    for (int i = 0; i < 4; i++) {
        objects[i].keys = sizeof(blob_header);
        objects[i].key_count = (uint32_t)(forged.size / 3 / sizeof(stagedb_key));
    }
    assert_forgery_fails(forged, "outside its data");
}
END_TEST

START_TEST(a_texture_cannot_lead_out_of_its_folder) {
    const char *paths[] = {"../a.png", "a/bc.png", "a\\bc.png", "c:ab.png", "..", ""};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        blob forged = sample();
        const blob_material *material = blob_find_table(forged, BLOB_MATERIALS);
        char *text = blob_find_table(forged, BLOB_TEXT);
        memcpy(text + material->textures[TEXTURE_COLOR], paths[i], strlen(paths[i]) + 1);
        assert_forgery_fails(forged, "is a path");
    }
}
END_TEST

START_TEST(verifying_reads_vertices_planes_and_keys) {
    blob forged = sample();
    const blob_mesh *mesh = blob_find_table(forged, BLOB_MESHES);
    ((vec2 *)(forged.bytes + mesh->streams[STREAM_UVS]))[3].y = INFINITY;
    assert_forgery_fails(forged, "vertex is not finite");

    forged = sample();
    const blob_part *part = blob_find_table(forged, BLOB_PARTS);
    ((stagedb_plane *)(forged.bytes + part->planes))[5].distance = NAN;
    assert_forgery_fails(forged, "plane is not finite");

    forged = sample();
    const blob_object *objects = blob_find_table(forged, BLOB_OBJECTS);
    ((stagedb_key *)(forged.bytes + objects[1].keys))[2].time = 0.5F;
    assert_forgery_fails(forged, "out of order");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_blob_cut_at_any_length_is_refused);
    tcase_add_test(tests, a_flipped_bit_in_any_byte_is_noticed);
    tcase_add_test(tests, a_later_format_is_told_from_damage);
    tcase_add_test(tests, a_section_of_an_unknown_tag_is_passed_over_unless_it_is_essential);
    tcase_add_test(tests, a_further_value_is_read_if_it_is_known_and_sound);
    tcase_add_test(tests, a_forged_directory_is_refused);
    tcase_add_test(tests, forged_objects_are_refused);
    tcase_add_test(tests, forged_meshes_are_refused);
    tcase_add_test(tests, forged_optional_sections_are_refused);
    tcase_add_test(tests, forged_mechanics_are_refused);
    tcase_add_test(tests, an_action_of_a_later_release_is_told_from_damage);
    tcase_add_test(tests, a_list_of_neighbours_must_name_each_object_once);
    tcase_add_test(tests, a_stream_or_texture_of_a_later_release_is_passed_over);
    tcase_add_test(tests, arrays_cannot_claim_the_same_bytes_over_and_over);
    tcase_add_test(tests, a_texture_cannot_lead_out_of_its_folder);
    tcase_add_test(tests, verifying_reads_vertices_planes_and_keys);
}

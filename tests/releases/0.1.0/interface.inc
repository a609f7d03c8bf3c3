#include <stagedb/stagedb.h>
extern const char *stagedb_version (void);
extern stagedb_status stagedb_stage_open (const char *, const stagedb_stage_options *, stagedb_stage **, stagedb_error *);
extern stagedb_status stagedb_stage_open_memory (const void *, size_t, const stagedb_stage_options *, stagedb_stage **, stagedb_error *);
extern void stagedb_stage_close (stagedb_stage *);
extern stagedb_status stagedb_stage_verify (const stagedb_stage *, stagedb_error *);
extern const stagedb_stage_info *stagedb_stage_describe (const stagedb_stage *);
extern const stagedb_object *stagedb_stage_object (const stagedb_stage *, uint32_t);
extern const stagedb_mesh *stagedb_stage_mesh (const stagedb_stage *, uint32_t);
extern const stagedb_material *stagedb_stage_material (const stagedb_stage *, uint32_t);
extern const stagedb_part *stagedb_stage_part (const stagedb_stage *, uint32_t, uint32_t);
extern const stagedb_property *stagedb_stage_property (const stagedb_stage *, uint32_t, uint32_t);
extern uint32_t stagedb_stage_find_object (const stagedb_stage *, const char *);
extern uint32_t stagedb_stage_find_role (const stagedb_stage *, stagedb_role, uint32_t);
extern const stagedb_property *stagedb_stage_find_property (const stagedb_stage *, uint32_t, const char *);
extern stagedb_status stagedb_pose_create (const stagedb_stage *, const stagedb_pose_options *, stagedb_pose **, stagedb_error *);
extern void stagedb_pose_destroy (stagedb_pose *);
extern const stagedb_stage *stagedb_pose_stage (const stagedb_pose *);
extern void stagedb_pose_reset (stagedb_pose *);
extern void stagedb_pose_set_time (stagedb_pose *, double);
extern stagedb_status stagedb_pose_override (stagedb_pose *, uint32_t, const stagedb_transform *, stagedb_error *);
extern stagedb_status stagedb_pose_set_enabled (stagedb_pose *, uint32_t, _Bool, stagedb_error *);
extern stagedb_status stagedb_pose_set_broken (stagedb_pose *, uint32_t, _Bool, stagedb_error *);
extern _Bool stagedb_pose_is_active (const stagedb_pose *, uint32_t);
extern const stagedb_transform *stagedb_pose_world (const stagedb_pose *, uint32_t);
extern const stagedb_transform *stagedb_pose_local (const stagedb_pose *, uint32_t);
extern _Bool stagedb_pose_is_mirrored (const stagedb_pose *, uint32_t);
extern uint32_t stagedb_pose_triangles (const stagedb_pose *, uint32_t, uint32_t, uint32_t, stagedb_vec3 *, uint32_t);
extern stagedb_status stagedb_simulation_create (stagedb_pose *, const stagedb_simulation_options *, stagedb_simulation **, stagedb_error *);
extern void stagedb_simulation_destroy (stagedb_simulation *);
extern void stagedb_simulation_advance (stagedb_simulation *);
extern stagedb_status stagedb_ball_create (const stagedb_simulation *, const stagedb_ball_options *, stagedb_ball **, stagedb_error *);
extern void stagedb_ball_destroy (stagedb_ball *);
extern size_t stagedb_ball_step (stagedb_ball *, stagedb_input, stagedb_event *, size_t);
extern const stagedb_ball_state *stagedb_ball_describe (const stagedb_ball *);
extern _Bool stagedb_ball_has_collected (const stagedb_ball *, uint32_t);
extern uint64_t stagedb_ball_hash (const stagedb_ball *);
extern stagedb_status stagedb_catalog_open (const char *, const stagedb_catalog_options *, stagedb_catalog **, stagedb_error *);
extern void stagedb_catalog_close (stagedb_catalog *);
extern const char *stagedb_catalog_texture_folder (const stagedb_catalog *);
extern stagedb_status stagedb_catalog_select (stagedb_catalog *, const stagedb_query *, stagedb_list **, stagedb_error *);
extern stagedb_status stagedb_catalog_count (stagedb_catalog *, const stagedb_query *, size_t *, stagedb_error *);
extern stagedb_status stagedb_catalog_facets (stagedb_catalog *, stagedb_facet_kind, const stagedb_query *, stagedb_list **, stagedb_error *);
extern stagedb_status stagedb_catalog_courses (stagedb_catalog *, const char *, stagedb_list **, stagedb_error *);
extern stagedb_status stagedb_catalog_open_stage (stagedb_catalog *, const char *, const stagedb_stage_options *, stagedb_stage **, stagedb_error *);
extern stagedb_status stagedb_catalog_poll (stagedb_catalog *, stagedb_cursor *, stagedb_list **, stagedb_error *);
extern size_t stagedb_list_count (const stagedb_list *);
extern const stagedb_entry *stagedb_list_entry (const stagedb_list *, size_t);
extern const stagedb_facet *stagedb_list_facet (const stagedb_list *, size_t);
extern const stagedb_course *stagedb_list_course (const stagedb_list *, size_t);
extern const stagedb_change *stagedb_list_change (const stagedb_list *, size_t);
extern void stagedb_list_destroy (stagedb_list *);
extern const stagedb_property *stagedb_entry_find_property (const stagedb_entry *, const char *);
extern _Bool stagedb_cast_segment (const stagedb_pose *, stagedb_vec3, stagedb_vec3, const stagedb_filter *, stagedb_hit *);
extern _Bool stagedb_cast_ray (const stagedb_pose *, stagedb_vec3, stagedb_vec3, const stagedb_filter *, stagedb_hit *);
extern _Bool stagedb_cast_sphere (const stagedb_pose *, stagedb_vec3, stagedb_vec3, float, const stagedb_filter *, stagedb_hit *);
extern _Bool stagedb_closest_point (const stagedb_pose *, stagedb_vec3, float, const stagedb_filter *, stagedb_hit *);
extern size_t stagedb_overlap_sphere (const stagedb_pose *, stagedb_vec3, float, const stagedb_filter *, stagedb_triangle_id *, size_t);
extern size_t stagedb_box_candidates (const stagedb_pose *, stagedb_box, const stagedb_filter *, stagedb_triangle_id *, size_t);
extern size_t stagedb_step_candidates (const stagedb_pose *, const stagedb_step_shape *, const stagedb_triangle_id *, const stagedb_filter *, stagedb_triangle_id *, size_t);
extern size_t stagedb_box_objects (const stagedb_pose *, stagedb_box, const stagedb_filter *, uint32_t *, size_t);
extern _Bool stagedb_triangle_read (const stagedb_pose *, stagedb_triangle_id, const stagedb_filter *, stagedb_triangle *);
extern _Bool stagedb_triangle_closest_point (const stagedb_pose *, stagedb_triangle_id, stagedb_vec3, const stagedb_filter *, stagedb_hit *);
extern stagedb_status stagedb_interest_create (const stagedb_interest_options *, stagedb_interest **, stagedb_error *);
extern void stagedb_interest_destroy (stagedb_interest *);
extern stagedb_status stagedb_interest_update (stagedb_interest *, stagedb_ball *const *, uint32_t, stagedb_error *);
extern size_t stagedb_interest_neighbors (stagedb_interest *, uint32_t, uint32_t *, size_t);
extern stagedb_status stagedb_replay_create (const stagedb_ball *, const char *, const stagedb_replay_options *, stagedb_replay **, stagedb_error *);
extern stagedb_status stagedb_replay_read (const void *, size_t, const stagedb_replay_options *, stagedb_replay **, stagedb_error *);
extern void stagedb_replay_destroy (stagedb_replay *);
extern stagedb_status stagedb_replay_record (stagedb_replay *, const stagedb_ball *, stagedb_error *);
extern size_t stagedb_replay_write (const stagedb_replay *, void *, size_t);
extern const stagedb_replay_info *stagedb_replay_describe (const stagedb_replay *);
extern stagedb_input stagedb_replay_input (const stagedb_replay *, uint32_t);
extern stagedb_status stagedb_replay_verify (const stagedb_replay *, const stagedb_stage *, const stagedb_replay_rules *, stagedb_verdict *, stagedb_error *);
#define PIN(fact) _Static_assert(fact, #fact);
PIN(STAGEDB_OK == 0)
PIN(STAGEDB_ERROR_ARGUMENT == 1)
PIN(STAGEDB_ERROR_MEMORY == 2)
PIN(STAGEDB_ERROR_IO == 3)
PIN(STAGEDB_ERROR_NOT_FOUND == 4)
PIN(STAGEDB_ERROR_DAMAGED == 5)
PIN(STAGEDB_ERROR_VERSION == 6)
PIN(STAGEDB_ERROR_LIMIT == 7)
PIN(STAGEDB_ERROR_REJECTED == 8)
PIN(STAGEDB_FRAME_UNREAL == 0)
PIN(STAGEDB_FRAME_UNITY == 1)
PIN(STAGEDB_FRAME_GODOT == 2)
PIN(STAGEDB_FRAME_BLENDER == 3)
PIN(STAGEDB_ROLE_SOLID == 0)
PIN(STAGEDB_ROLE_SPAWN == 1)
PIN(STAGEDB_ROLE_GOAL == 2)
PIN(STAGEDB_ROLE_FALLOUT == 3)
PIN(STAGEDB_ROLE_COLLECTABLE == 4)
PIN(STAGEDB_ROLE_SENSOR == 5)
PIN(STAGEDB_ROLE_CUSTOM == 6)
PIN(STAGEDB_COLLIDER_NONE == 0)
PIN(STAGEDB_COLLIDER_MESH == 1)
PIN(STAGEDB_COLLIDER_CONVEX == 2)
PIN(STAGEDB_COLLIDER_CONVEX_PARTS == 3)
PIN(STAGEDB_LOOP_REPEAT == 0)
PIN(STAGEDB_LOOP_PING_PONG == 1)
PIN(STAGEDB_LOOP_ONCE == 2)
PIN(STAGEDB_PROPERTY_TEXT == 0)
PIN(STAGEDB_PROPERTY_NUMBER == 1)
PIN(STAGEDB_PROPERTY_BOOLEAN == 2)
PIN(STAGEDB_PROPERTY_VECTOR == 3)
PIN(STAGEDB_OUTCOME_RUNNING == 0)
PIN(STAGEDB_OUTCOME_GOAL == 1)
PIN(STAGEDB_OUTCOME_FALLOUT == 2)
PIN(STAGEDB_OUTCOME_TIMEOUT == 3)
PIN(STAGEDB_EVENT_ENTER == 0)
PIN(STAGEDB_EVENT_LEAVE == 1)
PIN(STAGEDB_EVENT_COLLECT == 2)
PIN(STAGEDB_EVENT_HIT == 3)
PIN(STAGEDB_SORT_DEFAULT == 0)
PIN(STAGEDB_SORT_ID == 1)
PIN(STAGEDB_SORT_NAME == 2)
PIN(STAGEDB_SORT_DIFFICULTY == 3)
PIN(STAGEDB_FACET_TAG == 0)
PIN(STAGEDB_FACET_WORLD == 1)
PIN(STAGEDB_FACET_AUTHOR == 2)
PIN(STAGEDB_CHANGE_START_OVER == 0)
PIN(STAGEDB_CHANGE_ADDED == 1)
PIN(STAGEDB_CHANGE_UPDATED == 2)
PIN(STAGEDB_CHANGE_REMOVED == 3)
PIN(STAGEDB_FILTER_CULL_BACK == 1)
PIN(STAGEDB_FILTER_SENSORS == 2)
PIN(STAGEDB_FILTER_NO_SOLIDS == 4)
PIN(STAGEDB_FILTER_LOCAL == 8)
PIN(STAGEDB_VERDICT_NONE == 0)
PIN(STAGEDB_VERDICT_VERIFIED == 1)
PIN(STAGEDB_VERDICT_RESULT_DIFFERS == 2)
PIN(STAGEDB_VERDICT_STAGE_CHANGED == 3)
PIN(STAGEDB_VERDICT_REFUSED == 4)
#if SIZE_MAX == UINT64_MAX
PIN(offsetof(stagedb_allocator, allocate) == 0)
PIN(offsetof(stagedb_allocator, release) == 8)
PIN(offsetof(stagedb_allocator, user) == 16)
PIN(offsetof(stagedb_ball_options, allocator) == 56)
PIN(offsetof(stagedb_ball_options, gravity) == 12)
PIN(offsetof(stagedb_ball_options, layers) == 20)
PIN(offsetof(stagedb_ball_options, position) == 28)
PIN(offsetof(stagedb_ball_options, push) == 16)
PIN(offsetof(stagedb_ball_options, radius) == 8)
PIN(offsetof(stagedb_ball_options, size) == 0)
PIN(offsetof(stagedb_ball_options, spawn) == 24)
PIN(offsetof(stagedb_ball_options, velocity) == 40)
PIN(offsetof(stagedb_ball_state, outcome) == 0)
PIN(offsetof(stagedb_ball_state, position) == 36)
PIN(offsetof(stagedb_ball_state, radius) == 32)
PIN(offsetof(stagedb_ball_state, rotation) == 72)
PIN(offsetof(stagedb_ball_state, score) == 24)
PIN(offsetof(stagedb_ball_state, spin) == 60)
PIN(offsetof(stagedb_ball_state, step_count) == 8)
PIN(offsetof(stagedb_ball_state, time) == 16)
PIN(offsetof(stagedb_ball_state, touching) == 88)
PIN(offsetof(stagedb_ball_state, velocity) == 48)
PIN(offsetof(stagedb_box, lower) == 0)
PIN(offsetof(stagedb_box, upper) == 12)
PIN(offsetof(stagedb_catalog_options, allocator) == 8)
PIN(offsetof(stagedb_catalog_options, size) == 0)
PIN(offsetof(stagedb_change, id) == 8)
PIN(offsetof(stagedb_change, is_course) == 16)
PIN(offsetof(stagedb_change, kind) == 0)
PIN(offsetof(stagedb_course, description) == 16)
PIN(offsetof(stagedb_course, id) == 0)
PIN(offsetof(stagedb_course, missing_count) == 32)
PIN(offsetof(stagedb_course, name) == 8)
PIN(offsetof(stagedb_course, stage_count) == 24)
PIN(offsetof(stagedb_cursor, position) == 8)
PIN(offsetof(stagedb_cursor, store) == 0)
PIN(offsetof(stagedb_entry, author_count) == 72)
PIN(offsetof(stagedb_entry, authors) == 64)
PIN(offsetof(stagedb_entry, blob) == 120)
PIN(offsetof(stagedb_entry, description) == 16)
PIN(offsetof(stagedb_entry, difficulty) == 32)
PIN(offsetof(stagedb_entry, gameplay_hash) == 112)
PIN(offsetof(stagedb_entry, id) == 0)
PIN(offsetof(stagedb_entry, is_stale) == 144)
PIN(offsetof(stagedb_entry, name) == 8)
PIN(offsetof(stagedb_entry, object_count) == 96)
PIN(offsetof(stagedb_entry, path) == 136)
PIN(offsetof(stagedb_entry, preview) == 128)
PIN(offsetof(stagedb_entry, properties) == 80)
PIN(offsetof(stagedb_entry, property_count) == 88)
PIN(offsetof(stagedb_entry, tag_count) == 56)
PIN(offsetof(stagedb_entry, tags) == 48)
PIN(offsetof(stagedb_entry, time_limit) == 40)
PIN(offsetof(stagedb_entry, triangle_count) == 104)
PIN(offsetof(stagedb_entry, world) == 24)
PIN(offsetof(stagedb_error, file) == 8)
PIN(offsetof(stagedb_error, line) == 4)
PIN(offsetof(stagedb_error, message) == 520)
PIN(offsetof(stagedb_error, status) == 0)
PIN(offsetof(stagedb_event, kind) == 0)
PIN(offsetof(stagedb_event, object) == 4)
PIN(offsetof(stagedb_event, speed) == 8)
PIN(offsetof(stagedb_facet, stage_count) == 8)
PIN(offsetof(stagedb_facet, value) == 0)
PIN(offsetof(stagedb_filter, flags) == 12)
PIN(offsetof(stagedb_filter, ignored) == 20)
PIN(offsetof(stagedb_filter, layers) == 8)
PIN(offsetof(stagedb_filter, object) == 16)
PIN(offsetof(stagedb_filter, size) == 0)
PIN(offsetof(stagedb_hit, distance) == 16)
PIN(offsetof(stagedb_hit, fraction) == 12)
PIN(offsetof(stagedb_hit, is_back) == 44)
PIN(offsetof(stagedb_hit, material) == 8)
PIN(offsetof(stagedb_hit, normal) == 32)
PIN(offsetof(stagedb_hit, object) == 0)
PIN(offsetof(stagedb_hit, position) == 20)
PIN(offsetof(stagedb_hit, triangle) == 4)
PIN(offsetof(stagedb_input, x) == 0)
PIN(offsetof(stagedb_input, y) == 1)
PIN(offsetof(stagedb_interest_options, allocator) == 24)
PIN(offsetof(stagedb_interest_options, cell_overlap) == 12)
PIN(offsetof(stagedb_interest_options, cell_size) == 8)
PIN(offsetof(stagedb_interest_options, needs_sight) == 16)
PIN(offsetof(stagedb_interest_options, size) == 0)
PIN(offsetof(stagedb_key, position) == 4)
PIN(offsetof(stagedb_key, rotation) == 16)
PIN(offsetof(stagedb_key, scale) == 32)
PIN(offsetof(stagedb_key, shear) == 44)
PIN(offsetof(stagedb_key, time) == 0)
PIN(offsetof(stagedb_material, color) == 8)
PIN(offsetof(stagedb_material, color_texture) == 48)
PIN(offsetof(stagedb_material, emission) == 24)
PIN(offsetof(stagedb_material, emission_texture) == 64)
PIN(offsetof(stagedb_material, metallic) == 36)
PIN(offsetof(stagedb_material, metallic_texture) == 80)
PIN(offsetof(stagedb_material, name) == 0)
PIN(offsetof(stagedb_material, normal_texture) == 56)
PIN(offsetof(stagedb_material, roughness) == 40)
PIN(offsetof(stagedb_material, roughness_texture) == 72)
PIN(offsetof(stagedb_mesh, bounds) == 64)
PIN(offsetof(stagedb_mesh, group_count) == 48)
PIN(offsetof(stagedb_mesh, groups) == 56)
PIN(offsetof(stagedb_mesh, indices) == 40)
PIN(offsetof(stagedb_mesh, normals) == 16)
PIN(offsetof(stagedb_mesh, positions) == 8)
PIN(offsetof(stagedb_mesh, triangle_count) == 32)
PIN(offsetof(stagedb_mesh, uvs) == 24)
PIN(offsetof(stagedb_mesh, vertex_count) == 0)
PIN(offsetof(stagedb_mesh_group, first_triangle) == 4)
PIN(offsetof(stagedb_mesh_group, material) == 0)
PIN(offsetof(stagedb_mesh_group, triangle_count) == 8)
PIN(offsetof(stagedb_object, bumper) == 164)
PIN(offsetof(stagedb_object, collider) == 116)
PIN(offsetof(stagedb_object, collision_mesh) == 120)
PIN(offsetof(stagedb_object, duration) == 176)
PIN(offsetof(stagedb_object, friction) == 156)
PIN(offsetof(stagedb_object, is_animated) == 200)
PIN(offsetof(stagedb_object, is_fragment) == 128)
PIN(offsetof(stagedb_object, is_sensor) == 144)
PIN(offsetof(stagedb_object, key_count) == 184)
PIN(offsetof(stagedb_object, keys) == 192)
PIN(offsetof(stagedb_object, layers) == 148)
PIN(offsetof(stagedb_object, local) == 12)
PIN(offsetof(stagedb_object, loop) == 172)
PIN(offsetof(stagedb_object, mesh) == 108)
PIN(offsetof(stagedb_object, name) == 0)
PIN(offsetof(stagedb_object, parent) == 8)
PIN(offsetof(stagedb_object, part_count) == 124)
PIN(offsetof(stagedb_object, points) == 168)
PIN(offsetof(stagedb_object, property_count) == 204)
PIN(offsetof(stagedb_object, restitution) == 160)
PIN(offsetof(stagedb_object, role) == 132)
PIN(offsetof(stagedb_object, role_name) == 136)
PIN(offsetof(stagedb_object, senses) == 152)
PIN(offsetof(stagedb_object, visible) == 112)
PIN(offsetof(stagedb_object, world) == 60)
PIN(offsetof(stagedb_part, center_of_mass) == 28)
PIN(offsetof(stagedb_part, fragment) == 40)
PIN(offsetof(stagedb_part, hull) == 4)
PIN(offsetof(stagedb_part, mesh) == 0)
PIN(offsetof(stagedb_part, plane_count) == 8)
PIN(offsetof(stagedb_part, planes) == 16)
PIN(offsetof(stagedb_part, volume) == 24)
PIN(offsetof(stagedb_plane, distance) == 12)
PIN(offsetof(stagedb_plane, normal) == 0)
PIN(offsetof(stagedb_pose_options, allocator) == 8)
PIN(offsetof(stagedb_pose_options, size) == 0)
PIN(offsetof(stagedb_property, name) == 0)
PIN(offsetof(stagedb_property, numbers) == 24)
PIN(offsetof(stagedb_property, text) == 8)
PIN(offsetof(stagedb_property, type) == 16)
PIN(offsetof(stagedb_property_filter, maximum) == 24)
PIN(offsetof(stagedb_property_filter, minimum) == 16)
PIN(offsetof(stagedb_property_filter, name) == 0)
PIN(offsetof(stagedb_property_filter, text) == 8)
PIN(offsetof(stagedb_quaternion, w) == 12)
PIN(offsetof(stagedb_quaternion, x) == 0)
PIN(offsetof(stagedb_quaternion, y) == 4)
PIN(offsetof(stagedb_quaternion, z) == 8)
PIN(offsetof(stagedb_query, author) == 40)
PIN(offsetof(stagedb_query, course) == 24)
PIN(offsetof(stagedb_query, gameplay_hash) == 16)
PIN(offsetof(stagedb_query, id) == 8)
PIN(offsetof(stagedb_query, language) == 96)
PIN(offsetof(stagedb_query, limit) == 120)
PIN(offsetof(stagedb_query, maximum_difficulty) == 84)
PIN(offsetof(stagedb_query, minimum_difficulty) == 80)
PIN(offsetof(stagedb_query, offset) == 112)
PIN(offsetof(stagedb_query, properties) == 64)
PIN(offsetof(stagedb_query, property_count) == 72)
PIN(offsetof(stagedb_query, reverse) == 108)
PIN(offsetof(stagedb_query, search) == 88)
PIN(offsetof(stagedb_query, size) == 0)
PIN(offsetof(stagedb_query, sort) == 104)
PIN(offsetof(stagedb_query, tag_count) == 56)
PIN(offsetof(stagedb_query, tags) == 48)
PIN(offsetof(stagedb_query, world) == 32)
PIN(offsetof(stagedb_replay_info, ball) == 88)
PIN(offsetof(stagedb_replay_info, first_step) == 96)
PIN(offsetof(stagedb_replay_info, gameplay_hash) == 8)
PIN(offsetof(stagedb_replay_info, outcome) == 112)
PIN(offsetof(stagedb_replay_info, physics_version) == 76)
PIN(offsetof(stagedb_replay_info, score) == 120)
PIN(offsetof(stagedb_replay_info, simulation) == 80)
PIN(offsetof(stagedb_replay_info, stage_id) == 0)
PIN(offsetof(stagedb_replay_info, state_hash) == 128)
PIN(offsetof(stagedb_replay_info, step_count) == 100)
PIN(offsetof(stagedb_replay_info, time) == 104)
PIN(offsetof(stagedb_replay_options, allocator) == 8)
PIN(offsetof(stagedb_replay_options, size) == 0)
PIN(offsetof(stagedb_replay_rules, allows_any) == 8)
PIN(offsetof(stagedb_replay_rules, ball) == 24)
PIN(offsetof(stagedb_replay_rules, simulation) == 16)
PIN(offsetof(stagedb_replay_rules, size) == 0)
PIN(offsetof(stagedb_simulation_options, allocator) == 16)
PIN(offsetof(stagedb_simulation_options, rate) == 8)
PIN(offsetof(stagedb_simulation_options, size) == 0)
PIN(offsetof(stagedb_stage_info, bounds) == 32)
PIN(offsetof(stagedb_stage_info, duration) == 64)
PIN(offsetof(stagedb_stage_info, fragment_count) == 8)
PIN(offsetof(stagedb_stage_info, frame) == 0)
PIN(offsetof(stagedb_stage_info, gameplay_hash) == 72)
PIN(offsetof(stagedb_stage_info, material_count) == 16)
PIN(offsetof(stagedb_stage_info, mesh_count) == 12)
PIN(offsetof(stagedb_stage_info, object_count) == 4)
PIN(offsetof(stagedb_stage_info, time_limit) == 56)
PIN(offsetof(stagedb_stage_info, triangle_count) == 24)
PIN(offsetof(stagedb_stage_options, allocator) == 8)
PIN(offsetof(stagedb_stage_options, size) == 0)
PIN(offsetof(stagedb_step_shape, center) == 0)
PIN(offsetof(stagedb_step_shape, from) == 16)
PIN(offsetof(stagedb_step_shape, radius) == 12)
PIN(offsetof(stagedb_step_shape, to) == 28)
PIN(offsetof(stagedb_transform, rows) == 0)
PIN(offsetof(stagedb_triangle, corners) == 0)
PIN(offsetof(stagedb_triangle, exposed_edges) == 40)
PIN(offsetof(stagedb_triangle, material) == 36)
PIN(offsetof(stagedb_triangle_id, object) == 0)
PIN(offsetof(stagedb_triangle_id, triangle) == 4)
PIN(offsetof(stagedb_vec2, x) == 0)
PIN(offsetof(stagedb_vec2, y) == 4)
PIN(offsetof(stagedb_vec3, x) == 0)
PIN(offsetof(stagedb_vec3, y) == 4)
PIN(offsetof(stagedb_vec3, z) == 8)
PIN(sizeof(stagedb_allocator) == 24)
PIN(sizeof(stagedb_box) == 24)
PIN(sizeof(stagedb_cursor) == 16)
PIN(sizeof(stagedb_error) == 1032)
PIN(sizeof(stagedb_event) == 12)
PIN(sizeof(stagedb_hit) == 48)
PIN(sizeof(stagedb_input) == 2)
PIN(sizeof(stagedb_key) == 56)
PIN(sizeof(stagedb_mesh_group) == 12)
PIN(sizeof(stagedb_plane) == 16)
PIN(sizeof(stagedb_property) == 48)
PIN(sizeof(stagedb_property_filter) == 32)
PIN(sizeof(stagedb_quaternion) == 16)
PIN(sizeof(stagedb_step_shape) == 40)
PIN(sizeof(stagedb_transform) == 48)
PIN(sizeof(stagedb_triangle) == 44)
PIN(sizeof(stagedb_triangle_id) == 8)
PIN(sizeof(stagedb_vec2) == 8)
PIN(sizeof(stagedb_vec3) == 12)
#endif

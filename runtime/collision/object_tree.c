/* Building and mending the tree over objects. */
#include "runtime/collision/object_tree.h"

enum {
    TOLERATED_LOOSENESS = 2,
    HIGHEST_MIDDLE_BIT = 1 << 15,
};

#define NO_SEAT UINT32_MAX

bool object_tree_reserve(object_tree *objects, arena *memory, tree_member *members,
                         uint32_t capacity) {
    /* All nodes are full, but for one on each level. */
    size_t node_capacity = capacity / (TREE_WIDTH - 1);
    for (uint32_t rest = capacity; rest > 0; rest /= TREE_WIDTH) {
        node_capacity++;
    }
    objects->members = members;
    objects->items = arena_try_reserve(memory, capacity, sizeof(tree_item));
    /* Room for one more lets each node lie in two cache lines, not three. */
    char *room = arena_try_reserve(memory, node_capacity + 1, sizeof(tree_node));
    objects->nodes =
        room != NULL ? (void *)(room + (0 - (uintptr_t)room) % COLLIDER_ALIGNMENT) : NULL;
    objects->node_seats = arena_try_reserve(memory, node_capacity, sizeof(uint32_t));
    objects->tree.nodes = objects->nodes;
    return members != NULL && objects->items != NULL && objects->nodes != NULL &&
           objects->node_seats != NULL;
}

static grid_box node_extent(const tree_node *node) {
    grid_box extent = grid_box_empty();
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            int16_t least = INT16_MAX;
            for (int lane = 0; lane < TREE_WIDTH; lane++) {
                int16_t bound = node->bounds[axis][side][lane];
                least = (int16_t)(bound < least ? bound : least);
            }
            extent.bounds[axis][side] = least;
        }
    }
    return extent;
}

static int32_t looseness_of(grid_box box) {
    return grid_box_side(&box, 0) + grid_box_side(&box, 1) + grid_box_side(&box, 2);
}

static void mend_above(object_tree *objects, uint32_t node) {
    for (uint32_t seat = objects->node_seats[node]; seat != NO_SEAT;
         seat = objects->node_seats[node]) {
        grid_box extent = node_extent(&objects->nodes[node]);
        node = seat / TREE_WIDTH;
        grid_box before = node_box(&objects->nodes[node], seat % TREE_WIDTH);
        node_set_box(&objects->nodes[node], seat % TREE_WIDTH, extent);
        objects->looseness += looseness_of(extent) - looseness_of(before);
    }
}

void object_tree_move(object_tree *objects, uint32_t object, stagedb_box bounds) {
    objects->members[object].bounds = bounds;
    uint32_t seat = objects->members[object].seat;
    objects->is_stale = objects->is_stale || !box_contains(objects->covered, bounds);
    if (!objects->is_stale && seat != NO_SEAT) {
        node_set_box(&objects->nodes[seat / TREE_WIDTH], seat % TREE_WIDTH,
                     grid_box_from(&objects->tree.grid, bounds));
        mend_above(objects, seat / TREE_WIDTH);
    }
}

static int widest_axis(const tree_item *items, uint32_t count) {
    stagedb_box spread = box_empty();
    for (const tree_item *item = items; item < items + count; item++) {
        spread = box_add_point(spread, (vec3){item->middle[0], item->middle[1], item->middle[2]});
    }
    vec3 size = vec3_subtract(spread.upper, spread.lower);
    float widest = vec3_largest(size);
    return size.x == widest ? 0 : size.y == widest ? 1 : 2;
}

/* Brings the `wanted` lowest items to the front. It goes by bits rather than by pivots, so that no
 * arrangement of objects makes it slow. */
static void select_lowest(tree_item *items, uint32_t count, uint32_t wanted) {
    int axis = widest_axis(items, count);
    for (uint32_t bit = HIGHEST_MIDDLE_BIT; bit != 0 && wanted != 0; bit /= 2) {
        uint32_t below = 0;
        for (uint32_t index = 0; index < count; index++) {
            bool is_below = (items[index].middle[axis] & bit) == 0;
            tree_item moved = items[index];
            items[index] = items[below];
            items[below] = moved;
            below += is_below;
        }
        if (wanted < below) {
            count = below;
        } else {
            items += below;
            count -= below;
            wanted -= below;
        }
    }
}

/* The objects below each full child of a node that has `count` below it. */
static uint32_t group_size(uint32_t count) {
    uint32_t group = 1;
    while (group * TREE_WIDTH < count) {
        group *= TREE_WIDTH;
    }
    return group;
}

/* Orders items so that those below each node lie close together. */
static void gather_groups(tree_item *items, uint32_t count) {
    if (count > TREE_WIDTH) {
        uint32_t group = group_size(count);
        uint32_t below = (count + group - 1) / group / 2 * group;
        select_lowest(items, count, below);
        gather_groups(items, below);
        gather_groups(items + below, count - below);
    }
}

typedef struct child_boxes {
    float lower[3][TREE_WIDTH], upper[3][TREE_WIDTH];
} child_boxes;

static inline void set_child_box(child_boxes *boxes, uint32_t lane, const stagedb_box *box) {
    boxes->lower[0][lane] = box->lower.x;
    boxes->lower[1][lane] = box->lower.y;
    boxes->lower[2][lane] = box->lower.z;
    boxes->upper[0][lane] = box->upper.x;
    boxes->upper[1][lane] = box->upper.y;
    boxes->upper[2][lane] = box->upper.z;
}

/* Seven nodes in eight hold eight objects. Short loops over their lanes compile to vectors. */
static void fill_with_leaves(object_tree *objects, const tree_item *items, uint32_t index) {
    tree_node *node = &objects->nodes[index];
    child_boxes boxes;
    for (uint32_t lane = 0; lane < TREE_WIDTH; lane++) {
        tree_member *member = &objects->members[items[lane].object];
        member->seat = index * TREE_WIDTH + lane;
        node->children[lane] = child_from_leaf(items[lane].object, 1);
        set_child_box(&boxes, lane, &member->bounds);
    }
    tree_grid grid = objects->tree.grid;
    for (int axis = 0; axis < 3; axis++) {
        float center = vec3_axis(grid.center, axis), *lower = boxes.lower[axis],
              *upper = boxes.upper[axis];
        for (int lane = 0; lane < TREE_WIDTH; lane++) {
            lower[lane] = grid_clamp((lower[lane] - center) * grid.scale);
            upper[lane] = grid_clamp((upper[lane] - center) * grid.scale);
        }
        for (int lane = 0; lane < TREE_WIDTH; lane++) {
            node->bounds[axis][0][lane] = grid_round_down(lower[lane]);
            node->bounds[axis][1][lane] = (int16_t)-grid_round_down(upper[lane]);
        }
    }
}

/* Gives the child that holds these items, and its box. */
static uint32_t add_child(object_tree *objects, const tree_item *items, uint32_t count,
                          uint32_t seat, grid_box *box) {
    if (count == 1) {
        tree_member *member = &objects->members[items->object];
        member->seat = seat;
        *box = grid_box_from(&objects->tree.grid, member->bounds);
        return child_from_leaf(items->object, 1);
    }
    uint32_t index = objects->tree.node_count++;
    tree_node *node = &objects->nodes[index];
    objects->node_seats[index] = seat;
    if (count == TREE_WIDTH) {
        fill_with_leaves(objects, items, index);
    } else {
        uint32_t group = group_size(count);
        node_clear(node);
        for (uint32_t lane = 0, first = 0; first < count; lane++, first += group) {
            uint32_t size = count - first < group ? count - first : group;
            node->children[lane] =
                add_child(objects, items + first, size, index * TREE_WIDTH + lane, box);
            node_set_box(node, lane, *box);
        }
    }
    *box = node_extent(node);
    objects->looseness += looseness_of(*box);
    return child_from_node(index);
}

/* Leaves room to move: half of the longest side, in every direction. */
static void lay_grid(object_tree *objects) {
    stagedb_box bounds = box_empty();
    for (uint32_t i = 0; i < objects->item_count; i++) {
        bounds = box_union(bounds, objects->members[objects->items[i].object].bounds);
    }
    float longest = vec3_largest(vec3_subtract(bounds.upper, bounds.lower));
    objects->covered = box_grow(bounds, vec3_all(longest / 2));
    objects->tree.grid = grid_around(objects->covered);
}

static void find_middles(object_tree *objects) {
    for (tree_item *item = objects->items; item < objects->items + objects->item_count; item++) {
        grid_box box = grid_box_from(&objects->tree.grid, objects->members[item->object].bounds);
        for (int axis = 0; axis < 3; axis++) {
            item->middle[axis] = (uint16_t)(grid_box_middle(&box, axis) - INT16_MIN);
        }
    }
}

void object_tree_build(object_tree *objects, tree_grouping grouping) {
    if (objects->item_count == 0) {
        return;
    }
    lay_grid(objects);
    if (grouping == BY_PLACE) {
        find_middles(objects);
        gather_groups(objects->items, objects->item_count);
    }
    objects->tree.node_count = 0;
    objects->looseness = 0;
    grid_box box;
    objects->tree.root = add_child(objects, objects->items, objects->item_count, NO_SEAT, &box);
    objects->built_looseness = objects->looseness;
    objects->is_stale = false;
}

void object_tree_refresh(object_tree *objects) {
    if (objects->is_stale || objects->looseness > TOLERATED_LOOSENESS * objects->built_looseness) {
        object_tree_build(objects, BY_PLACE);
    }
}

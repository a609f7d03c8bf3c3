# Compiler flags for the collision queries, and their benchmark's peers.

# Left to itself, the compiler loads a vec3's fields in other pairs than it has just stored them in,
# and each such load waits for the stores to finish.
$(call objects,$(addprefix runtime/collision/,query.c paths/avx2.c paths/sse2.c) \
	$(call sources,runtime/ball)): \
	FILE_FLAGS += -fno-tree-slp-vectorize

# This takes a thirtieth off a ball's step. A build that asks for less than -O2 gets what it asks.
$(call objects,runtime/ball/step.c $(call sources,runtime/ball/physics2)): \
	FILE_FLAGS += $(if $(FLAVOUR),,$(if $(filter -O2,$(CFLAGS)),-O3))

# Tracking each lane of each variable for a debugger is more than GCC will do.
$(call objects,runtime/collision/paths/scalar.c): FILE_FLAGS += -g1

# Nothing but the benchmark needs the peers, or a C++ compiler.
PACKAGES_bench += g++ libembree-dev libbullet-dev
PACKAGES_lint += libembree-dev

COLLISION_BENCH := $(BUILD)/tests/bench/collision_bench
$(COLLISION_BENCH): $(call objects,$(call sources,tests/bench/collision)) \
	$(BUILD)/objects/tests/bench/collision/bullet.o
$(COLLISION_BENCH): PEERS = -lembree3 -lBulletCollision -lLinearMath -lstdc++

$(BUILD)/objects/tests/bench/%.o: tests/bench/%.cpp | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "compile $<"
	$(Q)$(CXX) -std=c++17 $(INCLUDES) -isystem /usr/include/bullet -Wall -Wextra $(CFLAGS) \
		-MMD -MP -c $< -o $@

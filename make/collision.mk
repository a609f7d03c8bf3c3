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

$(call needs,lint,libembree-dev)

COLLISION_BENCH := $(BUILD)/tests/bench/collision_bench
EMBREE_SOURCES := $(addprefix tests/bench/collision/,embree.c scalar_tests.c)
$(COLLISION_BENCH): $(call objects,$(addprefix tests/bench/collision/,ours.c race.c scalar_tests.c)) \
	$(BUILD)/objects/tests/bench/collision/bullet.o $(BUILD)/tests/bench/embree3.so \
	$(if $(EMBREE4),$(BUILD)/tests/bench/embree4.so)
$(COLLISION_BENCH): PEERS = -lBulletCollision -lLinearMath -lstdc++ -ldl $(EMBREE4:%=-Wl,-rpath,%/lib)

# Debian has Embree 3. EMBREE4 names a prefix that holds Embree 4, with the libraries that it needs.
$(BUILD)/tests/bench/embree4.so: FILE_FLAGS = -DWITH_EMBREE_4 -isystem $(EMBREE4)/include \
	-L$(EMBREE4)/lib -Wl,-rpath,$(EMBREE4)/lib
$(BUILD)/tests/bench/embree%.so: $(EMBREE_SOURCES) tests/bench/collision/contender.h | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $(FILE_FLAGS) -shared $(EMBREE_SOURCES) -lembree$* -lm -o $@

$(BUILD)/objects/tests/bench/%.o: FILE_FLAGS += -isystem /usr/include/bullet

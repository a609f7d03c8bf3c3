# The collision benchmark's peers. Nothing else needs them, or a C++ compiler.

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

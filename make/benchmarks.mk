# Each tests/bench/NAME_bench.c is one benchmark, which `make bench-NAME` runs. It names the libraries
# of its peers in PEERS. make/collision.mk has those of the collision queries.

BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/bench/*_bench.c)))
$(call needs,bench,sqlite3 libbullet-dev libembree-dev)

# A folder of real levels. Without one the benchmarks make their own.
override STAGEDB_LEVELS := $(abspath $(STAGEDB_LEVELS))
export STAGEDB_LEVELS

$(BUILD)/tests/bench/%_bench: $(call objects,tests/bench/%_bench.c) $(TEST_ARCHIVES)
	$(link_test)

$(patsubst %,$(BUILD)/tests/bench/%_bench,import watch picture bake blend collision): \
	$(call objects,tests/bench/pipeline/measure.c)

BALL_BENCH := $(BUILD)/tests/bench/ball_bench
$(BALL_BENCH): $(BUILD)/objects/tests/bench/ball/bullet_ball.o
$(BALL_BENCH): PEERS = -lBulletDynamics -lBulletCollision -lLinearMath -lstdc++

bench-%: $(BUILD)/tests/bench/%_bench all
	$(Q)$(TEST_ENVIRONMENT) $<

# One after another even under -j, and only once all is built, or they would disturb each other.
.PHONY: bench
bench: $(BENCH_PROGRAMS) all
	$(Q)for program in $(BENCH_PROGRAMS); do $(TEST_ENVIRONMENT) $$program || exit 1; done
	$(Q)$(BENCH_VIEWER)

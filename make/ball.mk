# What the ball's benchmark and the replay fuzzer need, and the example runs.

PACKAGES_bench += g++ libbullet-dev

BALL_BENCH := $(BUILD)/tests/bench/ball_bench
$(BALL_BENCH): $(BUILD)/objects/tests/bench/ball/bullet_ball.o
$(BALL_BENCH): PEERS = -lBulletDynamics -lBulletCollision -lLinearMath -lstdc++

# The seeds' writer puts a stage here, and the fuzzer plays on it.
fuzz-replay: export STAGEDB_FUZZ_STAGE = $(BUILD)/fuzz/playground.blob

# After a change to an example stage, mend its inputs in examples/runs/ and record them again.
.PHONY: example-runs
example-runs: all
	$(DEMO) build
	$(Q)for inputs in examples/runs/*.txt; do \
		$(DEMO) simulate $$(basename $$inputs .txt) --seconds 600 --inputs $$inputs \
			--record $${inputs%.txt}.replay --json || exit 1; \
	done

# The example programs and stages. Each examples/NAME.c is a program, which sees only the public
# headers and links the library as a game does.
#
# make marble                       the example game, which needs SDL2
# make play                         runs it on the example stages, which reload when they are saved
# make example-stages example-runs  export the stages, and record the runs on them, again

EXAMPLES := $(patsubst examples/%.c,$(BUILD)/examples/%,$(sort $(wildcard examples/*.c)))
MARBLE := $(BUILD)/examples/marble
all: $(EXAMPLES)

$(BUILD)/objects/examples/%.o: INCLUDES = -Iinclude

$(EXAMPLES): $(BUILD)/examples/%: $(call objects,examples/%.c)
$(MARBLE): $(call objects,$(call sources,examples/marble))
$(MARBLE): LIBRARIES = -lSDL2_test -lSDL2
$(EXAMPLES) $(MARBLE): $(BUILD)/libstagedb.a $(BUILD)/libstagedb-script.a
	@mkdir -p $(@D)
	@echo "link $@"
	$(Q)$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) $(NEEDS_stagedb) -o $@

# The store is kept out of the source tree.
DEMO_STORE := $(BUILD)/demo
DEMO := $(BUILD)/stagedb -C examples/stages --store $(abspath $(DEMO_STORE))

.PHONY: demo marble play example-stages example-runs
demo: all
	$(DEMO) build
	$(DEMO) list
	$(BUILD)/examples/find_floor $(DEMO_STORE)

$(call needs,marble play lint check-marble,libsdl2-dev)
marble: $(MARBLE)

play: all marble
	$(DEMO) build
	$(Q)$(DEMO) watch & trap "kill $$!" EXIT; $(MARBLE) $(DEMO_STORE)

$(call needs,check-marble,xvfb xauth xdotool)
HEAVY_CHECKS += check-marble
check-marble: all marble
	$(Q)$(TEST_ENVIRONMENT) xvfb-run -a -s '-screen 0 960x540x24' tests/marble/check-marble

# The FBX files are committed, so only whoever changes them needs Blender.
$(call needs,example-stages,blender python3-numpy)
example-stages: | $(AFTER_DEPS)
	$(foreach script,$(wildcard examples/stages/export_*.py),$(RUN_IN_BLENDER) $(script) &&) true

# After a change to an example stage, mend its inputs in examples/runs/ and record them again.
example-runs: all
	$(DEMO) build
	$(Q)for inputs in examples/runs/*.txt; do \
		$(DEMO) simulate $$(basename $$inputs .txt) --seconds 600 --inputs $$inputs \
			--record $${inputs%.txt}.replay --json || exit 1; \
	done

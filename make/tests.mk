# Each tests/unit/NAME_test.c or tests/end_to_end/NAME_test.c is one Check suite in its own
# executable. The files of tests/support/ are theirs to share.

# The tests save files with the programs that people do.
$(call needs,test,git rsync zip unzip vim-tiny sqlite3 locales pkgconf)
$(call needs,test bench lint check fuzz soak,check python3)

TEST_SOURCES := $(sort $(wildcard tests/unit/*_test.c tests/end_to_end/*_test.c))
TEST_GOALS := $(patsubst %_test.c,test-%,$(notdir $(TEST_SOURCES)))
TEST_ARCHIVES := $(call archives,tests/support $(FOLDERS))
TEST_LIBRARIES = -lcheck_pic -lsubunit -pthread $(IMPORTER_LIBRARIES) $(TOOL_LIBRARIES)
TEST_ENVIRONMENT = STAGEDB_BUILD=$(abspath $(BUILD)) STAGEDB_SOURCE=$(CURDIR)
$(eval $(call archive_rule,tests/support))

define link_test
@mkdir -p $(@D)
$(Q)$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(PEERS) $(TEST_LIBRARIES) -o $@
endef

$(BUILD)/tests/%_test: $(call objects,tests/%_test.c tests/support/main.c) $(TEST_ARCHIVES)
	$(link_test)

define test_rule
test-$(notdir $(1:_test.c=)): $(BUILD)/$(1:.c=) $(if $(findstring end_to_end,$(1)),all)
	$(Q)$(TEST_ENVIRONMENT) $$<
endef
$(foreach source,$(TEST_SOURCES),$(eval $(call test_rule,$(source))))

.PHONY: test $(TEST_GOALS)
test: $(TEST_GOALS)

# These make the disk fail or look remote. They have no sanitizer in any flavour, since they are
# loaded before the sanitizer's own library.
$(BUILD)/tests/%.so: tests/faults/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LANGUAGE) $(WARNINGS) -O1 -fPIC -shared $< -o $@

test-faults: $(BUILD)/tests/inject.so
test-disks: $(BUILD)/tests/network.so

# A million judged steps on each level of STAGEDB_BALL_LEVELS, or else of the examples.
BALL_SOAK := $(BUILD)/tests/soak/ball_soak
$(BALL_SOAK): $(call objects,tests/soak/ball_soak.c) $(TEST_ARCHIVES)
	$(link_test)

HEAVY_CHECKS += soak-ball
soak-ball: $(BALL_SOAK) all
	$(Q)$(TEST_ENVIRONMENT) $<

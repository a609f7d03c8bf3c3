# Compares imports with what modelling tools themselves computed.

# Files from many exporters are not part of the project, so this runs only where they are at hand.
CORPUS ?= ../shared/corpus
CHECK_CORPUS ?= ../shared/tools/check-corpus
PACKAGES_check-all += python3

.PHONY: check-corpus
ifneq ($(wildcard $(CHECK_CORPUS)),)
check-all: check-corpus
endif

check-corpus: all
	$(Q)$(CHECK_CORPUS) $(BUILD)/stagedb $(CORPUS)/blender
	$(Q)$(CHECK_CORPUS) $(BUILD)/stagedb $(CORPUS)/exporters $(CORPUS)/levels --target unreal

# Scenes that Blender makes, exports and evaluates on the spot.
PACKAGES_check-all += blender python3-numpy

.PHONY: check-exports
check-all: check-exports
check-exports: all
	$(Q)$(TEST_ENVIRONMENT) blender --background --factory-startup -noaudio --python-exit-code 1 \
		--python tests/blender/import_test.py > $(BUILD)/check-exports.log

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

# Formatting and static checks. A file is analysed again only when it or a header of its changes.

$(call needs,lint,clang-format clang-tidy shellcheck flake8 mypy lua-check)
CODE_FOLDERS := $(FOLDERS) include tests examples
FORMATTED := $(sort $(shell find $(CODE_FOLDERS) -name '*.[ch]' -o -name '*.cpp' 2>/dev/null))
ANALYSED ?= $(filter %.c,$(FORMATTED)) $(DRACO_SHIM).cpp
PYTHON_SOURCES := $(sort $(shell find $(CODE_FOLDERS) addons scripts -name '*.py' 2>/dev/null))

LINTS := $(addprefix lint-,format analysis structure scripts python lua)
.PHONY: lint format $(LINTS)
lint: $(LINTS)

# The table of folders in docs/architecture.md holds, and nothing is used in a circle.
lint-structure: $(call objects,$(call sources,$(FOLDERS))) | $(AFTER_DEPS)
	$(Q)python3 scripts/check_structure.py $(BUILD)/objects $(FOLDERS) examples

lint-scripts: | $(AFTER_DEPS)
	$(Q)shellcheck -x $(filter-out %.py,$(wildcard scripts/*)) .ci/run tests/packaging/check-* \
		tests/packaging/*.sh packaging/completion/*.bash

lint-python: | $(AFTER_DEPS)
	$(Q)flake8 --max-line-length 100 $(PYTHON_SOURCES)
	$(Q)mypy --config-file make/mypy.ini --cache-dir $(BUILD)/mypy --strict \
		$(filter-out tests/%,$(PYTHON_SOURCES))

lint-lua: | $(AFTER_DEPS)
	$(Q)luacheck --quiet --config make/luacheckrc $(shell find examples tests -name '*.lua')

lint-format: | $(AFTER_DEPS)
	$(Q)clang-format --dry-run --Werror $(FORMATTED)

format:
	$(Q)clang-format -i $(FORMATTED)

lint-analysis: $(patsubst %,$(BUILD)/lint/%.passed,$(basename $(ANALYSED)))

# The compiler runs in full, since some of its warnings come from the optimiser.
$(BUILD)/lint/%.passed: %.c .clang-tidy | $(GENERATED) $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "lint $<"
	$(Q)$(COMPILE) $(FILE_FLAGS) -g0 -Werror -MMD -MP -MT $@ -MF $(@:.passed=.d) -S $< -o /dev/null
	$(Q)clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(FILE_FLAGS) \
		-Wno-gnu-zero-variadic-macro-arguments -fno-caret-diagnostics
	@touch $@

$(BUILD)/lint/$(DRACO_SHIM).passed: $(DRACO_SHIM).cpp $(DRACO_SHIM).h .clang-tidy | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "lint $<"
	$(Q)$(COMPILE_CXX) -g0 -Werror -S $< -o /dev/null
	$(Q)clang-tidy --quiet $< -- $(LANGUAGE_CXX) -fno-caret-diagnostics
	@touch $@

-include $(call dependency_files,$(BUILD)/lint)

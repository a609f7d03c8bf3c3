# The runtime must reach the hashes that tests/platforms/ pins, with every instruction set.
# `make test` tries this build. `make check-platforms` tries each compiler, level of optimisation
# and system below, and `make check-platform-NAME` one of them.
#
# make check-cmake     builds and runs a game that takes the libraries through CMakeLists.txt
# make check-windows   builds them that way with MinGW, and runs the catalog's suites under Wine.
#                      It installs SQLite for Windows from conda-forge, with micromamba.

PLATFORMS := gcc-O0 gcc-O2 clang-O0 clang-O2 aarch64-O0 aarch64-O2 windows-O0 windows-O2
PLATFORM_FOLDER := $(BUILD)/platforms
PLATFORM_GOALS := check-platforms $(PLATFORMS:%=check-platform-%)
HEAVY_CHECKS += check-platforms check-cmake check-windows

$(call needs,$(PLATFORM_GOALS),gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
$(call needs,$(PLATFORM_GOALS) check-windows,clang gcc-mingw-w64-x86-64-win32 wine wine64)
$(call needs,check-cmake check-windows,cmake ninja-build clang-tidy)

PLATFORM_CC_gcc := gcc
PLATFORM_CC_clang := clang
PLATFORM_CC_aarch64 := aarch64-linux-gnu-gcc -static
# MinGW's isnan() and its kin convert to float in a branch that they never take.
PLATFORM_CC_windows := x86_64-w64-mingw32-gcc -static -Wno-float-conversion \
	-Wa,-muse-unaligned-vector-move -DSTAGEDB_UNALIGNED_MOVES
PLATFORM_RUN_aarch64 := qemu-aarch64
PLATFORM_RUN_windows := WINEPREFIX=$(abspath $(PLATFORM_FOLDER))/wine WINEDEBUG=-all \
	WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= wine
PLATFORM_SUFFIX_windows := .exe

PLATFORM_CHECKS := $(call sources,tests/platforms/checks)
PLATFORM_SOURCES := tests/platforms/run_checks.c $(PLATFORM_CHECKS) $(RUNTIME_SOURCES) \
	$(SCRIPT_SOURCES) $(LIBRARY_BASE_SOURCES)

PLATFORM_TABLE := $(BUILD)/generated/platform_checks.def
$(PLATFORM_TABLE): always
	$(Q)$(call write_if_changed,$(foreach name,$(notdir $(PLATFORM_CHECKS:.c=)),PLATFORM_CHECK($(name))))
$(call objects,$(wildcard tests/platforms/*.c)): | $(PLATFORM_TABLE)
$(patsubst %.c,$(BUILD)/lint/%.passed,$(wildcard tests/platforms/*.c)): | $(PLATFORM_TABLE)

$(PLATFORM_FOLDER)/write_stages: $(call objects,tests/platforms/write_stages.c \
	$(call sources,tests/platforms/stages)) $(TEST_ARCHIVES)
	$(link_test)

$(PLATFORM_FOLDER)/stages.written: $(PLATFORM_FOLDER)/write_stages
	$(Q)$< $(@D) && touch $@

$(PLATFORM_FOLDER)/run_checks: $(call objects,$(PLATFORM_SOURCES))
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -lm -o $@

.PHONY: test-pinned $(PLATFORM_GOALS)
test: test-pinned
test-pinned: $(PLATFORM_FOLDER)/run_checks $(PLATFORM_FOLDER)/stages.written
	$(Q)$< $(PLATFORM_FOLDER) "this build"

# A cross compiler must not see the rest of /usr/include.
$(PLATFORM_FOLDER)/include/%.h: | $(AFTER_DEPS)
	$(Q)mkdir -p $(@D) && cp /usr/include/$(@F) $@

# $(1) is the platform, $(2) its compiler's name and $(3) its level of optimisation.
define platform_rules
$(PLATFORM_FOLDER)/$(1)/%.o: %.c | $(PLATFORM_FOLDER)/include/xxhash.h $(PLATFORM_TABLE)
	@mkdir -p $$(@D)
	$(Q)$(PLATFORM_CC_$(2)) -$(3) $(LANGUAGE) $(INCLUDES) -isystem $(PLATFORM_FOLDER)/include \
		$(WARNINGS) -Werror -MMD -MP -c $$< -o $$@

$(PLATFORM_FOLDER)/$(1)/run_checks$(PLATFORM_SUFFIX_$(2)): \
	$(PLATFORM_SOURCES:%.c=$(PLATFORM_FOLDER)/$(1)/%.o)
	$(Q)$(PLATFORM_CC_$(2)) $$^ -lm -o $$@

check-platform-$(1): $(PLATFORM_FOLDER)/$(1)/run_checks$(PLATFORM_SUFFIX_$(2)) \
	$(PLATFORM_FOLDER)/stages.written
	$(Q)$(PLATFORM_RUN_$(2)) $$< $(PLATFORM_FOLDER) $(1)

-include $(PLATFORM_SOURCES:%.c=$(PLATFORM_FOLDER)/$(1)/%.d)
endef
platform_part = $(word $(2),$(subst -, ,$(1)))
$(foreach platform,$(PLATFORMS),$(eval $(call platform_rules,$(platform),$(call \
	platform_part,$(platform),1),$(call platform_part,$(platform),2))))

# Wine sets up its folder on the first run, which two runs must not do at once.
check-platform-windows-O2: | check-platform-windows-O0

check-platforms: $(PLATFORMS:%=check-platform-%)

WINDOWS := $(abspath $(PLATFORM_FOLDER))
CMAKE_CHECK_ENVIRONMENT = $(TEST_ENVIRONMENT) STAGEDB_LUA=$(abspath $(LUA_FOLDER)) \
	WARNINGS='$(WARNINGS)' \
	SOURCES='$(LIBRARY_BASE_SOURCES) $(RUNTIME_SOURCES) $(CATALOG_SOURCES) $(SCRIPT_SOURCES)'

$(WINDOWS)/sqlite.installed: | $(AFTER_DEPS)
	$(Q)CONDA_OVERRIDE_WIN=10 $(call conda_install,$(@D)/sqlite,--platform win-64 libsqlite)
	@touch $@

$(WINDOWS)/utf8proc/utf8proc.h: | $(AFTER_DEPS)
	$(Q)scripts/fetch-source $(@D) utf8proc

WINDOWS_HEADERS := $(patsubst %,$(PLATFORM_FOLDER)/include/%.h,xxhash check check_stdint jansson \
	jansson_config)

check-cmake: $(PROGRAMS)
	$(Q)$(CMAKE_CHECK_ENVIRONMENT) tests/packaging/check-cmake

# It shares Wine's folder with the platforms' checks, the first of which sets that up.
check-windows: $(PROGRAMS) $(WINDOWS)/sqlite.installed $(WINDOWS)/utf8proc/utf8proc.h \
	$(WINDOWS_HEADERS) | $(if $(filter check-all,$(MAKECMDGOALS)),check-platform-windows-O0)
	$(Q)$(CMAKE_CHECK_ENVIRONMENT) tests/packaging/check-windows env $(PLATFORM_RUN_windows)

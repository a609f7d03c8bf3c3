# make              the executables, libraries and examples, in build/
# make demo         imports the example stages, lists them and runs the example program
# make viewer       what `stagedb serve` and `stagedb pack --web` need besides
# make test         the Check suites and the end-to-end tests; `make test-NAME` runs one
# make lint         clang-format, clang-tidy, warnings as errors, and the other languages' linters
# make check-all    the checks that need heavy tools: Blender, a browser, other platforms
# make bench        the benchmarks, each beside its peer
# make deps GOAL    first installs the Debian packages that the other goals need
#
# FLAVOUR=sanitize, thread or debug builds into a folder of that name under build/.
# V=1 shows the commands. Each topic's rules are in make/.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

VERSION := $(shell sed -n 's/^\#define STAGEDB_VERSION "\(.*\)"/\1/p' include/stagedb/types.h)
FLAVOUR ?=
BUILD ?= build$(FLAVOUR:%=/%)
Q := $(if $(V),,@)

CFLAGS ?= -O2 -g
FLAGS_sanitize := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
FLAGS_thread := -O1 -fsanitize=thread
FLAGS_debug := -O0
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wcast-qual $(WERROR)

# A fused multiply-add rounds once where the source rounds twice, and only some machines have it.
LANGUAGE := -std=c17 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno
INCLUDES := -I. -Iinclude -I$(BUILD)/generated -isystem $(BUILD)/generated/lua
LANGUAGE_CXX = -std=c++17 -ffp-contract=off $(INCLUDES) \
	$(filter-out -Wstrict-prototypes -Wmissing-prototypes,$(WARNINGS))
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) -fPIC -fvisibility=hidden $(CPPFLAGS) \
	$(CFLAGS) $(FLAGS_$(FLAVOUR))
COMPILE_CXX = $(CXX) $(LANGUAGE_CXX) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS) \
	$(FLAGS_$(FLAVOUR))
LINK = $(CC) $(CFLAGS) $(FLAGS_$(FLAVOUR)) $(LDFLAGS) -Wl,--as-needed

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
dependency_files = $(shell find $(1) -name '*.d' 2>/dev/null)

# Writes $(1) to the target only if it differs, so that what depends on it is not rebuilt for nothing.
write_if_changed = mkdir -p $(@D) && echo '$(1)' | cmp -s - $@ || echo '$(1)' > $@

# Turns its input into what C can include between braces.
AS_C_BYTES := od -An -v -to1 | sed "s/ \(...\)/'\\\\\1',/g"

# Installs the package $(2) of conda-forge into the folder $(1).
conda_install = micromamba create --quiet --yes --prefix $(1) --override-channels \
	--channel conda-forge $(2)

# `make -j deps test` must not compile while packages are being installed.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

# $(call needs,GOALS,PACKAGES) adds to what `make deps GOAL` installs, beyond PACKAGES. A goal such as
# test-NAME also gets what its first word needs, and check-all what all of HEAVY_CHECKS do.
needs = $(foreach goal,$(1),$(eval PACKAGES_$(goal) += $(2)))
packages_of = $(foreach goal,$(1),$(PACKAGES_$(goal)) $(PACKAGES_$(firstword $(subst -, ,$(goal)))))

.PHONY: all deps clean always check-all
deps:
	$(Q)scripts/install-packages $(sort $(PACKAGES) \
		$(call packages_of,$(patsubst check-all,$(HEAVY_CHECKS),$(MAKECMDGOALS))))

clean:
	rm -rf build

$(BUILD)/objects/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "compile $<"
	$(Q)$(COMPILE) $(FILE_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/objects/%.o: %.cpp | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "compile $<"
	$(Q)$(COMPILE_CXX) $(FILE_FLAGS) -MMD -MP -c $< -o $@

# Each uses variables of those before it.
TOPICS := programs libraries examples tests blender lint fuzz platforms script install bindings \
	collision benchmarks viewer outside
include $(TOPICS:%=make/%.mk)

.PHONY: $(HEAVY_CHECKS)
check-all: $(HEAVY_CHECKS)

-include $(call dependency_files,$(BUILD)/objects)

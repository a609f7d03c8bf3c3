# Checks against other people's programs.

HEAVY_CHECKS += check-report check-gltf check-shared-cache check-newer-assimp check-older-sqlite
$(call needs,check-gltf,$(NPM_PACKAGE))
$(call needs,check-older-sqlite,sqlite3)

# The suites in tests/outside/ are Check suites like the rest, but need a browser, Node.js or nginx.
# Debian starts nginx for the whole network once it is installed, which `make deps test` must not do.
$(call needs,check-shared-cache,nginx-light)
check-report: $(BUILD)/tests/outside/report_page_test all
check-shared-cache: $(BUILD)/tests/outside/shared_cache_test all
check-report check-shared-cache:
	$(Q)$(TEST_ENVIRONMENT) $<

VALIDATOR_VERSION := 2.0.0-dev.3.10
VALIDATOR_FOLDER := build/gltf-validator-$(VALIDATOR_VERSION)
$(VALIDATOR_FOLDER)/installed: | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(Q)npm install --prefix $(@D) --no-save --no-audit --no-fund --ignore-scripts \
		gltf-validator@$(VALIDATOR_VERSION)
	@touch $@

check-gltf: $(BUILD)/tests/outside/gltf_validator_test $(VALIDATOR_FOLDER)/installed all
	$(Q)$(TEST_ENVIRONMENT) NODE_PATH=$(abspath $(VALIDATOR_FOLDER))/node_modules $<

# The suites that use assimp, against assimp 6. Only what includes its headers is compiled again.
NEWER_ASSIMP := $(BUILD)/newer-assimp
NEWER_ASSIMP_PREFIX := $(abspath $(NEWER_ASSIMP))/prefix
ASSIMP_SOURCES := $(shell grep -l 'include <assimp/' $(call sources,importer tests/support))
ASSIMP_SUITES := assimp_import_test import_files_test \
	$(patsubst tests/unit/%.c,%,$(shell grep -l 'include <assimp/' tests/unit/*_test.c))

$(NEWER_ASSIMP)/installed: | $(AFTER_DEPS)
	$(Q)$(call conda_install,$(NEWER_ASSIMP_PREFIX),assimp=6)
	@touch $@

$(NEWER_ASSIMP)/objects/%.o: %.c $(NEWER_ASSIMP)/installed
	@mkdir -p $(@D)
	@echo "compile $< for assimp 6"
	$(Q)$(COMPILE) -isystem $(NEWER_ASSIMP_PREFIX)/include -MMD -MP -c $< -o $@

# These objects come before the archives, and so take the places of their namesakes there.
$(NEWER_ASSIMP)/%_test: $(NEWER_ASSIMP)/objects/tests/unit/%_test.o \
	$(ASSIMP_SOURCES:%.c=$(NEWER_ASSIMP)/objects/%.o) $(call objects,tests/support/main.c) \
	$(TEST_ARCHIVES)
	$(Q)$(LINK) $^ -L$(NEWER_ASSIMP_PREFIX)/lib -Wl,-rpath,$(NEWER_ASSIMP_PREFIX)/lib \
		$(TEST_LIBRARIES) -o $@
	$(Q)readelf --dynamic $@ | grep -qF libassimp.so.6

check-newer-assimp: $(ASSIMP_SUITES:%=$(NEWER_ASSIMP)/%)
	$(Q)for suite in $^; do $(TEST_ENVIRONMENT) $$suite || exit 1; done

-include $(call dependency_files,$(NEWER_ASSIMP)/objects)

# Every view of a pack, with the oldest SQLite that the manual promises.
OLDER_SQLITE := $(abspath $(BUILD))/older-sqlite

$(OLDER_SQLITE)/installed: | $(AFTER_DEPS)
	$(Q)$(call conda_install,$(@D)/prefix,sqlite=3.24)
	@touch $@

check-older-sqlite: $(OLDER_SQLITE)/installed all
	$(Q)$(TEST_ENVIRONMENT) tests/packaging/check-older-sqlite $(OLDER_SQLITE)/prefix/bin/sqlite3

# `make check-older-sqlite` reads every view of a pack with the oldest SQLite that docs/server/sql.md
# promises, which it installs from conda-forge with micromamba.

OLDER_SQLITE := $(abspath $(BUILD))/older-sqlite

$(OLDER_SQLITE)/installed: | $(AFTER_DEPS)
	$(Q)micromamba create --quiet --yes --prefix $(@D)/prefix --override-channels \
		--channel conda-forge sqlite=3.24
	@touch $@

.PHONY: check-older-sqlite
check-all: check-older-sqlite
check-older-sqlite: $(OLDER_SQLITE)/installed all
	$(Q)$(TEST_ENVIRONMENT) tests/packaging/check-older-sqlite $(OLDER_SQLITE)/prefix/bin/sqlite3

PACKAGES_check-older-sqlite := sqlite3
PACKAGES_check-all += sqlite3

# What the tests of the pipeline and the daemon need: the programs that people save files with,
# and a library that makes the disk fail.

PACKAGES_test += git rsync zip unzip vim-tiny sqlite3

# Without a sanitizer in any flavour, since it is loaded before the sanitizer's own library.
$(BUILD)/tests/inject.so: tests/faults/inject.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LANGUAGE) $(WARNINGS) -O1 -fPIC -shared $< -o $@

test-faults: $(BUILD)/tests/inject.so

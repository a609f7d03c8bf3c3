# The libraries, static and shared. libstagedb holds all of libstagedb-runtime, so a game links one
# or the other, and libstagedb-script beside it if its stages have scripts. `make libraries` needs
# only SQLite, utf8proc, xxHash's header and Lua's source.

OBJCOPY ?= objcopy
ABI_VERSION := 0
LIBRARY_NAMES := stagedb-runtime stagedb stagedb-script
OBJECTS_stagedb-runtime := $(call objects,$(LIBRARY_BASE_SOURCES) $(RUNTIME_SOURCES))
OBJECTS_stagedb := $(OBJECTS_stagedb-runtime) $(call objects,$(CATALOG_SOURCES))
OBJECTS_stagedb-script := $(call objects,$(LIBRARY_BASE_SOURCES) $(SCRIPT_SOURCES))
NEEDS_stagedb-runtime := -lm
NEEDS_stagedb-script := -lm
NEEDS_stagedb := -lsqlite3 -lutf8proc -lm
ABOUT_stagedb-runtime := Open game stages and collide with them, without the catalog
ABOUT_stagedb-script := Run the Lua scripts of game stages; link it beside stagedb or stagedb-runtime
ABOUT_stagedb := Query a catalog of game stages, open them and collide with them

STATIC_LIBRARIES := $(LIBRARY_NAMES:%=$(BUILD)/lib%.a)
SHARED_LIBRARIES := $(LIBRARY_NAMES:%=$(BUILD)/lib%.so)

.PHONY: libraries
all: libraries
libraries: $(STATIC_LIBRARIES) $(SHARED_LIBRARIES)

# A section for each function lets the linker leave out what no public call reaches.
$(OBJECTS_stagedb): COMPILE += -ffunction-sections -fdata-sections

$(foreach name,$(LIBRARY_NAMES),$(eval \
	$(BUILD)/lib$(name).a $(BUILD)/lib$(name).so.$(VERSION): $(OBJECTS_$(name))))

# Joined into one object, the inner names can be made local, and cannot collide with a game's.
$(STATIC_LIBRARIES): $(BUILD)/lib%.a:
	@echo "link $@"
	$(Q)$(CC) -r -nostdlib $^ -o $(BUILD)/objects/lib$*.o
	$(Q)$(OBJCOPY) --localize-hidden $(BUILD)/objects/lib$*.o
	$(Q)rm -f $@ && $(AR) qcsD $@ $(BUILD)/objects/lib$*.o

$(SHARED_LIBRARIES:=.$(VERSION)): $(BUILD)/lib%.so.$(VERSION):
	@echo "link $@"
	$(Q)$(LINK) -shared -Wl,-soname,lib$*.so.$(ABI_VERSION) -Wl,--gc-sections \
		$(if $(FLAVOUR),,-Xlinker --no-undefined) $^ $(NEEDS_$*) -o $@

$(SHARED_LIBRARIES): %: %.$(VERSION)
	$(Q)ln -sf $(<F) $@.$(ABI_VERSION) && ln -sf $(@F).$(ABI_VERSION) $@

# What the libraries export is promised for ever, so it is pinned. After adding a public call, run
# `make exports` and commit the lists.
.PHONY: exports test-libraries
exports: libraries
	$(Q)for name in $(LIBRARY_NAMES); do \
		nm -D --defined-only -j $(BUILD)/lib$$name.so | LC_ALL=C sort > packaging/lib$$name.exports; \
	done

test: $(if $(FLAVOUR),,test-libraries)
test-libraries: libraries $(PROGRAMS)
	$(Q)$(TEST_ENVIRONMENT) tests/packaging/check-libraries

# The executables. Each links the archives of the folders that it may use, in the order in
# which they depend on one another, so a forbidden call does not link.
#
# make schemas      writes schema/ again, after a change to a table of keys in config/
# make docs         writes docs/diagnostics.md again, after a change to base/codes/

PACKAGES := gcc g++ libc6-dev binutils libxxhash-dev libsqlite3-dev libutf8proc-dev libyaml-dev \
	libjansson-dev libsodium-dev libinotifytools0-dev libcurl4-openssl-dev \
	libpng-dev libdeflate-dev libstb-dev libjpeg-dev libturbojpeg0-dev libwebp-dev \
	libassimp-dev libdraco-dev libmeshoptimizer-dev libzstd-dev zlib1g-dev libqhull-dev libgeos-dev
COMMON_LIBRARIES := -lutf8proc -lyaml -ljansson -lsodium -lpng -ldeflate -lstb -lturbojpeg -lwebp -lm
TOOL_LIBRARIES := -pthread -lsqlite3 $(COMMON_LIBRARIES)
IMPORTER_LIBRARIES := -lassimp -ldraco -lmeshoptimizer -lzstd -lz -lqhull_r -lgeos_c -lstdc++ \
	$(COMMON_LIBRARIES)

LIBRARY_BASE_SOURCES := $(sort $(wildcard base/*.c))
RUNTIME_SOURCES := $(call sources,runtime)
SCRIPT_SOURCES := $(call sources,script)
CATALOG_SOURCES := $(call sources,sql models)

FOLDERS := cli web daemon store solver importer views models sql config protocol script runtime base
archives = $(1:%=$(BUILD)/archives/%.a)

# The viewer needs more than the other programs do, and has rules of its own.
UNARCHIVED := %/main.c web/server/% web/wasm/%

# They are thin, so that the linker knows their members by their paths.
define archive_rule
$(call archives,$(1)): $(call objects,$(filter-out $(UNARCHIVED),$(call sources,$(1)))) | $(AFTER_DEPS)
	@mkdir -p $$(@D) && rm -f $$@
	$(Q)$(AR) qcsT $$@ $$^
endef
$(foreach folder,$(FOLDERS),$(eval $(call archive_rule,$(folder))))

# Draco's interface is C++, and so is one small file of ours.
DRACO_SHIM := importer/formats/gltf/draco
$(call archives,importer): $(BUILD)/objects/$(DRACO_SHIM).o

PIPELINE := store models sql config protocol runtime base

$(BUILD)/stagedb: $(call objects,cli/main.c) $(call archives,cli web daemon solver views script $(PIPELINE))
$(BUILD)/stagedb: LIBRARIES = $(TOOL_LIBRARIES)

$(BUILD)/stagedbd: $(call objects,daemon/watch/main.c) $(call archives,daemon solver script $(PIPELINE))
$(BUILD)/stagedbd: LIBRARIES = -linotifytools $(TOOL_LIBRARIES)

IMPORTER_PARTS := $(call objects,importer/main.c) \
	$(call archives,importer views config protocol script runtime base)
$(BUILD)/stagedb-import: $(BUILD)/generated/importer_digest.c $(IMPORTER_PARTS)
$(BUILD)/stagedb-import: LIBRARIES = $(IMPORTER_LIBRARIES)

$(BUILD)/stagedb-transfer: $(call objects,daemon/transfer/main.c) $(call archives,base)
$(BUILD)/stagedb-transfer: LIBRARIES = -lcurl -lutf8proc -lm

PROGRAMS := $(addprefix $(BUILD)/,stagedb stagedbd stagedb-import stagedb-transfer)
all: $(PROGRAMS)
$(PROGRAMS):
	@echo "link $@"
	$(Q)$(LINK) $^ $(LIBRARIES) -o $@

# A command is a file: cli/commands/NAME.c defines `const command NAME_command`.
COMMANDS := $(basename $(notdir $(call sources,cli/commands)))
GENERATED := $(BUILD)/generated/commands.def
$(BUILD)/generated/commands.def: always
	$(Q)$(call write_if_changed,$(foreach name,$(COMMANDS),COMMAND($(name))))

$(call objects,cli/main.c): | $(GENERATED)

# Every input key holds this digest, so no change to the importer can leave a stale blob behind. It
# covers the objects that the linker takes for the importer, and so no others.
$(BUILD)/generated/importer_digest.c: $(IMPORTER_PARTS) scripts/source-digest
	$(Q)$(CC) -r -nostdlib -Wl,--trace,--trace $(IMPORTER_PARTS) -o $@.o > $@.objects
	$(Q)digest=$$(scripts/source-digest < $@.objects) && rm $@.o && \
		echo "const char importer_digest[] = \"$$digest\";" > $@

# The report is built into stagedb as it is, without Node.js. A page holds the modules that its script
# imports, so the lines that do so are left out.
web_files = $(sort $(shell find $(1) -name '*.$(2)'))
WEB_ASSETS := $(foreach kind,html css js,$(call web_files,web,$(kind)))
WEB_INCLUDES := $(WEB_ASSETS:%=$(BUILD)/generated/%.inc)
GENERATED += $(WEB_INCLUDES)
$(WEB_INCLUDES): $(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	$(Q){ grep -v '^import ' $<; printf '\0'; } | $(AS_C_BYTES) > $@

$(call objects,$(call sources,web)): | $(WEB_INCLUDES)

.PHONY: schemas docs
schemas: $(BUILD)/stagedb
	$(Q)for kind in stage course project; do \
		$< schema --of $$kind > schema/$$kind.schema.json || exit 1; \
	done

docs:
	$(Q)scripts/diagnostics-page > docs/diagnostics.md

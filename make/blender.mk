# The script that reads a Blender scene, in the importer and in the add-on's zip, and the tests of
# both, which run inside Blender.

PACKAGES += zip
RUN_IN_BLENDER := blender --background --factory-startup -noaudio --python-exit-code 1 --python

ADDON := addons/blender/stagedb_exporter

# Each module comes after those that it imports. The add-on has no use for the last three.
SCENE_MODULES := glb materials meshes pieces timeline curves loops stage
SCRIPT_MODULES := $(SCENE_MODULES) caches guard serve

GENERATED += $(BUILD)/generated/blender_script.inc
$(BUILD)/generated/blender_script.inc: $(SCRIPT_MODULES:%=$(ADDON)/scene/%.py)
	@mkdir -p $(@D)
	$(Q)for name in $(SCRIPT_MODULES); do printf '%s\0' $$name; cat $(ADDON)/scene/$$name.py; \
		printf '\0'; done | $(AS_C_BYTES) > $@

$(call objects,importer/formats/blend/blender.c): | $(BUILD)/generated/blender_script.inc

# The schema there is a link, which zip follows.
ADDON_FILES := $(sort $(wildcard $(addprefix $(ADDON)/*.,py json toml)) \
	$(patsubst %,$(ADDON)/scene/%.py,__init__ $(SCENE_MODULES)))
ADDON_ZIP := $(BUILD)/stagedb-blender.zip

all: $(ADDON_ZIP)
$(ADDON_ZIP): $(ADDON_FILES) | $(AFTER_DEPS)
	@echo "zip $@"
	@mkdir -p $(@D) && rm -f $@
	$(Q)cd addons/blender && zip -qX $(abspath $@) $(ADDON_FILES:addons/blender/%=%)

# Blender gets settings of its own, so that the add-on is not installed among the user's.
# ONLY=WORD runs the tests that have the word in their names.
HEAVY_CHECKS += check-addon check-blend check-exports
$(call needs,check-addon check-blend check-exports bench,blender python3-numpy)
check-addon check-blend: check-%: all
	$(Q)rm -rf $(BUILD)/$@ && mkdir -p $(BUILD)/$@/scripts
	$(Q)$(TEST_ENVIRONMENT) BLENDER_USER_CONFIG=$(abspath $(BUILD))/$@ ONLY=$(ONLY) \
		BLENDER_USER_SCRIPTS=$(abspath $(BUILD))/$@/scripts PYTHONDONTWRITEBYTECODE=1 \
		$(RUN_IN_BLENDER) tests/blender/$*_test.py > $(BUILD)/$@/output.log

# Scenes that Blender makes, exports and evaluates on the spot.
check-exports: all
	$(Q)$(TEST_ENVIRONMENT) $(RUN_IN_BLENDER) tests/blender/import_test.py > $(BUILD)/$@.log

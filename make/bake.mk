# Baked colliders. GEOS is not linked: importer/bake/mask/geos.c loads it when a stage has a mask.

PACKAGES += libqhull-dev libgeos-dev
IMPORTER_LIBRARIES += -lqhull_r -ldl

GENERATED += $(BUILD)/generated/geos_path.h
$(BUILD)/generated/geos_path.h: always | $(AFTER_DEPS)
	$(Q)$(call write_if_changed,#define GEOS_PATH "$(shell $(CC) -print-file-name=libgeos_c.so.1)")
$(call objects,importer/bake/mask/geos.c): | $(BUILD)/generated/geos_path.h

$(BUILD)/tests/bench/bake_bench: $(call objects,tests/bench/pipeline/measure.c)

.PHONY: example-quarry
example-stages: example-quarry
example-quarry: | $(AFTER_DEPS)
	blender --background --factory-startup --python-exit-code 1 \
		--python examples/stages/export_quarry.py

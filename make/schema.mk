# make schemas      writes schema/ again, after a change to a table of keys in config/

.PHONY: schemas
schemas: $(BUILD)/stagedb
	$(Q)for kind in stage course project; do \
		$< schema --of $$kind > schema/$$kind.schema.json || exit 1; \
	done

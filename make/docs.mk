# make docs         writes the pages that are made from the source; a test checks that they are current

.PHONY: docs
docs:
	$(Q)scripts/diagnostics-page > docs/diagnostics.md

PACKAGES_lint += shellcheck
.PHONY: lint-scripts
lint: lint-scripts
lint-scripts: | $(AFTER_DEPS)
	$(Q)shellcheck scripts/* .ci/run
	$(Q)scripts/check-includes

# Style and type checks for all the Python: the example stages' script and the Blender add-on.

PACKAGES_lint += flake8 mypy
PYTHON_SOURCES := $(sort $(shell find $(CODE_FOLDERS) addons scripts -name '*.py' 2>/dev/null))

.PHONY: lint-python
lint: lint-python

lint-python: | $(AFTER_DEPS)
	$(Q)flake8 --max-line-length 100 $(PYTHON_SOURCES)
	$(Q)mypy --config-file make/mypy.ini --cache-dir $(BUILD)/mypy --strict \
		$(filter-out tests/%,$(PYTHON_SOURCES))

# make viewer          stagedb-viewer, which `stagedb serve` and `stagedb pack --web` need
# make check-viewer    its tests, in headless Chromium
# make bench-viewer    how soon a save is on the page
#
# Nothing else needs libmicrohttpd, a compiler for WebAssembly or Node.js. Once the viewer has been
# built, `make` keeps it current and `make install` installs it.

VIEWER := $(BUILD)/stagedb-viewer
VIEWER_FOLDER := build/viewer
WEB_TOOLS := build/web-tools

NPM_PACKAGE := $(if $(shell command -v npm),,npm)
$(call needs,viewer check-viewer check-platforms check-platform-wasm bench,clang lld wasi-libc \
	libclang-rt-dev-wasm32 libmicrohttpd-dev $(NPM_PACKAGE))
$(call needs,lint,libmicrohttpd-dev $(NPM_PACKAGE))
# Any user but root needs the sandbox, which Debian only recommends.
$(call needs,check-viewer check-report bench,chromium chromium-sandbox)

.PHONY: viewer check-platform-wasm bench-viewer lint-web
viewer: all $(VIEWER)

VIEWER_TO_install := $(if $(wildcard $(VIEWER))$(filter viewer,$(MAKECMDGOALS)),$(VIEWER))
VIEWER_TO_uninstall := $(VIEWER)
all install: $(VIEWER_TO_install)

# The runtime as WebAssembly. Lua includes <signal.h> and the runtime <sys/mman.h>, which the C
# library there only has on request.
WASM_CC ?= clang --target=wasm32-wasi --sysroot=/usr
WASM_INCLUDE := $(PLATFORM_FOLDER)/include
WASM_COMPILE = $(WASM_CC) -O2 $(LANGUAGE) $(INCLUDES) $(WARNINGS) -nostdlibinc \
	-isystem web/wasm/include -isystem /usr/include/wasm32-wasi -isystem $(WASM_INCLUDE) \
	-D_WASI_EMULATED_MMAN -D_WASI_EMULATED_SIGNAL -mexception-handling \
	-mllvm -wasm-enable-sjlj
# With the stack first, running out of it is a trap, and not damage to what lies below.
WASM_LINK = $(WASM_CC) -Wl,--stack-first,-z,stack-size=1048576,--strip-debug,--fatal-warnings
wasm_objects = $(1:%.c=$(VIEWER_FOLDER)/objects/%.o)
WASM_RUNTIME := $(call wasm_objects,$(RUNTIME_SOURCES) $(SCRIPT_SOURCES) $(LIBRARY_BASE_SOURCES) \
	web/wasm/long_jump.c)
$(call wasm_objects,$(SCRIPT_SOURCES)): $(LUA_PREPARED)

$(VIEWER_FOLDER)/objects/%.o: %.c | $(WASM_INCLUDE)/xxhash.h
	@mkdir -p $(@D)
	@echo "compile $< to WebAssembly"
	$(Q)$(WASM_COMPILE) -MMD -MP -c $< -o $@

$(VIEWER_FOLDER)/runtime.wasm: $(WASM_RUNTIME) $(call wasm_objects,$(call sources,web/wasm solver))
	@echo "link $@"
	$(Q)$(WASM_LINK) -mexec-model=reactor $^ -lwasi-emulated-mman -o $@

# The page. A checkout that only touches the lock file does not install it all again.
npm_install = mkdir -p $(@D) && cp $^ $(@D) && { cmp -s web/package-lock.json $@ || \
	npm ci --prefix $(@D) $(1) --no-audit --no-fund --ignore-scripts --loglevel=error; } && \
	cp web/package-lock.json $@

$(VIEWER_FOLDER)/installed: web/package.json web/package-lock.json | $(AFTER_DEPS)
	$(Q)$(call npm_install,--omit=dev)

$(WEB_TOOLS)/installed: web/package.json web/package-lock.json | $(AFTER_DEPS)
	$(Q)$(call npm_install)

BUNDLE = NODE_PATH=$(abspath $(VIEWER_FOLDER))/node_modules $(VIEWER_FOLDER)/node_modules/.bin/esbuild \
	--bundle --minify --target=es2022 --tsconfig-raw={} --log-level=warning --outfile=$@ $<

$(VIEWER_FOLDER)/%.js: web/viewer/%.ts $(wildcard web/viewer/*.ts web/viewer/*/*.ts web/*.js) \
	$(VIEWER_FOLDER)/installed
	@echo "bundle $@"
	$(Q)$(BUNDLE)

$(VIEWER_FOLDER)/viewer.css: web/viewer/viewer.css web/theme.css $(VIEWER_FOLDER)/installed
	$(Q)$(BUNDLE)

$(BUILD)/objects/web/server/assets.o: web/server/assets.S \
	$(addprefix $(VIEWER_FOLDER)/,main.js worker.js viewer.css runtime.wasm)
	@mkdir -p $(@D)
	$(Q)$(CC) -Wa,-I$(VIEWER_FOLDER) -c $< -o $@

$(VIEWER): $(call objects,$(call sources,web/server)) $(BUILD)/objects/web/server/assets.o \
	$(call archives,web $(PIPELINE))
	@echo "link $@"
	$(Q)$(LINK) $^ -lmicrohttpd $(TOOL_LIBRARIES) -o $@

# The very objects that the page runs must reach the hashes that every other platform does.
WASM_CHECKS := $(call wasm_objects,$(PLATFORM_SOURCES))
$(WASM_CHECKS): | $(PLATFORM_TABLE)
$(VIEWER_FOLDER)/run_checks.wasm: $(WASM_CHECKS) $(WASM_RUNTIME)
	$(Q)$(WASM_LINK) $^ -lwasi-emulated-mman -o $@

# Node.js 20 can crash if it collects garbage within a fast call of its WASI.
check-platforms: check-platform-wasm
check-platform-wasm: $(VIEWER_FOLDER)/run_checks.wasm $(PLATFORM_FOLDER)/stages.written
	$(Q)node --no-warnings --experimental-wasi-unstable-preview1 --no-turbo-fast-api-calls \
		tests/platforms/run_wasm.js $< $(PLATFORM_FOLDER)

BROWSER_NODE = $(TEST_ENVIRONMENT) NODE_PATH=$(abspath $(WEB_TOOLS))/node_modules node

HEAVY_CHECKS += check-viewer
check-viewer: viewer $(WEB_TOOLS)/installed
	$(Q)for suite in tests/browser/*_test.js; do $(BROWSER_NODE) $$suite || exit 1; done

BENCH_VIEWER = $(BROWSER_NODE) tests/browser/bench.js
bench bench-viewer: viewer $(WEB_TOOLS)/installed
bench-viewer:
	$(Q)$(BENCH_VIEWER)

lint: lint-web
lint-web: TOOL = NODE_PATH=$(abspath $(WEB_TOOLS))/node_modules $(WEB_TOOLS)/node_modules/.bin
lint-web: $(WEB_TOOLS)/installed
	$(Q)$(TOOL)/eslint --max-warnings 0 --config web/eslint.config.cjs \
		$(foreach kind,js cjs ts,$(call web_files,web tests,$(kind)))
	$(Q)$(TOOL)/tsc --project web
	$(Q)$(TOOL)/stylelint --config web/stylelint.json --config-basedir $(abspath $(WEB_TOOLS)) \
		$(call web_files,web,css)
	$(Q)$(TOOL)/htmlhint $(call web_files,web,html)

-include $(call dependency_files,$(VIEWER_FOLDER)/objects)

# The Python and C# bindings. Their raw layers and records are made from the public headers.
#
# make wheel        the Python package, in build/bindings/
# make nuget unity  the C# packages, likewise; the first installs conda-forge's .NET SDK
# make check-python check-dotnet check-mono     install a package elsewhere, and test it

BINDINGS := $(abspath $(BUILD))/bindings
BOUND_LIBRARIES := $(BUILD)/libstagedb.so $(BUILD)/libstagedb-script.so
BINDING_INPUTS := $(wildcard bindings/generator/*.py include/stagedb/*.h) make/bindings.mk

# Debian's Python modules are there for Debian's Python, which need not be first on the path.
SYSTEM_PYTHON ?= /usr/bin/python3
GENERATE_BINDING = CC='$(CC)' $(SYSTEM_PYTHON) -B bindings/generator/generate.py $(1) include $(2)

DOTNET_PREFIX ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/stagedb/dotnet-8
DOTNET_ENVIRONMENT := DOTNET_ROOT=$(DOTNET_PREFIX)/lib/dotnet DOTNET_CLI_HOME=$(BINDINGS)/home \
	DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
	DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
DOTNET := $(DOTNET_PREFIX)/lib/dotnet/dotnet

BINDING_CHECKS := check-python check-dotnet check-mono
HEAVY_CHECKS += $(BINDING_CHECKS)
$(call needs,lint wheel nuget unity $(BINDING_CHECKS),python3-pycparser)
$(call needs,wheel check-python,python3-pip python3-setuptools python3-wheel python3-venv)
$(call needs,check-mono,mono-runtime libmono-system-core4.0-cil)

.PHONY: wheel nuget unity lint-bindings
lint: lint-bindings

# Each language's source is put together with what is generated, away from the checkout.
$(BINDINGS)/python/assembled: $(BINDING_INPUTS) $(wildcard bindings/python/stagedb/*) \
		bindings/python/pyproject.toml | $(AFTER_DEPS)
	@echo "generate $(BUILD)/bindings/python"
	$(Q)rm -rf $(@D) && mkdir -p $(@D)
	$(Q)cp -r bindings/python/stagedb bindings/python/pyproject.toml $(@D)
	$(Q)$(call GENERATE_BINDING,python,$(@D)/stagedb)
	@touch $@

$(BINDINGS)/csharp/assembled: $(BINDING_INPUTS) $(wildcard bindings/csharp/StageDb/*) \
		bindings/csharp/Directory.Build.props bindings/csharp/.editorconfig | $(AFTER_DEPS)
	@echo "generate $(BUILD)/bindings/csharp"
	$(Q)rm -rf $(@D) && mkdir -p $(@D)
	$(Q)cp -r $(addprefix bindings/csharp/,StageDb Directory.Build.props .editorconfig) $(@D)
	$(Q)$(call GENERATE_BINDING,csharp,$(@D)/StageDb)
	@touch $@

# Lua is inside libstagedb-script, so its notice goes along.
copy_libraries = mkdir -p $(1) && cp $(BOUND_LIBRARIES) $(1) && strip --strip-debug $(1)/*.so && \
	cp LICENSE $(2) && sed -n '/^\* Copyright/,/^\*\*\*/p' $(LUA_FOLDER)/lua.h > $(2)/LICENSE-lua

WHEEL := $(BINDINGS)/stagedb-$(VERSION)-py3-none-linux_$(shell uname -m).whl
wheel: $(WHEEL)
$(WHEEL): $(BINDINGS)/python/assembled $(BOUND_LIBRARIES)
	@echo "pack $(@F)"
	$(Q)$(call copy_libraries,$(<D)/stagedb,$(<D))
	$(Q)printf '[bdist_wheel]\nplat_name = linux_%s\n' "$$(uname -m)" > $(<D)/setup.cfg
	$(Q)$(SYSTEM_PYTHON) -m pip wheel --quiet --no-index --no-build-isolation --no-cache-dir \
		--wheel-dir $(@D) $(<D)

$(DOTNET): | $(AFTER_DEPS)
	$(Q)$(call conda_install,$(DOTNET_PREFIX),dotnet-sdk=8)

# Compiling runs .NET's analyzers and its formatting rule, with warnings as errors.
$(BINDINGS)/csharp/compiled: $(BINDINGS)/csharp/assembled | $(DOTNET)
	@echo "compile $(BUILD)/bindings/csharp"
	$(Q)$(DOTNET_ENVIRONMENT) $(DOTNET) build $(@D)/StageDb --configuration Release --source $(@D) \
		--disable-build-servers --verbosity quiet -p:Version=$(VERSION)
	@touch $@

# WINDOWS_LIBRARIES may name stagedb.dll and the libraries that go with it, for both packages.
RUNTIMES := $(BINDINGS)/csharp/runtimes
$(BINDINGS)/csharp/native: $(BINDINGS)/csharp/assembled $(BOUND_LIBRARIES) \
		$(if $(WINDOWS_LIBRARIES),always)
	$(Q)rm -rf $(RUNTIMES)
	$(Q)$(call copy_libraries,$(RUNTIMES)/linux-$(subst x86_64,x64,$(subst aarch64,arm64,$(shell \
		uname -m)))/native,$(@D))
	$(Q)$(if $(WINDOWS_LIBRARIES),install -D -t $(RUNTIMES)/win-x64/native $(WINDOWS_LIBRARIES))
	@touch $@

NUGET := $(BINDINGS)/StageDb.$(VERSION).nupkg
nuget: $(NUGET)
$(NUGET): $(BINDINGS)/csharp/compiled $(BINDINGS)/csharp/native
	@echo "pack $(@F)"
	$(Q)$(DOTNET_ENVIRONMENT) $(DOTNET) pack $(<D)/StageDb --configuration Release --no-build \
		--disable-build-servers --verbosity quiet -p:Version=$(VERSION) --output $(@D)

UNITY := $(BINDINGS)/com.stagedb.runtime-$(VERSION).tgz
unity: $(UNITY)
$(UNITY): $(BINDINGS)/csharp/native $(wildcard bindings/csharp/unity/*)
	@echo "pack $(@F)"
	$(Q)bindings/csharp/unity/make-package $(<D) $(VERSION) $@

# What both languages' tests read: the compiler's layouts, and a few stages as packs.
BINDING_DATA := $(BINDINGS)/data
$(BINDING_DATA)/layouts.txt: $(BINDING_INPUTS) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(Q)$(call GENERATE_BINDING,layouts,$(@D))
	$(Q)$(CC) -Iinclude $(@D)/layouts.c -o $(@D)/layouts && $(@D)/layouts > $@

$(BINDING_DATA)/packs: $(PROGRAMS) $(shell find bindings/tests/stages -type f) \
		$(wildcard examples/stages/*) bindings/tests/make-packs
	$(Q)$(TEST_ENVIRONMENT) bindings/tests/make-packs $@

check-python: $(WHEEL)
check-dotnet: $(NUGET)
check-mono: $(UNITY) | $(DOTNET)
$(BINDING_CHECKS): $(BINDING_DATA)/layouts.txt $(BINDING_DATA)/packs
	$(Q)$(TEST_ENVIRONMENT) $(DOTNET_ENVIRONMENT) PYTHON=$(SYSTEM_PYTHON) \
		bindings/tests/check-package $(@:check-%=%) $(filter %.whl %.nupkg %.tgz,$^) $(BINDING_DATA)

lint-bindings: $(BINDINGS)/python/assembled $(BINDINGS)/csharp/compiled
	$(Q)flake8 --max-line-length 100 bindings
	$(Q)mypy --config-file make/mypy.ini --cache-dir $(BUILD)/mypy-bindings --strict \
		bindings/generator $(BINDINGS)/python/stagedb bindings/python/examples
	$(Q)shellcheck bindings/csharp/unity/make-package bindings/tests/check-package \
		bindings/tests/make-packs

# Lua, for stages' scripts. It is built from Debian's source package, because the binary one cannot
# count a script's work or give the same bits everywhere (see script/lua/sandbox.patch). The source
# is fetched once, by the first build. LUA_SOURCE may name a copy that you unpacked.
#
# make lua          writes the patched Lua that CMakeLists.txt takes as STAGEDB_LUA

PACKAGES += patch dpkg-dev
LUA_SOURCE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/stagedb/lua-5.4.4
LUA_FOLDER := $(BUILD)/generated/lua
LUA_PREPARED := $(LUA_FOLDER)/names.h

# A script's every step is part of its replays, so the version is the same on every system.
$(LUA_SOURCE)/src/lua.h: | $(AFTER_DEPS)
	$(Q)scripts/fetch-source '$(LUA_SOURCE)' lua5.4 5.4.4

$(LUA_PREPARED): $(LUA_SOURCE)/src/lua.h script/lua/sandbox.patch scripts/prepare-lua
	$(Q)scripts/prepare-lua '$(LUA_SOURCE)' $(@D)

.PHONY: lua
lua: $(LUA_PREPARED)
	@echo "$(LUA_FOLDER)"

# The compiler does not list system headers, which Lua's files count as.
LUA_USERS := $(SCRIPT_SOURCES) importer/steps/add_script.c \
	$(wildcard tests/*/sandbox_*.c tests/*/script_*.c)
$(call objects,$(LUA_USERS)) $(LUA_USERS:%.c=$(BUILD)/lint/%.passed) \
	$(LUA_USERS:%.c=$(FUZZ)/objects/%.o) \
	$(foreach platform,$(PLATFORMS),$(SCRIPT_SOURCES:%.c=$(PLATFORM_FOLDER)/$(platform)/%.o)): \
	$(LUA_PREPARED)

# Lua checks its own invariants, and each use of its API. Optimising it under the sanitizers would
# take minutes.
$(FUZZ)/objects/script/lua/core.o: FILE_FLAGS = -DLUAI_ASSERT -O0 -fno-sanitize=undefined
$(FUZZ)/objects/script/sandbox/sandbox.o: FILE_FLAGS = -DSANDBOX_MOST_WORK=60000

# The seeds' writer puts a stage here, and the fuzzer gives it each script.
fuzz-script: export STAGEDB_FUZZ_STAGE = $(FUZZ)/scripted.blob
fuzz-script: FUZZ_OPTIONS += -dict=tests/fuzz/script.dict -max_len=2000

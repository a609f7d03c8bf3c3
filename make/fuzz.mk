# Each tests/fuzz/NAME_fuzzer.c is a libFuzzer target. It starts from the files in
# tests/fuzz/seeds/NAME/, and from those that tests/fuzz/NAME_seeds.c, if there is one, writes into
# the folder that it is given.
#
# make fuzz-NAME                   a short, seeded run, as in `make check-all`
# make fuzz-NAME FUZZ_SECONDS=600  a search that goes on from where the last one stopped

FUZZ_NAMES := $(patsubst tests/fuzz/%_fuzzer.c,%,$(sort $(wildcard tests/fuzz/*_fuzzer.c)))
HEAVY_CHECKS += $(FUZZ_NAMES:%=fuzz-%)
$(call needs,fuzz,clang libclang-rt-dev)

FUZZ := $(BUILD)/fuzz
FUZZ_RUNS ?= 20000
FUZZ_SANITIZERS := address,undefined,float-cast-overflow
FUZZ_FLAGS := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all
FUZZ_LIMITS = -timeout=20 $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-seed=1 -runs=$(FUZZ_RUNS))

$(FUZZ)/objects/%.o: %.c | $(GENERATED) $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "compile $< for fuzzing"
	$(Q)clang $(LANGUAGE) $(INCLUDES) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link,$(FUZZ_SANITIZERS) \
		$(FILE_FLAGS) -MMD -MP -c $< -o $@

# The fuzzers are linked as C, and so without the checks that need the C++ runtime.
$(FUZZ)/readers.a: $(FUZZ)/objects/$(DRACO_SHIM).o
$(FUZZ)/objects/$(DRACO_SHIM).o: $(DRACO_SHIM).cpp | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "compile $< for fuzzing"
	$(Q)clang++ $(LANGUAGE_CXX) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link,$(FUZZ_SANITIZERS) \
		-fno-sanitize=vptr,function -MMD -MP -c $< -o $@

# What reads files from strangers. A target takes from the archive what it needs.
FUZZ_SOURCES := $(filter-out %/main.c,$(call sources,importer views protocol config script runtime base)) \
	tests/support/importing.c tests/support/scratch.c
$(FUZZ)/readers.a: $(FUZZ_SOURCES:%.c=$(FUZZ)/objects/%.o)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(FUZZ)/%_fuzzer: $(FUZZ)/objects/tests/fuzz/%_fuzzer.o $(FUZZ)/readers.a
	$(Q)clang -fsanitize=fuzzer,$(FUZZ_SANITIZERS) -Wl,--as-needed $^ $(IMPORTER_LIBRARIES) \
		$(TOOL_LIBRARIES) -o $@

$(FUZZ)/%_seeds: $(call objects,tests/fuzz/%_seeds.c) $(TEST_ARCHIVES)
	$(link_test)

define fuzz_rule
fuzz-$(1): CORPUS = $(FUZZ)/$(if $(FUZZ_SECONDS),search,check)/$(1)
fuzz-$(1): $(FUZZ)/$(1)_fuzzer $(if $(wildcard tests/fuzz/$(1)_seeds.c),$(FUZZ)/$(1)_seeds)
	$(Q)$(if $(FUZZ_SECONDS),,rm -rf $$(CORPUS) &&) mkdir -p $$(CORPUS)
	$(if $(wildcard tests/fuzz/$(1)_seeds.c),$(Q)$(TEST_ENVIRONMENT) $(FUZZ)/$(1)_seeds $$(CORPUS))
	$(Q)$$< $$(FUZZ_LIMITS) $$(FUZZ_OPTIONS) -artifact_prefix=$(FUZZ)/$(1)- $$(CORPUS) \
		$(wildcard tests/fuzz/seeds/$(1)) 2> $$(CORPUS).log || { tail -n 100 $$(CORPUS).log; exit 1; }
	$(Q)sed -n 's/^Done/fuzz $(1): no fault in/p' $$(CORPUS).log
endef
$(foreach name,$(FUZZ_NAMES),$(eval $(call fuzz_rule,$(name))))

# A run of these is a whole import, and takes far longer than one of the others.
fuzz-gltf fuzz-obj: FUZZ_RUNS = 5000

# The seeds' writer puts a stage here, and the fuzzer plays on it.
fuzz-replay: export STAGEDB_FUZZ_STAGE = $(FUZZ)/playground.blob

-include $(call dependency_files,$(FUZZ)/objects)

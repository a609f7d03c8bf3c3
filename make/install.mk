# make install      into PREFIX, below DESTDIR if that is set; `make uninstall` takes it out again
# make dist         a tarball in build/, of the last commit or, outside git, of the tree
# make freeze       keeps what users can store with this release, in tests/releases/

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

PUBLIC_HEADERS := $(sort $(wildcard include/stagedb/*.h))

# The pages and what they name keep their places in the tree, so that every link holds.
MANUAL = README.md CHANGELOG.md LICENSE base/object_options.def $(wildcard runtime/*/format.h) \
	$(sort $(shell find docs examples bindings/python/examples -name '.*' -prune -o -type f -print))

DIST_NAME := stagedb-$(VERSION)
DIST_TARBALL := $(BUILD)/$(DIST_NAME).tar.gz

$(BUILD)/stagedb.1: $(BUILD)/stagedb
	$(Q)$< help --man > $@
all: $(BUILD)/stagedb.1

from_libdir = $(shell realpath -ms --relative-to='$(LIBDIR)' '$(1)')
LIBDIR_TO_BINDIR = $(call from_libdir,$(BINDIR))
LIBDIR_TO_INCLUDEDIR = $(call from_libdir,$(INCLUDEDIR))

# A template's @WORD@ becomes the variable WORD or, for the library $(1), WORD_$(1).
fill_template = sed $(foreach word,PREFIX BINDIR LIBDIR INCLUDEDIR VERSION ABI_VERSION \
	LIBDIR_TO_BINDIR LIBDIR_TO_INCLUDEDIR,-e 's|@$(word)@|$($(word))|g') -e 's|@NAME@|$(1)|' \
	$(foreach word,ABOUT NEEDS,-e 's|@$(word)@|$($(word)_$(1))|')

# Each of these takes a source and where it goes.
install_program = $(Q)install -D -m 755 $(1) '$(DESTDIR)$(2)'
install_file = $(Q)install -D -m 644 $(1) '$(DESTDIR)$(2)'
install_template = $(Q)$(call fill_template,$(3)) $(1) | install -D -m 644 /dev/stdin '$(DESTDIR)$(2)'
install_link = $(Q)ln -sf $(1) '$(DESTDIR)$(2)'
uninstall_program = $(Q)rm -f '$(DESTDIR)$(2)'
uninstall_file = $(uninstall_program)
uninstall_template = $(uninstall_program)
uninstall_link = $(uninstall_program)

define newline


endef
each_into = $(foreach source,$(2),$(call $(1),$(source),$(3)/$(notdir $(source)))$(newline))

# One list serves both goals: $(1) is "install" or "uninstall".
define library_steps
$(call $(1)_file,$(BUILD)/lib$(2).a,$(LIBDIR)/lib$(2).a)
$(call $(1)_program,$(BUILD)/lib$(2).so.$(VERSION),$(LIBDIR)/lib$(2).so.$(VERSION))
$(call $(1)_link,lib$(2).so.$(VERSION),$(LIBDIR)/lib$(2).so.$(ABI_VERSION))
$(call $(1)_link,lib$(2).so.$(ABI_VERSION),$(LIBDIR)/lib$(2).so)
$(call $(1)_template,packaging/library.pc.in,$(LIBDIR)/pkgconfig/$(2).pc,$(2))
endef

define steps
$(call each_into,$(1)_program,$(PROGRAMS) $(VIEWER_TO_$(1)),$(BINDIR))
$(foreach library,$(LIBRARY_NAMES),$(call library_steps,$(1),$(library))$(newline))
$(call each_into,$(1)_file,$(PUBLIC_HEADERS),$(INCLUDEDIR)/stagedb)
$(call $(1)_template,packaging/stagedb-config.cmake.in,$(LIBDIR)/cmake/stagedb/stagedb-config.cmake)
$(call $(1)_template,packaging/stagedb-config-version.cmake.in,$(LIBDIR)/cmake/stagedb/stagedb-config-version.cmake)
$(call $(1)_template,packaging/stagedb@.service,$(DATADIR)/systemd/user/stagedb@.service)
$(call $(1)_file,$(BUILD)/stagedb.1,$(DATADIR)/man/man1/stagedb.1)
$(call $(1)_file,packaging/completion/stagedb.bash,$(DATADIR)/bash-completion/completions/stagedb)
$(call $(1)_file,packaging/completion/stagedb.zsh,$(DATADIR)/zsh/site-functions/_stagedb)
$(call $(1)_file,packaging/completion/stagedb.fish,$(DATADIR)/fish/vendor_completions.d/stagedb.fish)
$(call each_into,$(1)_file,$(wildcard schema/*.json),$(DATADIR)/stagedb/schema)
$(call each_into,$(1)_file,$(ADDON_ZIP),$(DATADIR)/stagedb)
$(foreach file,$(MANUAL),$(call $(1)_file,$(file),$(DATADIR)/doc/stagedb/$(file))$(newline))
endef

OWN_FOLDERS = $(INCLUDEDIR)/stagedb $(LIBDIR)/cmake/stagedb $(DATADIR)/stagedb $(DATADIR)/doc/stagedb

# The loader finds a library in /usr/local/lib only through its cache. A staged install leaves that
# to the package manager, and only root may write it.
REFRESH_LOADER = $(if $(filter /usr/%,$(DESTDIR)$(LIBDIR)),[ "$$(id -u)" != 0 ] || /sbin/ldconfig,true)

.PHONY: install uninstall dist freeze
install: $(PROGRAMS) libraries $(BUILD)/stagedb.1 $(ADDON_ZIP)
	@echo "install into $(DESTDIR)$(PREFIX)"
	$(call steps,install)
	$(Q)$(REFRESH_LOADER)

uninstall:
	$(call steps,uninstall)
	$(Q)find $(OWN_FOLDERS:%='$(DESTDIR)%') -type d -empty -delete 2>/dev/null || true

dist:
	@mkdir -p $(BUILD)
	$(Q)$(if $(wildcard .git),git archive --prefix=$(DIST_NAME)/ -o $(DIST_TARBALL) HEAD, \
		tar -czf $(DIST_TARBALL) --sort=name --owner=0 --group=0 --exclude=./build \
		--exclude=.stagedb --transform='s|^\.|$(DIST_NAME)|S' .)
	@echo "wrote $(DIST_TARBALL)"

$(call needs,freeze,abigail-tools)
freeze: all
	$(Q)scripts/freeze-release

# A sanitizer's libraries are not what is shipped, and do not link without its flags.
.PHONY: test-install
test: $(if $(FLAVOUR),,test-install)
test-install: all
	$(Q)$(TEST_ENVIRONMENT) tests/packaging/check-install

HEAVY_CHECKS += check-dist
$(call needs,check-dist,pkgconf cmake groff-base zsh fish)
check-dist: dist | $(AFTER_DEPS)
	$(Q)$(TEST_ENVIRONMENT) tests/packaging/check-dist $(abspath $(DIST_TARBALL))

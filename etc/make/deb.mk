# `make deb` builds for this machine, `make deb ARCH=arm64` for another; both into $(BUILD)/deb.
DEB_SOURCE := $(BUILD)/deb/source$(ARCH:%=-%)
DEB_DATE = $(shell git log -1 --format=%cD 2>/dev/null || date -R)

.PHONY: deb deb-source
deb: deb-source $(if $(ARCH),need-deb-cross,need-deb)
ifdef ARCH
	etc/make/cross-build $(ARCH) $(DEB_SOURCE) $(BUILD)/deb
else
	cd $(DEB_SOURCE) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign
endif
	$(RM) -r $(DEB_SOURCE)
	ls $(abspath $(BUILD))/deb/crawld*_$(VERSION)_$(or $(ARCH),$$(dpkg --print-architecture)).deb

# Debian's tools want debian/ at the top of a tree, and write all over that tree.
deb-source:
	$(RM) -r $(DEB_SOURCE)
	mkdir -p $(DEB_SOURCE)
	cp -r Makefile README.md docs etc src systemd $(DEB_SOURCE)
	cp -r etc/debian $(DEB_SOURCE)
	sed -i -e "s/@VERSION@/$(VERSION)/; s/@DATE@/$(DEB_DATE)/" \
		-e "s/@LIBRARIES@/$$(etc/make/need --print libraries preview | paste -sd,)/" \
		-e "s/@RUNTIME@/$$(etc/make/need --print runtime | paste -sd,)/" \
		$(DEB_SOURCE)/debian/control $(DEB_SOURCE)/debian/changelog
	sed 's/^$$/./; s/^/ /' LICENSE | tail -n +5 >>$(DEB_SOURCE)/debian/copyright

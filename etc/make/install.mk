PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
UNITDIR ?= $(PREFIX)/lib/systemd/system

# Each is SOURCE:TARGET.
COMPLETIONS := $(DATADIR)/bash-completion/completions
DATA_FILES := systemd/crawld.sysusers:$(PREFIX)/lib/sysusers.d/crawld.conf \
	systemd/crawld.tmpfiles:$(PREFIX)/lib/tmpfiles.d/crawld.conf \
	$(foreach name,crawld crawlctl crawld-preview,etc/completion.bash:$(COMPLETIONS)/$(name)) \
	$(foreach page,$(wildcard docs/man/*.[1-8]), \
		$(page):$(DATADIR)/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(foreach file,$(shell find etc/examples -type f 2>/dev/null), \
		$(file):$(file:etc/%=$(DATADIR)/crawld/%))
CONFIG_FILES := $(shell find etc/crawld -type f 2>/dev/null)
# Turns on the lines of the config that make no sense in a checkout, such as the messages folder.
AS_INSTALLED := sed 's/^\( *\)\#installed: /\1/'
ON_LIVE_SYSTEM := $(if $(DESTDIR),false,test -d /run/systemd/system)

.PHONY: install uninstall

install: all
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS)
	for pair in $(DATA_FILES); do install -D -m 644 $${pair%%:*} "$(DESTDIR)$${pair#*:}" || exit; done
	sed 's|/usr/bin/crawl|$(BINDIR)/crawl|g' systemd/crawld.service | \
		install -D -m 644 /dev/stdin "$(DESTDIR)$(UNITDIR)/crawld.service"
	for file in $(CONFIG_FILES); do \
		target="$(DESTDIR)/$$file"; \
		if [ -e "$$target" ] || [ -L "$$target" ]; then echo "Keeping $$target"; \
		else $(AS_INSTALLED) $$file | install -D -m 644 /dev/stdin "$$target" || exit; fi; \
	done
	$(if $(DESTDIR),,mkdir -p /srv/crawld/messages)
	if $(ON_LIVE_SYSTEM); then \
		systemd-sysusers crawld.conf && systemd-tmpfiles --create crawld.conf && \
		systemctl daemon-reload && \
		echo "Installed. To play now and at every boot: systemctl enable --now crawld"; \
	fi

# What an operator has written stays: edited config files, and the messages folder.
uninstall:
	if $(ON_LIVE_SYSTEM) && [ -e "$(UNITDIR)/crawld.service" ]; then \
		systemctl disable --now crawld.service && \
		systemctl clean --what=state --what=cache crawld.service; \
	fi
	for name in crawld crawlctl crawld-preview; do $(RM) "$(DESTDIR)$(BINDIR)/$$name"; done
	for pair in $(DATA_FILES); do $(RM) "$(DESTDIR)$${pair#*:}"; done
	$(RM) "$(DESTDIR)$(UNITDIR)/crawld.service"
	for file in $(CONFIG_FILES); do \
		target="$(DESTDIR)/$$file"; \
		if $(AS_INSTALLED) $$file | cmp -s - "$$target"; then $(RM) "$$target"; \
		elif [ -e "$$target" ]; then echo "Keeping the edited $$target"; fi; \
	done
	for folder in "$(DESTDIR)/etc/crawld" "$(DESTDIR)$(DATADIR)/crawld"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; \
	done
	if $(ON_LIVE_SYSTEM); then systemctl daemon-reload && systemctl start getty.target; fi

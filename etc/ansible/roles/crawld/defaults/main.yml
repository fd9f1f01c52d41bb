# The folder on this machine that holds crawld.conf and the files that it names. /etc/crawld on
# each sign becomes a copy of it. A relative path starts at the playbook's folder.
crawld_content: content

# A .deb file on this machine. If empty, crawld comes from the sign's own apt sources.
crawld_package: ""

# Further packages for each sign, such as fonts.
crawld_extra_packages: []

# What `crawld check` prints for the show. If empty, a sign is held to the hash of what it was sent.
crawld_content_hash: ""

crawld_sent_hash: "{{ crawld_check.stdout_lines | select('match', 'content_hash: ') | last | split | last }}"
# Only files that differ are written, which spares an SD card.
crawld_mirror: rsync --recursive --perms --links --checksum --delete --delay-updates --itemize-changes

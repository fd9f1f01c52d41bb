- name: Mirror the show beside the live one
  ansible.posix.synchronize:
    src: "{{ [playbook_dir, crawld_content] | path_join }}/"
    dest: /etc/crawld.next/
    archive: false
    recursive: true
    perms: true
    checksum: true
    copy_links: true
    delete: true
    # Or rsync would ignore your SSH options, and accept any host key.
    use_ssh_args: true
    verify_host: true
    rsync_opts: ["--chmod=D755,F644", "--exclude=.git"]
    # `become` would call sudo even for root, and a minimal Debian has none.
    rsync_path: "$(test $(id -u) = 0 || echo sudo -n) rsync"
  become: false

- name: Check it as the service's user
  ansible.builtin.command: >-
    runuser -u crawld -g crawld -G crawld-editors -- crawld check -c /etc/crawld.next/crawld.conf
  register: crawld_check
  changed_when: false

- name: Require the expected content_hash
  ansible.builtin.assert:
    that: crawld_content_hash | string in ["", crawld_sent_hash]
    fail_msg: "The show's content_hash is {{ crawld_sent_hash }}, not {{ crawld_content_hash }}."
    quiet: true
  when: not ansible_check_mode

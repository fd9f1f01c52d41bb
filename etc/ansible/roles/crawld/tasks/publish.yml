# Not by hard links: crawld skips a linked file in a folder of messages.
- name: Remember the live show
  ansible.builtin.command: "{{ crawld_mirror }} /etc/crawld/ /etc/crawld.previous/"
  changed_when: false

- name: Replace the live show, or else put it back
  block:
    - name: Mirror the checked show into /etc/crawld
      ansible.builtin.command: "{{ crawld_mirror }} /etc/crawld.next/ /etc/crawld/"
      register: crawld_published
      changed_when: crawld_published.stdout | length > 0

    - name: Start the sign
      ansible.builtin.systemd:
        name: crawld
        enabled: true
        state: started

    # Always: an earlier run may have been cut off before this point.
    - name: Reload
      ansible.builtin.command: crawlctl reload
      changed_when: crawld_published is changed

    # Its exit code also tells of an unplugged screen, which is no fault of the show.
    - name: Ask what is playing
      ansible.builtin.command: crawlctl status --json
      register: crawld_status
      changed_when: false
      failed_when: not crawld_status.stdout

    - name: Require that it is what was sent
      vars:
        playing: "{{ (crawld_status.stdout | from_json).content_hash }}"
      ansible.builtin.assert:
        that: playing == crawld_sent_hash
        fail_msg: "The sign plays content_hash {{ playing }}, not {{ crawld_sent_hash }}."
        quiet: true

  rescue:
    - name: Put the previous show back
      ansible.builtin.shell: "{{ crawld_mirror }} /etc/crawld.previous/ /etc/crawld/ && crawlctl reload"
      ignore_errors: true

    - name: Fail this sign
      ansible.builtin.fail:
        msg: The sign did not take the new show, and /etc/crawld is as it was.

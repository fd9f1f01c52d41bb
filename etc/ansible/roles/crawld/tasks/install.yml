- name: Install packages from apt
  ansible.builtin.apt:
    name: "{{ ['rsync'] + crawld_extra_packages + ([] if crawld_package else ['crawld']) }}"

- name: Send the package file
  ansible.builtin.copy:
    src: "{{ crawld_package }}"
    dest: /var/cache/crawld.deb
    mode: "0644"
  when: crawld_package | length > 0

- name: Install the package file
  ansible.builtin.apt:
    deb: /var/cache/crawld.deb
  when: crawld_package | length > 0 and not ansible_check_mode

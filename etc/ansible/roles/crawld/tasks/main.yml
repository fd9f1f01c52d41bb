- name: Install crawld
  ansible.builtin.import_tasks: install.yml

- name: Send the show and check it
  ansible.builtin.import_tasks: stage.yml

- name: Put the show live
  ansible.builtin.import_tasks: publish.yml
  when: not ansible_check_mode

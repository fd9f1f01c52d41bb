# ansible-playbook -i inventory.ini alert.yml -e '{"text": "Closing at 15:00", "duration": "2h"}'
# ansible-playbook -i inventory.ini alert.yml -e clear=true
- name: Raise or clear an alert
  hosts: signs
  become: true
  gather_facts: false
  vars:
    clearing: "{{ clear | default(false) | bool }}"
  tasks:
    - name: Require a text
      ansible.builtin.assert:
        that: clearing or text is defined
        fail_msg: Give the alert's words as the variable text, or clear=true.
        quiet: true
      run_once: true

    - name: Tell the sign
      ansible.builtin.command:
        argv: >-
          {{ ['crawlctl', 'alert'] +
             (['--clear'] if clearing else ['--for', duration | default('1h') | string, '-']) }}
        stdin: "{{ omit if clearing else text }}"
      register: crawld_alert
      ignore_errors: true
      ignore_unreachable: true

    - name: List the signs that did not take it
      vars:
        missed: >-
          {%- for sign in ansible_play_hosts_all if hostvars[sign].crawld_alert.rc | default(1) -%}
          {{ sign }}{{ '' if loop.last else ', ' }}
          {%- endfor -%}
      ansible.builtin.fail:
        msg: "Not reached: {{ missed }}"
      when: missed | length > 0
      run_once: true

# ansible-playbook -i inventory.ini site.yml
- name: Install crawld and publish the show
  hosts: signs
  become: true
  gather_facts: false
  # If the first sign fails, no other is touched.
  serial: [1, "100%"]
  roles:
    - crawld

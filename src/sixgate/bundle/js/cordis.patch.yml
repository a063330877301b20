- insert:
    - id: dsh-plugin-audit
      name: sixgate/audit
    # Has no settings, so it stands when a mistake in them keeps the row above from loading.
    - id: sixgate-backstop
      name: sixgate/backstop
    # DSH serves a client half only for an active row that has the bare package name.
    - id: advisor
      name: sixgate

- insert:
    - id: sixgate-mend-web-ui
      name: /opt/sixgate/mend_web_ui.mjs

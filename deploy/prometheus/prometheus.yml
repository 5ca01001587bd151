# The rules and the dashboard expect the job to be called onsale. List every node.
rule_files: [alerts.yml]

scrape_configs:
  - job_name: onsale
    scrape_interval: 5s
    authorization:
      # onsale key create prometheus --scope support
      credentials_file: /etc/prometheus/onsale.key
    static_configs:
      - targets: ["127.0.0.1:8081"]

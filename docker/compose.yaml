name: sametick

x-sametick: &sametick
  image: sametick
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *sametick
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [serve]
    environment:
      SAMETICK_CONFIG: /etc/sametick.toml
      # docs/saved-players.md says how to use the profile `postgres` instead.
      SAMETICK_STORE: ${SAMETICK_STORE:-sqlite}
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    ports:
      - 4747:4747/udp # Terminals.
      - 4747:4747/tcp # Browsers, over plain HTTP. The profile `https` does not need it.
    networks:
      default:
      proxy:
        aliases: [game]
    volumes:
      - data:/data
      - ./sametick.toml:/etc/sametick.toml:ro
    tmpfs: [/tmp]
    restart: unless-stopped
    logging:
      driver: local

  # SAMETICK_DOMAIN=play.example.com docker compose --profile https up -d
  caddy:
    profiles: [https]
    image: caddy:2.8.4
    environment:
      SAMETICK_DOMAIN: ${SAMETICK_DOMAIN:-localhost}
      SAMETICK_UPSTREAM: game:4747
    ports: ["80:80", "443:443", "443:443/udp"]
    networks:
      default:
      proxy:
        # sametick.toml names this address in trusted_proxies.
        ipv4_address: 10.47.47.14
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  bots:
    <<: *sametick
    profiles: [load]
    pull_policy: never
    entrypoint: [sametick, bots]
    command: [server/arena, --count, "20", --seconds, "0", --reconnect, "60", --known-servers, "off"]
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  postgres:
    profiles: [postgres]
    image: postgres:15.8
    environment:
      POSTGRES_USER: sametick
      # It does not start without one. Its port is not published.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --username, sametick]
      interval: 10s
    restart: unless-stopped

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v2.53.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:11.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboard.json
    volumes:
      - ./monitoring/datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./monitoring/dashboard.json:/etc/grafana/dashboard.json:ro
    restart: unless-stopped

networks:
  # It gives Caddy an address that nothing else can have, since Docker hands out only `ip_range`.
  proxy:
    internal: true
    ipam:
      config:
        - {subnet: 10.47.47.0/28, ip_range: 10.47.47.0/29}

volumes:
  caddy:
  data:
  postgres:
  prometheus:

# The gateway, Cognee and the bundled models. See docs/containers.md.
#   docker compose up --detach --wait
#   docker compose exec gateway cat /data/client-key
name: g6-gateway

x-confined: &confined
  build: .
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-part: &part
  <<: *confined
  # One network namespace, so that Cognee and the models listen on loopback alone.
  network_mode: service:network
  volumes: ["home:/data"]
  tmpfs: [/tmp]
  stop_grace_period: 30s

x-health: &health
  interval: 10s
  timeout: 10s
  start_period: 5m

services:
  # Holds the namespace, so that any of the others can restart without cutting off the rest.
  network:
    <<: *confined
    command: [sleep, infinity]
    ports: ["127.0.0.1:${G6_GATEWAY_PORT:-8060}:8060"]

  models:
    <<: *part
    command: [g6-gateway, service, models]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8061); c.request('GET', '/health'); assert c.getresponse().status == 200"]

  cognee:
    <<: *part
    command: [g6-gateway, service, cognee]
    depends_on:
      models: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); assert c.getresponse().status == 200"]

  gateway:
    <<: *part
    # A published port cannot reach the namespace's loopback, so callers need a client key.
    command: [g6-gateway, service, gateway, --host, 0.0.0.0, --allow-remote]
    depends_on:
      cognee: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8060); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]

volumes:
  home:

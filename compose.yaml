# The gateway, Cognee and the bundled models. See docs/containers.md.
#   docker compose up --detach --wait
#   docker compose exec gateway cat /data/client-key
name: g6-gateway

services:
  # One container, so that Cognee and the models listen on its loopback alone. Containers that
  # share a network namespace can stay down after a reboot: Docker starts them in any order.
  gateway:
    build: .
    # A published port cannot reach the container's loopback, so callers need a client key.
    command: [g6-gateway, service, all, --host, 0.0.0.0, --allow-remote]
    ports: ["127.0.0.1:${G6_GATEWAY_PORT:-8060}:8060"]
    # For a model server on the host. Only Docker Desktop has this name without being asked.
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes: ["home:/data"]
    tmpfs: [/tmp]
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8060); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
      interval: 10s
      timeout: 10s
      start_period: 5m

volumes:
  home:

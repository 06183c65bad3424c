# docker compose up                            one node and Redis, at http://127.0.0.1:8765
# docker compose --profile cluster up proxy    three nodes behind HAProxy, at http://127.0.0.1:8080
# For TLS, set CERTIFICATE to the full path of a file that holds the certificate chain and its key.
# For `noughts admin`, set NOUGHTS_ADMIN_TOKEN to a secret of your own. Without one, there is no admin.
x-settings: &settings
  NOUGHTS_REDIS: redis://redis:6379
  NOUGHTS_PUBLIC_URL:
  NOUGHTS_NO_STRANGERS:
  NOUGHTS_ADMIN_TOKEN:
  NOUGHTS_CONTACT:

x-node: &node
  build: .
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy

x-cluster-node: &cluster-node
  <<: *node
  profiles: [cluster]
  environment:
    <<: *settings
    # These nodes publish no port, so only the proxy reaches them from these networks.
    NOUGHTS_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

services:
  redis:
    image: redis:8-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    restart: unless-stopped
    volumes: ["rooms:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s

  noughts:
    <<: *node
    environment: *settings
    ports: ["${PUBLISH_ON:-127.0.0.1}:8765:8765"]

  node1: *cluster-node
  node2: *cluster-node
  node3: *cluster-node

  proxy:
    image: haproxy:lts-alpine
    profiles: [cluster]
    restart: unless-stopped
    depends_on: [node1, node2, node3]
    environment:
      LISTEN: ":8080"
      NODE1: node1:8765
      NODE2: node2:8765
      NODE3: node3:8765
      CERTIFICATE:
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
      - ${CERTIFICATE:-/dev/null}:${CERTIFICATE:-/run/no-certificate}:ro
    ports: ["${PUBLISH_ON:-127.0.0.1}:8080:8080"]

volumes:
  rooms:

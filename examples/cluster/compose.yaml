# Two servers on one PostgreSQL database, behind a proxy at http://127.0.0.1:3000. See docs/cluster.md.
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 32) GAMEPLANE_ADMIN_KEY=$(openssl rand -hex 32)
#   docker compose -f examples/cluster/compose.yaml up --build
#
# Keep both values. The password goes into a URL, so it should have only letters and digits.
name: gameplane

x-server: &server
  build: ../..
  restart: unless-stopped
  # Time to drain its connections, store its worlds and hand them over.
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy

# They serve the sample game. For your own, mount it in both and add GAMEPLANE_PROJECT.
x-settings: &settings
  GAMEPLANE_DB: postgres://gameplane:${POSTGRES_PASSWORD:?choose a password for the database}@postgres/gameplane
  GAMEPLANE_ADMIN_KEY: ${GAMEPLANE_ADMIN_KEY:?choose an admin key}
  GAMEPLANE_BUNDLE_FOLDER: /data/bundles

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gameplane
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gameplane]
      interval: 2s
      retries: 30

  server-1:
    <<: *server
    environment:
      <<: *settings
      GAMEPLANE_ADVERTISE: http://server-1:3000

  server-2:
    <<: *server
    environment:
      <<: *settings
      GAMEPLANE_ADVERTISE: http://server-2:3000

  proxy:
    image: haproxy:2.8
    restart: unless-stopped
    depends_on: [server-1, server-2]
    environment:
      LISTEN: ':3000'
      SERVER_1: server-1:3000
      SERVER_2: server-2:3000
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    # It has no TLS, so it is published to this machine only.
    ports:
      - 127.0.0.1:3000:3000

volumes:
  database:

# Keeps Cognee's records and vectors in PostgreSQL with pgvector. See docs/containers.md.
#   export POSTGRES_PASSWORD=...
#   docker compose -f compose.yaml -f compose.postgres.yaml up --detach --wait
services:
  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: cognee
      POSTGRES_DB: cognee
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?set it to a password of letters and digits, and keep it}
      # Left alone, PostgreSQL trusts whoever connects over loopback.
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256
    volumes: ["postgres:/var/lib/postgresql"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cognee]
      interval: 5s
      start_period: 1m

  gateway:
    command: [g6-gateway, service, all, --host, 0.0.0.0, --allow-remote,
              --pass-env, "DB_*", --pass-env, "VECTOR_DB_*"]
    # A reboot ignores this. The gateway then exits and is restarted until PostgreSQL answers.
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      DB_PROVIDER: postgres
      DB_HOST: postgres
      DB_PORT: "5432"
      DB_NAME: cognee
      DB_USERNAME: cognee
      DB_PASSWORD: *password
      VECTOR_DB_PROVIDER: pgvector
      VECTOR_DB_HOST: postgres
      VECTOR_DB_PORT: "5432"
      VECTOR_DB_NAME: cognee
      VECTOR_DB_USERNAME: cognee
      VECTOR_DB_PASSWORD: *password

volumes:
  postgres:

# The site on PostgreSQL. Put POSTGRES_PASSWORD in .env first; see docs/running/postgresql.md.
services:
  ratefive:
    extends:
      file: compose.yaml
      service: ratefive
    environment:
      RATEFIVE_DATABASE_URL: postgresql://ratefive@postgres/ratefive
      # Apart from the URL, a password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?put a password for the database in .env}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    shm_size: 256mb  # parallel queries can outgrow Docker's 64 MB
    restart: unless-stopped
    environment:
      POSTGRES_USER: ratefive
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password for the database in .env}
    healthcheck:
      # Over TCP: during its first start, the image runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ratefive]
      interval: 5s
      start_period: 1m
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  data:
  postgres:

# The service with PostgreSQL. docs/guides/deployment.md says how to write .env and make the first key.
name: bartizan

services:
  bartizan:
    build: .
    # Other containers on this network reach it as http://bartizan:8642.
    command: [serve, --allow-host, bartizan]
    environment:
      BARTIZAN_DATABASE_URL: postgres://bartizan@postgres:5432/bartizan
      # Apart from the URL, in which some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      BARTIZAN_SECRET: ${BARTIZAN_SECRET:?set it in .env}
    ports:
      # It speaks plain HTTP, so only this machine, or a TLS proxy on it, may connect.
      - 127.0.0.1:8642:8642
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    # Requests under way get 20 seconds.
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: bartizan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the first start is still setting the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bartizan]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  postgres:

# Hookwright on a Postgres of its own. docs/deploying.md says how to make the .env file that this reads.
services:
  hookwright:
    build: .
    init: true
    restart: unless-stopped
    # Requests in flight get time to finish.
    stop_grace_period: 60s
    ports:
      - '127.0.0.1:4000:4000'
    environment:
      DATABASE_URL: postgres://hookwright:${POSTGRES_PASSWORD:?set it in .env}@postgres/hookwright
      HOOKWRIGHT_MASTER_KEY: ${HOOKWRIGHT_MASTER_KEY:?set it in .env}
      HOOKWRIGHT_ADMIN_KEY: ${HOOKWRIGHT_ADMIN_KEY:?set it in .env}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: hookwright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: ['CMD', 'pg_isready', '--host=127.0.0.1', '--username=hookwright']
      interval: 2s
      retries: 30

volumes:
  postgres:
